"""What a scenario is made of. It is data, so that any revision of the engine can be asked to play it."""

from typing import NamedTuple

from rules.core.missions import Mission
from tests.support.game import BOLTGUN, marines, model, unit, vehicle

AGREED = "We agreed."


class Step(NamedTuple):
    command: dict
    by: str | None = None
    """A seat of `recorder.SEATS`. By default the owner of the unit that acts, or else whose turn it is."""
    shows: tuple = ()
    """Event types, steps, happenings or breaches that must come of it."""
    hides: tuple = ()
    answers: dict | None = None
    """An entry for the questions of each step. Other dice are typed as faces, and choices take a default."""
    counts: bool = False
    """Dice are typed as counts where they can be."""
    waits: bool = False
    """Its question is left open."""


class Scenario(NamedTuple):
    first: list
    second: list
    steps: list
    ruleset: dict | None = None
    dice: str = "server"
    mission: Mission | None = None


def do(kind, *, by=None, shows="", hides="", answers=None, counts=False, waits=False, **fields):
    command = {"kind": kind, **fields}
    return Step(command, by, tuple(shows.split()), tuple(hides.split()), answers, counts, waits)


def shoot(attacker="a1", target="b1", range=12, **more):
    return do("shoot", attacker=attacker, target=target, range=range, **more)


def charge(attacker="a1", target="b1", distance=2, shows="reached", **more):
    return do("charge", attacker=attacker, target=target, distance=distance, shows=shows, **more)


def strike(attacker="a1", target="b1", **more):
    return do("strike", attacker=attacker, target=target, **more)


def fight(unit="a1", **more):
    return do("fight", unit=unit, **more)


def move(unit, distance, **more):
    return do("move", unit=unit, distance=distance, **more)


def too_far(unit, distance, **more):
    """A limit leaves no mark in a log until it is broken."""
    return move(unit, distance, override=AGREED, shows="too_far", **more)


def anyway(step):
    """Returns a step that goes ahead even if it breaks a rule, which the log then shows."""
    return step._replace(command=step.command | {"override": AGREED})


def choices(side, **standing):
    return do("choices", by="ab"[side], side=side, choices=standing)


def asked(step, of, agree=True):
    """A command that needs consent, and the answer."""
    return [step._replace(shows=("consent_requested",)), do("consent", by=of, agree=agree)]


def faces(step, *shown):
    return {"step": step, "faces": list(shown)}


def flees(unit):
    return do("test", unit=unit, test="morale", entries=[faces("morale", 6, 6)], shows="fell_back")


def lost(**casualties):
    return [{"unit": key, "casualties": count} for key, count in casualties.items()]


NEXT_TURN = do("next_turn")


def veterans(*weapons, rules=(), **more):
    """They outlast a few rounds of combat, and never run."""
    return marines(5, *weapons, rules=["Fearless", *rules], **{"w": 5, "a": 2} | more)


def led(leader_rules=("Character",), **stats):
    """A leader of Ld 10, who stands in front of nine of Ld 6."""
    leader = model("Sergeant", 1, BOLTGUN, w=3, ld=10, rules=list(leader_rules))
    return unit(leader, model("Marine", 9, BOLTGUN, **{"ld": 6} | stats), name="Squad")


def transport(*rules):
    return vehicle(BOLTGUN, rules=rules, capacity=10)


def battery(cannon, rule="Gun"):
    piece = model("Cannon", 1, cannon, t=7, w=2, rules=[rule])
    return unit(piece, model("Crewman", 3, BOLTGUN, bs=3), type="artillery")
