"""A battle as the API spells it."""

from datetime import datetime
from functools import reduce
from operator import or_
from typing import Annotated, Literal

from msgspec import Meta, Struct, defstruct
from msgspec.structs import asdict

from campaigns.services.battles import Listed, Side, Viewed
from rules.attack.questions import NeedChoice, NeedRoll
from rules.battle.commands import KINDS, AnyAction, Choices
from rules.battle.consent import open_requests
from rules.battle.events import BattleEvent
from rules.battle.state import Board, Pinned, Request, Seed, Standing
from rules.clock import Phase
from rules.effects import Effect

Place = Literal["table", "reserve", "transport", "destroyed"]

_EXPECTED_SEQ = ("expected_seq", Annotated[int, Meta(ge=0)] | None, None)
ACTION_BODY = reduce(
    or_,
    (
        defstruct(
            f"{shape.__name__}Body", [_EXPECTED_SEQ], bases=(shape,), tag=kind, frozen=True, kw_only=True
        )
        for kind, shape in KINDS.items()
    ),
)
"""For the schema: any command, with the one field that the request adds to it."""


class BattleSummary(Struct, kw_only=True):
    id: str
    status: str
    """One of waiting, declined, playing, finished and abandoned."""
    seq: int
    sides: tuple[Side, ...]
    dice: str
    ruleset_name: str
    turn: int
    points: tuple[int, int]
    winner: int | None
    can_accept: bool
    join_token: str | None
    campaign: str | None
    game: int | None
    created_at: datetime


class BattleUnit(Struct, kw_only=True):
    id: str
    name: str
    side: int
    type: str
    models: int
    models_left: int
    wounds: tuple[int, ...]
    effects: tuple[Effect, ...]
    visual_cover: int
    protective_cover: int
    place: Place
    inside: str | None
    host: str | None
    engaged: tuple[str, ...]


class Asked(Struct, kw_only=True):
    began: int
    asked: int
    action: AnyAction
    question: NeedRoll | NeedChoice
    complaint: str


class BattleState(BattleSummary, kw_only=True):
    head: str
    receipt: str
    phase: Phase
    active_side: int
    night: bool
    units: list[BattleUnit]
    pending: Asked | None
    requests: tuple[Request, ...]
    undoable: Standing | None
    choices: tuple[Choices, Choices]
    seed: Seed | None


class Acted(BattleState, kw_only=True):
    event: BattleEvent | None


def summary(listed: Listed) -> BattleSummary:
    row = listed.row
    return BattleSummary(
        id=row.pk,
        status=str(row.status),
        seq=listed.stream.seq if listed.started else 0,
        sides=listed.sides,
        dice=row.dice,
        ruleset_name=row.ruleset_name,
        turn=row.turn,
        points=row.points,
        winner=row.winner,
        can_accept=listed.can_accept,
        join_token=listed.join_token or None,
        campaign=row.campaign_id,
        game=row.game,
        created_at=row.created_at,
    )


def state(viewed: Viewed) -> BattleState:
    """All that play changes comes from the log, as the battle's row only knows the present."""
    now, board = viewed.battle.progress, viewed.battle.board
    then = {"seq": now.seq, "turn": board.clock.game_turn, **asdict(board.outcome)}
    asked = None
    if waiting := now.pending:
        asked = Asked(**{name: getattr(waiting, name) for name in Asked.__struct_fields__})
    return BattleState(
        **asdict(summary(viewed)) | then,
        head=viewed.head,
        receipt=viewed.receipt,
        phase=board.clock.phase,
        active_side=board.clock.side,
        night=board.night,
        units=[_unit(pin, board) for pin in viewed.battle.setup.units],
        pending=asked,
        requests=tuple(open_requests(viewed.battle)),
        undoable=now.standing,
        choices=now.choices,
        seed=now.seed,
    )


def acted(viewed: Viewed) -> Acted:
    return Acted(**asdict(state(viewed)), event=viewed.event)


def _unit(pin: Pinned, board: Board) -> BattleUnit:
    unit = board.units[pin.id]
    leader = board.units[unit.host] if unit.host else unit
    place: Place = "reserve" if leader.reserve else "transport" if leader.inside else "table"
    return BattleUnit(
        id=pin.id,
        name=pin.unit.name,
        side=pin.side,
        type=pin.unit.type,
        models=len(unit.wounds),
        models_left=unit.models_left,
        wounds=unit.wounds,
        effects=unit.effects,
        visual_cover=leader.visual_cover,
        protective_cover=leader.protective_cover,
        place=place if unit.models_left else "destroyed",
        inside=leader.inside,
        host=unit.host,
        engaged=leader.engaged,
    )
