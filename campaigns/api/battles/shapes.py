"""The shapes in which the API returns a battle."""

from datetime import datetime
from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict

from campaigns.services.battles import scores
from campaigns.services.battles.battles import BattleListing, BattleView, Side
from campaigns.services.battles.standing_results import settlements
from campaigns.services.missions.in_battles import of_battles
from rules.attack.questions import NeedChoice, NeedRoll
from rules.battle import checklist
from rules.battle.board.pregame import PregameStep
from rules.battle.board.warp import Pool
from rules.battle.commands import KINDS, AnyAction, Arrival, Choices
from rules.battle.consent import open_requests
from rules.battle.events import BattleEvent
from rules.battle.parts import listed_id, pins_of
from rules.battle.state import Battle, Board, PinnedUnit, Request, Seed, Standing
from rules.campaign.state import Settlement
from rules.core.clock import Phase
from rules.core.effects import Effect
from rules.core.missions import Deployment, Mission

from ..missions.shapes import spelt_out
from ..schema import action_body

Place = Literal["table", "reserve", "transport", "destroyed"]

ACTION_BODY = action_body(KINDS)


class SettledResult(Struct):
    """The result that stands in the battle's campaign.

    After a forfeit or a ruling it can differ from the log's.
    """

    how: Literal["logged", "score_only", "forfeit", "void"]
    points: tuple[int, int]
    winner: int | None
    by_organizer: bool


class BattleSummary(Struct, kw_only=True):
    id: str
    status: str
    """One of waiting, declined, playing, finished and abandoned."""
    seq: int
    sides: tuple[Side, ...]
    """The first army of each side."""
    seats: tuple[Side, ...]
    """Every army, allies included, by side and then by place."""
    dice: str
    ruleset_name: str
    mission: Mission | None
    turn: int
    points: tuple[int, int]
    winner: int | None
    can_accept: bool
    join_token: str | None
    campaign: str | None
    game: int | None
    settled: SettledResult | None
    created_at: datetime


class BattleUnit(Struct, kw_only=True):
    id: str
    name: str
    side: int
    army: int
    """The `place` of its army on that side."""
    type: str
    models: int
    models_left: int
    wounds: tuple[int, ...]
    effects: tuple[Effect, ...]
    visual_cover: int
    protective_cover: int
    place: Place
    arrival: Arrival | None
    inside: str | None
    host: str | None
    engaged: tuple[str, ...]
    listed: str
    """The unit on the army list that it is, or was split from."""
    away: tuple[int, ...]
    """The positions in `wounds` of the models that are in other parts of that unit."""
    combined: bool
    """It is one squad with its `host` for the whole battle."""


class Asked(Struct, kw_only=True):
    began: int
    asked: int
    action: AnyAction
    question: NeedRoll | NeedChoice
    complaint: str


class Warlord(Struct, kw_only=True):
    model: str
    trait: str | None


class BeforeTurnOne(Struct, kw_only=True):
    first: int
    attacker: int | None
    deployment: Deployment | None
    seized: bool
    warlords: list[Warlord]
    settled: tuple[PregameStep, ...]
    left: list[PregameStep]


class BattleState(BattleSummary, kw_only=True):
    head: str
    receipt: str
    phase: Phase
    active_side: int
    night: bool
    warp_charge: Pool | None
    pregame: BeforeTurnOne
    empty_table: bool
    """The rules ended the battle, because a side had no models on the table."""
    scoring: scores.MissionScoring | None
    """Of a battle with a mission."""
    units: list[BattleUnit]
    pending: Asked | None
    requests: tuple[Request, ...]
    undoable: Standing | None
    choices: tuple[Choices, Choices]
    seed: Seed | None


class Acted(BattleState, kw_only=True):
    event: BattleEvent | None


def summary(listing: BattleListing) -> BattleSummary:
    return summaries([listing])[0]


def summaries(listings: list[BattleListing]) -> list[BattleSummary]:
    settled = settlements([listing.row for listing in listings])
    missions = of_battles(listings)
    return [_summary(listing, settled.get(listing.id), missions.get(listing.id)) for listing in listings]


def _summary(listing: BattleListing, settled: Settlement | None, mission: Mission | None) -> BattleSummary:
    row, result = listing.row, None
    if settled:
        stands = settled.result
        result = SettledResult(stands.how, stands.points, stands.winner, settled.ruled_by is not None)
    return BattleSummary(
        id=row.pk,
        status=str(row.status),
        seq=listing.stream.seq if listing.started else 0,
        sides=listing.sides,
        seats=listing.seats,
        dice=row.dice,
        ruleset_name=row.ruleset_name,
        mission=spelt_out(mission) if mission else None,
        turn=row.turn,
        points=row.points,
        winner=row.winner,
        can_accept=listing.can_accept,
        join_token=listing.join_token or None,
        campaign=row.campaign_id,
        game=row.game,
        settled=result,
        created_at=row.created_at,
    )


def state(view: BattleView) -> BattleState:
    """Returns the battle after the viewed event.

    What play changes comes from the log, as the row has only the present.
    """
    now, board = view.battle.progress, view.battle.board
    then = {"seq": now.seq, "turn": board.clock.game_turn, **asdict(board.outcome)}
    asked, setup = None, view.battle.setup
    if waiting := now.pending:
        asked = Asked(**{name: getattr(waiting, name) for name in Asked.__struct_fields__})
    listed = _summary(view, settlements([view.row]).get(view.id), view.battle.setup.mission)
    return BattleState(
        **asdict(listed) | then,
        head=view.head,
        receipt=view.receipt,
        phase=board.clock.phase,
        active_side=board.clock.side,
        night=board.night,
        scoring=scores.of_mission(view.battle, view.names(setup)) if setup.mission else None,
        warp_charge=board.warp.pool_at(board.tick),
        pregame=_before_turn_one(view.battle),
        units=[_unit(pin, board) for pin in pins_of(view.battle).values()],
        pending=asked,
        requests=tuple(open_requests(view.battle)),
        undoable=now.standing,
        choices=now.choices,
        seed=now.seed,
    )


def _before_turn_one(battle: Battle) -> BeforeTurnOne:
    pregame = battle.board.pregame
    return BeforeTurnOne(
        first=pregame.first,
        attacker=pregame.attacker if "attacker" in checklist.steps_of(battle) else None,
        deployment=checklist.deployment_of(battle),
        seized=pregame.seized,
        warlords=[Warlord(model=key, trait=pregame.trait_of(key) or None) for key in pregame.warlords],
        settled=pregame.settled,
        left=checklist.open_steps(battle),
    )


def acted(view: BattleView) -> Acted:
    return Acted(**asdict(state(view)), event=view.event)


def _unit(pin: PinnedUnit, board: Board) -> BattleUnit:
    unit = board.units[pin.id]
    leader = board.units[unit.host] if unit.host else unit
    place: Place = "reserve" if leader.reserve else "transport" if leader.inside else "table"
    return BattleUnit(
        id=pin.id,
        name=pin.unit.name,
        side=pin.side,
        army=pin.army,
        type=pin.unit.type,
        models=len(unit.wounds) - len(unit.away),
        models_left=unit.models_left,
        wounds=unit.wounds,
        effects=unit.effects,
        visual_cover=leader.visual_cover,
        protective_cover=leader.protective_cover,
        place=place if unit.models_left else "destroyed",
        arrival=leader.arrival,
        inside=leader.inside,
        host=unit.host,
        engaged=leader.engaged,
        listed=listed_id(pin.id),
        away=unit.away,
        combined=unit.combined,
    )
