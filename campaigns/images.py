"""Making an uploaded picture safe to keep and show: a small, upright WebP with no metadata."""

import io
import struct
from contextlib import suppress
from typing import IO, NamedTuple

from PIL import ExifTags, Image, ImageCms, UnidentifiedImageError
from PIL.JpegImagePlugin import JpegImageFile

from campaigns.sizes import MEGABYTE, size_in_words
from rules.errors import BadInput

MEDIA_TYPE = "image/webp"
MAX_BYTES = 30 * MEGABYTE
MAX_JPEG_PIXELS = 80_000_000
MAX_PIXELS = 40_000_000
"""For the other formats, which cannot be decoded at a fraction of their size."""
MAX_KEPT_BYTES = 2 * MEGABYTE
SMALL_SIDE = 480

_FORMATS = ("JPEG", "PNG", "WEBP", "GIF")
_WANTED = "Send a JPEG, PNG, WebP or GIF"
_DAMAGED = "is a picture that is cut off or damaged. Save it again, and send that"
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, IndexError, TypeError, struct.error)
_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


class Encoded(NamedTuple):
    full: bytes
    small: bytes
    width: int
    height: int


def encode(file: IO[bytes], side: int) -> Encoded:
    """Returns the picture at most `side` pixels each way, or an animation's first frame.

    The BadInput that it raises names no field.
    """
    if (size := file.seek(0, io.SEEK_END)) > MAX_BYTES or not size:
        raise BadInput("", f"is past the limit of {size_in_words(MAX_BYTES)}" if size else "is empty")
    file.seek(0)
    start = file.read(512)
    file.seek(0)
    try:
        with Image.open(file, formats=_FORMATS) as source:
            image = _pixels(source, side)
    except BadInput:
        raise
    except UnidentifiedImageError:
        raise BadInput("", _why_unread(start)) from None
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise BadInput("", f"is past the limit of {_limit_in_words()}") from None
    except _DAMAGE:
        raise BadInput("", _DAMAGED) from None
    while len(full := _webp(image)) > MAX_KEPT_BYTES:
        image.thumbnail((max(image.size) * 3 // 4,) * 2)
    width, height = image.size
    image.thumbnail((SMALL_SIDE, SMALL_SIDE))
    return Encoded(full, _webp(image), width, height)


def _limit_in_words() -> str:
    return f"{MAX_JPEG_PIXELS // 10**6} megapixels for a JPEG, or {MAX_PIXELS // 10**6} for other pictures"


def _why_unread(start: bytes) -> str:
    if start.startswith((b"\xff\xd8\xff", b"\x89PNG", b"GIF8")) or start[8:12] == b"WEBP":
        return _DAMAGED
    if start[4:8] == b"ftyp" and start[8:12] in (b"heic", b"heix", b"hevc", b"mif1", b"msf1"):
        return f"is a HEIC photograph, which cannot be read here. {_WANTED}: a phone can share it as a JPEG"
    if b"<svg" in start.lower():
        return f"is an SVG drawing, which cannot be shown here. {_WANTED}"
    return f"is not a picture that can be read here. {_WANTED}"


def _pixels(source: Image.Image, side: int) -> Image.Image:
    """Returns a new RGB or RGBA image. Only the header has been read so far."""
    width, height = source.size
    if width * height > (MAX_JPEG_PIXELS if isinstance(source, JpegImageFile) else MAX_PIXELS):
        raise BadInput("", f"is {width:,} by {height:,} pixels, past the limit of {_limit_in_words()}")
    longest = max(width, height)
    source.draft(None, (max(1, width * side // longest), max(1, height * side // longest)))
    source.load()
    turn = None
    with suppress(*_DAMAGE):  # A picture with damaged metadata can still be used.
        turn = _UPRIGHT.get(source.getexif().get(ExifTags.Base.Orientation, 1))
    image, profile = source, source.info.get("icc_profile")
    if image.mode.startswith("I"):  # Converting 16-bit grey would clip it to white.
        image = image.convert("I").point(lambda value: value / 257).convert("L")
    elif image.mode != "CMYK":
        mode = "RGBA" if image.has_transparency_data else "RGB"
        image = image if image.mode == mode else image.convert(mode)
    image.thumbnail((side, side), Image.Resampling.LANCZOS)
    image = _in_srgb(image, profile)
    image.info = {}
    return image if turn is None else image.transpose(turn)


def _in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """Returns the image in sRGB. Phones use wider colours, which look dull once their profile is removed."""
    mode = "RGBA" if image.mode == "RGBA" else "RGB"
    if profile:
        with suppress(ImageCms.PyCMSError, *_DAMAGE):
            given, srgb = ImageCms.ImageCmsProfile(io.BytesIO(profile)), ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, given, srgb, outputMode=mode) or image
    return image.convert(mode)


def _webp(image: Image.Image) -> bytes:
    written = io.BytesIO()
    image.save(written, "WEBP", quality=82, method=2)
    return written.getvalue()
