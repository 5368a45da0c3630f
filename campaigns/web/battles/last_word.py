"""The sheets for what the players settle by hand: adjustments, points, missed turns and the end."""

from typing import Any

from django.http import QueryDict
from msgspec.structs import asdict

from campaigns.narration import Line
from rules.battle import consent
from rules.battle.commands import Choices, Undo
from rules.effects import BOOKKEEPING, LABELS, EffectName
from rules.squad import Troop
from rules.vehicles import DAMAGE_TABLE

from .fields import as_shown
from .scene import Piece, Scene
from .sheet import Sheet

MOST_MODELS_ONE_BY_ONE = 40
NEW_EFFECTS_AT_ONCE = 3
DAMAGE_ROWS = ", ".join(f"{row}\N{NO-BREAK SPACE}{damage.name}" for row, damage in DAMAGE_TABLE.items())
_FOR_GOOD: set[EffectName] = {
    "falling_back",
    "hovering",
    "weapon_destroyed",
    "weapon_spent",
    "immobilised",
    "crew_compromised",
    "duelling",
}
_REACTION = [("no", "No"), ("yes", "Yes"), ("ask", "Ask")]
_CHOICES = {
    "go_to_ground": ("Go to ground when shot at", _REACTION),
    "jink": ("Jink when shot at", _REACTION),
    "overwatch": ("Fire Overwatch", _REACTION),
    "look_out": ("Look Out, Sir", _REACTION),
    "order": ("Who dies first", [("listed", "As listed"), ("ask", "Ask")]),
    "ram": (
        "When rammed",
        [("dodge", "Dodge"), ("death_or_glory", "Death or Glory"), ("neither", "Neither"), ("ask", "Ask")],
    ),
    "duel": ("When challenged", [("accept", "Accept"), ("refuse", "Refuse"), ("ask", "Ask")]),
}


def _effects(scene: Scene, troop: Troop) -> dict[str, Any]:
    clock = scene.board.clock
    next_turn = clock.end_of_next_turn(troop.side)
    usual: dict[EffectName, int | str] = dict.fromkeys(_FOR_GOOD, "")
    usual |= {"gone_to_ground": next_turn, "jinking": next_turn}
    usual |= {"weapon_damaged": next_turn, "drive_damaged": next_turn}
    usual |= {"concussed": clock.end_of_next_assault, "evaded": clock.end_of_game_turn}
    ends = {clock.tick, clock.end_of_turn, clock.end_of_turn + 3, clock.end_of_turn + 6}
    ends |= {effect.until for effect in troop.effects if effect.until is not None}
    kinds = {id(figure.model): figure.model for figure in troop.figures}.values()
    return {
        "effects": [(effect, scene.effect_name(troop, effect)) for effect in troop.effects],
        "new_rows": range(len(troop.effects), len(troop.effects) + NEW_EFFECTS_AT_ONCE),
        "labels": [
            (name, label, usual.get(name, clock.end_of_turn))
            for name, label in LABELS.items()
            if name not in BOOKKEEPING
        ],
        "ends": [(tick, scene.lasts(tick)) for tick in sorted(ends)],
        "armed": [model for model in kinds if model.weapons],
    }


def _line(scene: Scene, number: str) -> Line | None:
    seq = int(number) if number.isdecimal() and len(number) < 10 else 0
    return next(iter(scene.lines(seq, seq)), None) if 0 < seq <= scene.viewed.seq else None


def _may_undo(scene: Scene) -> bool:
    return scene.plays and bool(scene.battle.progress.standing) and not scene.battle.progress.pending


def _undo(scene: Scene, typed: QueryDict) -> dict[str, Any]:
    standing = scene.battle.progress.standing
    assert standing
    needed = consent.is_needed(scene.battle, scene.seat, Undo(action=standing.seq))
    return {"line": _line(scene, str(standing.seq)), "needs_consent": needed}


UNDO = Sheet("undo", "Undo", "battle", _undo, _may_undo)


def _adjust(scene: Scene, typed: QueryDict, unit: Piece) -> dict[str, Any]:
    troop = scene.table.troop(unit.id)
    wounds = [figure.wounds for figure in troop.figures]
    effects = [{key: value for key, value in asdict(e).items() if value is not None} for e in troop.effects]
    was = {"models_left": unit.left, "wounds": wounds, "effects": effects}
    return _effects(scene, troop) | {
        "was": [(name, as_shown(value)) for name, value in was.items()],
        "models": [
            {
                "field": f"wounds.{figure.index}",
                "name": f"{figure.index + 1}. {figure.name}" if unit.size > 1 else figure.name,
                "wounds": figure.wounds,
                "full": figure.full,
            }
            for figure in troop.figures
        ],
        "horde": unit.size > MOST_MODELS_ONE_BY_ONE,
        "counted": unit.full == unit.size or unit.size > MOST_MODELS_ONE_BY_ONE,
        "noun": "Hull points left" if unit.is_vehicle else "Wounds left",
        "engaged": scene.names.units(scene.place_of(unit.id).engaged),
        "seq": scene.viewed.seq,
        "line": _line(scene, typed.get("corrects", "")),
    }


def _sides(scene: Scene, typed: QueryDict) -> dict[str, Any]:
    scores = enumerate(zip(scene.names.sides, scene.board.outcome.points, strict=True))
    sides = [
        {"side": n, "field": f"points.{n}", "name": name, "points": points, "yours": scene.seat.runs(n)}
        for n, (name, points) in scores
    ]
    active = scene.board.clock.side
    usual = active if scene.seat.runs(active) else 1 - active
    return {"sides": sides, "usual": usual, "runs_both": all(side["yours"] for side in sides)}


def _night(scene: Scene, typed: QueryDict) -> dict[str, Any]:
    return {"night": scene.board.night}


def _catch_up(scene: Scene, typed: QueryDict) -> dict[str, Any]:
    pieces = [piece for piece in map(scene.piece, scene.names.pinned) if piece.left]
    rows = [
        {"unit": piece, "row": f"losses.{row}", "wounded": piece.wounds > piece.left}
        for row, piece in enumerate(pieces)
    ]
    armies = [
        {"name": name, "rows": [row for row, piece in zip(rows, pieces, strict=True) if piece.side == side]}
        for side, name in enumerate(scene.names.sides)
    ]
    return {"armies": armies, "damage_rows": DAMAGE_ROWS}


def _choices(scene: Scene, typed: QueryDict) -> dict[str, Any]:
    context = _sides(scene, typed)
    asked = {"0": 0, "1": 1}.get(typed.get("side", ""), context["usual"])
    side = asked if scene.seat.runs(asked) else context["usual"]
    now = scene.battle.progress.choices[side]
    rows = [(field, *_CHOICES[field], getattr(now, field)) for field in Choices.__struct_fields__]
    return context | {"usual": side, "choices": rows}


def _seldom(scene: Scene) -> bool:
    return False


ADJUST = Sheet("adjust", "Adjust", "unit", _adjust, lambda scene, unit: scene.plays)
SHEETS = (
    Sheet("score", "Victory points", "battle", _sides, likely=_seldom),
    Sheet("choices", "Standing choices", "battle", _choices, likely=_seldom),
    Sheet("night_fighting", "Night Fighting", "battle", _night, likely=_seldom),
    Sheet("catch_up", "Catch up", "battle", _catch_up, likely=_seldom),
    Sheet("finish", "Finish", "battle", _sides),
    Sheet("concede", "Concede", "battle", _sides, likely=_seldom),
    Sheet("abandon", "Abandon", "battle", likely=_seldom),
)
