"""What `serve --demo` shows: two players, their armies, a finished battle, a mission and a war."""

import secrets
from random import Random

from campaigns import store
from campaigns.models import User
from campaigns.rosters.starters import STARTERS
from rules.battle.autoplay import next_command
from rules.core.missions import Mission
from rules.core.shapes import plain
from rules.missions.built_in import BUILT_IN_MISSIONS

from ..armies import armies
from ..battles import battles
from ..campaigns import access
from . import demo_campaign

PLAYERS = ("warden", "marshal")
Script = tuple[tuple[int, dict[str, object]], ...]
"""Side, command."""

TERRAIN: Script = (
    (0, {"kind": "cover", "unit": "a4", "terrain": "Ruin"}),
    (1, {"kind": "cover", "unit": "b1", "terrain": "Aegis line"}),
    (1, {"kind": "cover", "unit": "b5", "terrain": "Forest"}),
)
MISSION = BUILT_IN_MISSIONS["ring-of-fire"]
CHECKLIST: Script = (
    (1, {"kind": "pregame", "step": "attacker", "side": 0}),
    (0, {"kind": "warlord", "unit": "a2", "roll": True}),
    (1, {"kind": "warlord", "unit": "b2", "roll": True}),
    (0, {"kind": "pregame", "step": "night_fighting", "on": False}),
    (1, {"kind": "pregame", "step": "first_turn", "side": 0}),
    (1, {"kind": "pregame", "step": "seize", "succeeded": False}),
)
# No dice can make one of these unlawful, and the first player is left to move.
OPENING: Script = (
    (0, {"kind": "move", "unit": "a10", "distance": 6}),
    (0, {"kind": "shoot", "attacker": "a1", "target": "b1", "range": 24, "note": "First blood, we hope."}),
    (0, {"kind": "shoot", "attacker": "a4", "target": "b11", "range": 36}),
    (0, {"kind": "shoot", "attacker": "a3", "target": "b9", "range": 24}),
    (0, {"kind": "next_turn"}),
    (1, {"kind": "shoot", "attacker": "b3", "target": "a1", "range": 12}),
    (1, {"kind": "shoot", "attacker": "b4", "target": "a9", "range": 36}),
    (1, {"kind": "shoot", "attacker": "b5", "target": "a5", "range": 18}),
    (0, {"kind": "objectives", "held": [{"objective": 0, "side": 1}]}),
    (1, {"kind": "next_turn"}),
)
NOTES = {2: "The lines are closing. Hold the ruin.", 4: "Whoever is still standing goes for the relay."}


def set_up() -> list[tuple[str, str]]:
    """(name, password) of each player. The passwords are new at each start; the rest is made once."""
    logins = [(name, secrets.token_hex(6)) for name in PLAYERS]
    with store.atomic():
        players = [_player(name, password) for name, password in logins]
        if not battles.of(players[0], limit=1):
            ids = [armies.from_starter(p, slug).pk for p, slug in zip(players, STARTERS, strict=True)]
            play_out(players, _start(players, ids, TERRAIN), Random(0), NOTES)
            _start(players, ids, CHECKLIST + TERRAIN + OPENING, MISSION)
        if not access.of(players[0]).exists():
            lists = [armies.from_starter(players[0], slug).pk for slug in STARTERS]
            demo_campaign.found(players[0], players[1], lists)
            for army_id in lists:  # The campaign keeps its own frozen copies.
                armies.delete(players[0], army_id)
    return logins


def _player(name: str, password: str) -> User:
    player = User.objects.named(name).first()
    if player is None:
        return User.objects.create_user(name, password)
    player.set_password(password)
    player.save(update_fields=["password"])
    return player


def _start(players: list[User], army_ids: list[str], script: Script, mission: Mission | None = None) -> str:
    battle_id = battles.accept(players[1], battles.start(players[0], army_ids, mission=mission).id).id
    for side, command in script:
        battles.act(players[side], battle_id, command | {"ask": False})
    return battle_id


def play_out(players: list[User], battle_id: str, rng: Random, notes: dict[int, str] | None = None) -> None:
    """The engine plays both sides to the end. `players` are in side order, and `notes` by game turn."""
    unwritten, battle = dict(notes or {}), battles.get(players[0], battle_id).battle
    while command := next_command(battle, rng):
        player = players[battle.board.clock.side]
        if note := unwritten.pop(battle.board.clock.game_turn, None):
            battles.act(player, battle_id, {"kind": "note", "note": note})
        battle = battles.act(player, battle_id, plain(command)).battle
