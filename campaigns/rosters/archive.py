"""The one file inside a zip archive, unpacked within limits."""

import io
import zipfile
import zlib

from campaigns.sizes import MEGABYTE, size_in_words
from rules.errors import BadInput

MAX_UNPACKED_BYTES = 50 * MEGABYTE
MAX_MEMBERS = 1000

_MEMBER_MARK = b"PK\x01\x02"
_ARMY_SUFFIXES = (".ros", ".cat", ".gst", ".json", ".toml")


def is_archive(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def check_member_count(data: bytes, kind: str) -> None:
    """Refuses a zip that holds too many files, before any is listed. `kind` names it in the message."""
    if data.count(_MEMBER_MARK) > MAX_MEMBERS:
        raise BadInput("", f"the {kind} holds more than the limit of {MAX_MEMBERS:,} files")


def has_unusual_compression(member: zipfile.ZipInfo) -> bool:
    return member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """Returns the member's bytes. It stops just past their stated size, which may be false."""
    with archive.open(member) as packed:
        return packed.read(member.file_size + 1)


def unpack(data: bytes) -> bytes:
    check_member_count(data, "archive")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return read_member(archive, _only_member(archive.infolist()))
    except BadInput:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, OverflowError, RuntimeError, ValueError):
        raise BadInput("", "the archive is damaged or cut short: save or download it again") from None


def _only_member(members: list[zipfile.ZipInfo]) -> zipfile.ZipInfo:
    files = [m for m in members if not m.filename.endswith("/") and not m.filename.startswith("__MACOSX/")]
    if any(member.filename in ("[Content_Types].xml", "mimetype") for member in files):
        raise BadInput("", "the file is an office document, not a BattleScribe roster or an army file")
    if len(files) > 1:
        files = [member for member in files if member.filename.casefold().endswith(_ARMY_SUFFIXES)]
    if len(files) != 1:
        raise BadInput("", f"the archive must hold one roster, but it holds {len(files) or 'none'}")
    member = files[0]
    if member.file_size > MAX_UNPACKED_BYTES:
        raise BadInput(
            "", f"the archive unpacks to more than the limit of {size_in_words(MAX_UNPACKED_BYTES)}"
        )
    if member.flag_bits & 1:
        raise BadInput("", "the archive is locked with a password")
    if has_unusual_compression(member):
        raise BadInput("", "the archive uses an unusual kind of compression: unpack it first")
    return member
