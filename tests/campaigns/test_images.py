import io
import random
import struct
import zlib

import pytest
from PIL import ExifTags, Image, ImageCms

from campaigns import colours, images
from rules.errors import BadInput
from tests.support.pictures import saved


def encoded(content, side=200):
    return images.encode(io.BytesIO(content), side)


def opened(content):
    return Image.open(io.BytesIO(content)).convert("RGBA")


def near(pixel, expected):
    return all(abs(one - other) < 16 for one, other in zip(pixel, expected, strict=True))


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
def test_a_photograph_is_turned_upright_shrunk_and_stripped_of_where_it_was_taken(format):
    photo = Image.new("RGB", (1200, 600), "blue")
    photo.paste("red", (0, 0, 600, 600))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "Secret"
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = (51.0, 30.0, 0.0)
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    kept = encoded(saved(photo, format, exif=exif, icc_profile=profile, xmp=b"Secret") + b"Secret", 600)
    assert (kept.width, kept.height, opened(kept.small).size) == (300, 600, (240, 480))
    assert near(opened(kept.full).getpixel((150, 50)), (255, 0, 0, 255))
    for content in (kept.full, kept.small):
        assert not any(word in content for word in (b"Secret", b"EXIF", b"XMP ", b"ICCP"))


def see_through_palette():
    image = Image.new("P", (20, 20), 0)
    image.putpalette([255, 0, 0])
    image.info["transparency"] = 0
    return image


@pytest.mark.parametrize(
    ("image", "format", "pixel"),
    [
        (Image.new("CMYK", (20, 20), (0, 255, 255, 0)), "JPEG", (255, 0, 0, 255)),
        (Image.new("I;16", (20, 20), 128 * 257), "PNG", (128, 128, 128, 255)),
        (Image.new("1", (20, 20), 1), "PNG", (255, 255, 255, 255)),
        (Image.new("L", (20, 20), 90), "JPEG", (90, 90, 90, 255)),
        (Image.new("LA", (20, 20), (90, 128)), "PNG", (90, 90, 90, 128)),
        (Image.new("RGBA", (20, 20), (0, 200, 0, 128)), "WEBP", (0, 200, 0, 128)),
        (Image.new("RGB", (20, 20), "red").quantize(), "GIF", (255, 0, 0, 255)),
        (Image.new("RGB", (9000, 1), "red"), "JPEG", (255, 0, 0, 255)),
    ],
)
def test_odd_modes_and_shapes_keep_their_colour(image, format, pixel):
    assert near(opened(encoded(saved(image, format)).full).getpixel((0, 0)), pixel)


@pytest.mark.parametrize("format", ["PNG", "GIF"])
def test_a_palettes_transparency_is_kept(format):
    assert opened(encoded(saved(see_through_palette(), format)).full).getpixel((5, 5))[3] == 0


def claiming(width, height):
    """A PNG whose header states a size that its pixels do not have."""
    png, header = (
        saved(Image.new("1", (1, 1))),
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 1, 0, 0, 0, 0),
    )
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "is empty"),
        (b"\x00\x00\x00\x18ftypheic" + bytes(50), "HEIC"),
        (b'<?xml version="1.0"?><svg onload="alert(1)"/>', "SVG"),
        (saved(Image.new("RGB", (9, 9)), "TIFF"), "Send a JPEG, PNG, WebP or GIF"),
        (saved(Image.effect_noise((99, 99), 50), "JPEG")[:900], "cut off"),
        (claiming(8000, 8000), "8,000 by 8,000 pixels"),
        (claiming(60_000, 60_000), "megapixels"),
    ],
    ids=range(7),
)
def test_what_cannot_be_kept_is_refused_with_its_cause(content, words):
    with pytest.raises(BadInput, match=words):
        encoded(content)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "GIF"])
def test_a_damaged_picture_is_read_or_refused_and_never_crashes(format):
    exif, dice, refused = Image.Exif(), random.Random(1), 0
    exif[ExifTags.Base.Orientation] = 3
    whole = saved(Image.linear_gradient("L").resize((24, 24)).convert("RGB"), format, exif=exif)
    for _ in range(100):
        content = bytearray(whole)
        content[dice.randrange(len(whole))] = dice.randrange(256)
        try:
            assert encoded(bytes(content)).width
        except BadInput:
            refused += 1
    assert refused


def test_any_colour_can_be_read_on_a_light_page_and_a_dark_one():
    dice = random.Random(1)
    for colour in [
        "#000000",
        "#ffffff",
        "#ffff00",
        "#0000ff",
        *(f"#{dice.randbytes(3).hex()}" for _ in range(200)),
    ]:
        for within, page in ((colours.ON_LIGHT, "#e9dfc8"), (colours.ON_DARK, "#2a3038")):
            darker, lighter = sorted(map(colours.luminance, (colours.toned(colour, within), page)))
            assert (lighter + 0.05) / (darker + 0.05) >= 4.5
        assert 0.14 <= colours.luminance(colours.toned(colour, colours.ON_BOTH)) <= 0.26
