"""What a player may not enter in a campaign's battle, whatever the battle's own rules allow.

The server makes these checks outside `decide`. So they apply to battles of every revision, and a log that
was made before they existed still passes its audit.
"""

from campaigns import store
from campaigns.ledger.replay import BATTLE
from rules.battle import events as e
from rules.battle.commands import Abandon, Adjust, Cancel, Finish, Undo
from rules.campaign.state import Game
from rules.errors import Impossible

from ..battles.play import BattleView

_CHANGE_NO_UNIT = (
    e.NoteAdded,
    e.DiceRolled,
    e.ChoicesSet,
    e.ConsentRefused,
    e.ActionCancelled,
    e.BattleEnded,
)


def check_players_entry(game: Game, view: BattleView) -> None:
    """Refuses the event that a player has just made, before it is stored."""
    event = view.event
    asked = event.wanted.command if isinstance(event, e.ConsentRequested) else None
    # A battle can still be ended, as that is what reveals its dice.
    harmless = isinstance(event, _CHANGE_NO_UNIT) or isinstance(asked, Cancel | Finish | Abandon)
    if game.settled and not harmless:
        message = "This game is settled, so only an organizer can change its battle. Dispute it instead."
        raise Impossible("settled", message)
    seq = event.voids if isinstance(event, e.ActionUndone) else asked.action if isinstance(asked, Undo) else 0
    for undone in map(BATTLE.codec.decode, store.lines(view.id, seq, seq) if seq else ()):
        if isinstance(undone, e.UnitAdjusted) and undone.standing.seat.organizer:
            raise Impossible("ruled", "An organizer made that correction, so only an organizer can undo it.")
    fix = event.action if isinstance(event, e.UnitAdjusted) else asked
    ruled = {one.attack for one in game.disputes if one.ruling and game.battle_of(one) == view.id}
    if isinstance(fix, Adjust) and fix.corrects and fix.corrects in ruled:
        message = "An organizer has ruled on that attack, so only an organizer can correct it. Dispute it."
        raise Impossible("ruled", message)
