"""The line that comes before a stream's events in an export. It is outside the chain, so it can be erased."""

from typing import Any, Literal

from msgspec import UNSET, Struct, UnsetType

FORMAT_FAMILY = "fluffhammer-log/"
FORMAT = f"{FORMAT_FAMILY}1"

Extras = dict[str, list[Any]]
"""A campaign's erasable rows, such as posts, by their kind."""


class SeatName(Struct, frozen=True):
    id: str
    side: int | None = None
    player: str = ""
    army: str = ""
    member: str = ""
    """In a campaign's battle, the campaign's seat that plays this army."""
    place: int = 0
    """0 for a side's first army; its allies come after both of those."""


class MemberName(Struct, frozen=True):
    id: str
    name: str = ""
    role: Literal["organizer", "player", "spectator"] = "player"
    army: str = ""
    proposed_army: str = ""


class CampaignDetails(Struct, frozen=True):
    name: str
    description: str = ""
    time_zone: str = "UTC"
    public: bool = False


class NoteText(Struct, frozen=True):
    salt: str
    text: str


class Header(Struct, frozen=True, kw_only=True):
    format: str
    stream: str
    events: int
    head: str
    kind: str = "battle"
    ruleset_name: str = ""
    seats: tuple[SeatName, ...] = ()
    notes: dict[str, NoteText] = {}
    """By the hash that an event holds in the text's place."""
    details: CampaignDetails | None = None
    members: tuple[MemberName, ...] = ()
    """With `details`, for a campaign."""
    campaign: str | None = None
    game: int | None = None
    """With `campaign`, for one of a campaign's battles."""
    extras: Extras | UnsetType = UNSET
    left_out: dict[str, int] | UnsetType = UNSET
    """How many of each kind of extra, and of pictures, only the campaign's archive holds."""
