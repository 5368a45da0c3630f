"""All that a page or an API route can do with a battle."""

from ..campaigns.games import act_in_battle as act
from .audit_requests import UnderWay, audit
from .battle_logs import Logged, events, events_of, export
from .challenges import Terms, accept, decline, join, start
from .play import BattleView, Contribution, Stale, contribute, get, view_of
from .seats import BattleListing, Side, Viewer, invitation, listing_of, of

__all__ = [
    "BattleListing",
    "BattleView",
    "Contribution",
    "Logged",
    "Side",
    "Stale",
    "Terms",
    "UnderWay",
    "Viewer",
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
    "listing_of",
    "of",
    "start",
    "view_of",
]
