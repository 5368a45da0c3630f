"""An announcement as the body of a post, in which no name can ping, link or format."""

import html
import re
import unicodedata
from collections.abc import Sequence
from typing import Any, NamedTuple

from .addresses import Service

LIMITS: dict[Service, int] = {"discord": 2000, "slack": 3000, "other": 2000}
"""Discord refuses more. Slack advises under 4,000, and past that may cut a message where it likes."""

_BREAK = "\N{ZERO WIDTH SPACE}"
_JOINERS = "\N{ZERO WIDTH JOINER}\N{ZERO WIDTH NON-JOINER}"  # Emoji and some scripts are spelled with them.
_SUPPRESS_EMBEDS = 4
# Slack has no escape for its formatting, so look-alikes stand in for every service.
_LOOK_ALIKES = str.maketrans(
    {
        "*": "\N{ASTERISK OPERATOR}",
        "~": "\N{TILDE OPERATOR}",
        "`": "\N{MODIFIER LETTER GRAVE ACCENT}",
        "|": "\N{BROKEN BAR}",
        "\\": "\N{SET MINUS}",
        "[": "\N{FULLWIDTH LEFT SQUARE BRACKET}",
        "]": "\N{FULLWIDTH RIGHT SQUARE BRACKET}",
    }
)
_ANGLES = str.maketrans(
    "<>", "\N{SINGLE LEFT-POINTING ANGLE QUOTATION MARK}\N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK}"
)
_UNDERSCORE_AT_AN_EDGE = re.compile(r"(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])")
# What starts a mention, a domain's ending, a scheme, an emoji or a receipt. A time of day is left alone.
_LIVE_MARK = re.compile(r"@|\.(?=\S)|(?<!\b\d\d):(?=\S)")


class Announcement(NamedTuple):
    sentences: Sequence[str]
    """Any of them may hold what users typed."""
    receipts: Sequence[tuple[str, str]] = ()
    """Each with its label."""
    link: str = ""


class Message(NamedTuple):
    body: dict[str, Any]
    next_line: int | None
    """Where the announcement's next message starts, if it needs another."""


def message_of(announcement: Announcement, service: Service, first_line: int = 0) -> Message:
    """Returns as many whole lines as the service takes at once."""
    lines = [_fitted(sentence, service) for sentence in announcement.sentences]
    # Outside backticks, the :100: of a receipt would become an emoji.
    ending = [f"{label}: `{receipt}`" for label, receipt in announcement.receipts]
    lines += ending + ([announcement.link] if announcement.link else [])
    first_line = min(first_line, len(lines) - 1)
    text, end = lines[first_line], first_line + 1
    while end < len(lines) and _length(longer := f"{text}\n{lines[end]}") <= LIMITS[service]:
        text, end = longer, end + 1
    return Message(_body(text, service), end if end < len(lines) else None)


def _body(text: str, service: Service) -> dict[str, Any]:
    """Returns the JSON to post. Each service ignores the other's fields, so an unknown one gets both."""
    discord = {"content": text, "allowed_mentions": {"parse": []}, "flags": _SUPPRESS_EMBEDS}
    slack = {"text": text, "link_names": False, "unfurl_links": False, "unfurl_media": False}
    return {"discord": discord, "slack": slack, "other": discord | slack}[service]


def _fitted(sentence: str, service: Service) -> str:
    while _length(line := _harmless(sentence, service)) > LIMITS[service]:
        sentence = sentence[: len(sentence) * 3 // 4] + "…"
    return line


def _harmless(sentence: str, service: Service) -> str:
    spaced = " ".join(sentence.split())
    text = "".join(c for c in spaced if c in _JOINERS or unicodedata.category(c) not in ("Cc", "Cf", "Cs"))
    text = _UNDERSCORE_AT_AN_EDGE.sub("\N{FULLWIDTH LOW LINE}", text.translate(_LOOK_ALIKES))
    text = _LIVE_MARK.sub(rf"\g<0>{_BREAK}", text)
    text = html.escape(text, quote=False) if service == "slack" else text.translate(_ANGLES)
    return text if text[:1].isalpha() else _BREAK + text  # Or it could start a heading, list or quotation.


def _length(text: str) -> int:
    """Returns the length in UTF-16 units, which is the strictest way to count."""
    return len(text.encode("utf-16-le")) // 2
