"""Bytes into text, for every file that is read."""

from charset_normalizer import CharsetMatch, from_bytes

from rules.errors import BadInput

# An army file has too few accents to tell these from their many neighbours, so no others are candidates.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1251"]
_SAMPLE_BYTES = 96
_MAX_SAMPLES = 512


def reading_of(data: bytes) -> CharsetMatch:
    """Returns the likeliest reading: `str()` of it is the text. Raises BadInput if there is none."""
    readings = from_bytes(
        data,
        cp_isolation=_ENCODINGS,
        # Many short samples: names are sparse among the numbers, and in a long one a few accents add up.
        steps=min(_MAX_SAMPLES, max(1, (len(data) - 1) // _SAMPLE_BYTES)),
        chunk_size=_SAMPLE_BYTES,
        # A table of stats looks like noise, so no reading is dropped for that.
        threshold=100,
        # An editor that saves XML in another encoding leaves its declaration as it was.
        preemptive_behaviour=False,
    )
    if not readings:
        raise BadInput("", "the file is not text")
    # The library ranks by how like a language each reads, which puts "Łódź" in Cyrillic.
    return max(readings, key=lambda one: one.encoding == "utf_8" and b"\0" not in data.rstrip(b"\0"))
