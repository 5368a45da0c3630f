"""All that a page or an API route can do with a battle."""

from .audits import audit
from .battle_logs import Logged, events, export
from .challenges import Terms, accept, decline, join, start
from .leagues.games import act_in_battle as act
from .play import Contribution, Stale, Viewed, contribute, get, view
from .seats import Listed, NotStarted, Side, Viewer, Visitor, glance, invitation, latest_seq, listing, of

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
    "export",
    "get",
    "glance",
    "invitation",
    "join",
    "latest_seq",
    "listing",
    "of",
    "start",
    "view",
]
