"""All that a page or an API route can do with a battle."""

from .audits import audit
from .battle_logs import Logged, events, events_of, export
from .challenges import Terms, accept, decline, join, start
from .leagues.games import act_in_battle as act
from .play import Contribution, Stale, Viewed, contribute, get, view
from .seats import Listed, NotStarted, Side, Viewer, Visitor, invitation, listing, of

__all__ = [
    "Contribution",
    "Listed",
    "Logged",
    "NotStarted",
    "Side",
    "Stale",
    "Terms",
    "Viewed",
    "Viewer",
    "Visitor",
    "accept",
    "act",
    "audit",
    "contribute",
    "decline",
    "events",
    "events_of",
    "export",
    "get",
    "invitation",
    "join",
    "listing",
    "of",
    "start",
    "view",
]
