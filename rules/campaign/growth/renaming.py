"""A unit that a new list only renames keeps its record, its honours and its scars."""

from collections.abc import Mapping

from msgspec.structs import replace

from ..decision import Decision, check_room
from ..state import EnrolledUnit, Player
from .shapes import Renaming

MAX_RENAMINGS = 300


def with_renamings(decision: Decision, player: Player, predecessors: Mapping[str, EnrolledUnit]) -> Player:
    """Returns the player with a note of the new names. Only a campaign that has had honours keeps one."""
    names = {old.key: key for key, old in predecessors.items() if old.key != key}
    if not (names and decision.campaign.growth):
        return player
    check_room(len(player.renamings) + 1, MAX_RENAMINGS, "lists that rename one player's units")
    renaming = Renaming(seq=decision.seq, last_game=max(decision.campaign.games, default=0), names=names)
    gains = tuple(replace(gain, unit=names.get(gain.unit, gain.unit)) for gain in player.gains)
    return replace(player, gains=gains, renamings=(*player.renamings, renaming))
