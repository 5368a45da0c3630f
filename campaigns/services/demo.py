"""What `serve --demo` shows: two players, their armies and a battle in progress."""

import secrets

from campaigns import store
from campaigns.models import User
from campaigns.rosters.starters import STARTERS

from . import armies, battles

PLAYERS = ("warden", "marshal")
# Side, command. No dice can make one of these unlawful, and the first player is left to move.
OPENING: tuple[tuple[int, dict[str, object]], ...] = (
    (0, {"kind": "cover", "unit": "a4", "terrain": "Ruin"}),
    (1, {"kind": "cover", "unit": "b1", "terrain": "Aegis line"}),
    (1, {"kind": "cover", "unit": "b5", "terrain": "Forest"}),
    (0, {"kind": "move", "unit": "a10", "distance": 6}),
    (0, {"kind": "shoot", "attacker": "a1", "target": "b1", "range": 24, "note": "First blood, we hope."}),
    (0, {"kind": "shoot", "attacker": "a4", "target": "b11", "range": 36}),
    (0, {"kind": "shoot", "attacker": "a3", "target": "b9", "range": 24}),
    (0, {"kind": "next_turn"}),
    (1, {"kind": "shoot", "attacker": "b3", "target": "a1", "range": 12}),
    (1, {"kind": "shoot", "attacker": "b4", "target": "a9", "range": 36}),
    (1, {"kind": "shoot", "attacker": "b5", "target": "a5", "range": 18}),
    (1, {"kind": "next_turn"}),
)


def set_up() -> list[tuple[str, str]]:
    """(name, password) of each player. The passwords are new at each start; the rest is made once."""
    logins = [(name, secrets.token_hex(6)) for name in PLAYERS]
    with store.atomic():
        players = [_player(name, password) for name, password in logins]
        if not battles.of(players[0], limit=1):
            _play_the_first_turn(players)
    return logins


def _player(name: str, password: str) -> User:
    player = User.objects.named(name).first()
    if player is None:
        return User.objects.create_user(name, password)
    player.set_password(password)
    player.save(update_fields=["password"])
    return player


def _play_the_first_turn(players: list[User]) -> None:
    ids = [armies.from_starter(player, slug).pk for player, slug in zip(players, STARTERS, strict=True)]
    battle_id = battles.accept(players[1], battles.start(players[0], ids).id).id
    for side, command in OPENING:
        battles.act(players[side], battle_id, command | {"ask": False})
