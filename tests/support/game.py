"""A tiny language for playing a game in tests, with the dice given in advance."""

from rules.battle.commands import read_command
from rules.battle.decide import decide
from rules.battle.events import SeedCommitted
from rules.battle.evolve import evolve
from rules.battle.opening import open_battle
from rules.battle.state import Seat
from rules.reading import read_army, read_ruleset
from rules.revisions import REVISION
from rules.rulebook import Rulebook

BOTH = Seat(id="both", sides=(0, 1))
FIRST = Seat(id="first", sides=(0,))
SECOND = Seat(id="second", sides=(1,))
ORGANIZER = Seat(id="organizer", organizer=True)


def gun(name="Gun", type="Assault 1", s=4, pen=0, range=24, rules=(), **more):
    return {"name": name, "type": type, "range": range, "s": s, "pen": pen, "rules": list(rules), **more}


def blade(name="Blade", s="User", pen=0, rules=()):
    return {"name": name, "type": "Melee", "s": s, "pen": pen, "rules": list(rules)}


def model(name="Trooper", count=1, *weapons, **stats):
    line = {"ws": 4, "bs": 4, "s": 4, "t": 4, "w": 1, "i": 4, "a": 1, "ld": 8, "av": 5}
    return {"name": name, "count": count, **line, **stats, "weapons": list(weapons)}


def hull(name="Hull", count=1, *weapons, **stats):
    line = {"bs": 4, "front": 11, "side": 11, "rear": 10, "hp": 3}
    return {"name": name, "count": count, **line, **stats, "weapons": list(weapons)}


def unit(*models, type="infantry", rules=(), name=None):
    return {"name": name or models[0]["name"], "type": type, "rules": list(rules), "models": list(models)}


def vehicle(*weapons, count=1, type="vehicle", rules=(), name="Rhino", **stats):
    return unit(hull(name, count, *weapons, **stats), type=type, rules=rules)


def walker(*weapons, **stats):
    return vehicle(*weapons, type="walker", name="Dreadnought", **({"ws": 4, "s": 6, "i": 4, "a": 3} | stats))


BOLTGUN = gun("Boltgun", "Rapid Fire", 4, 2)
LASGUN = gun("Lasgun", "Rapid Fire", 3, 0)
PLASMA_GUN = gun("Plasma gun", "Rapid Fire", 7, 5, rules=["Gets Hot"])
MELTAGUN = gun("Meltagun", "Assault 1", 8, 6, 12, ["Melta"])
LASCANNON = gun("Lascannon", "Heavy 1", 9, 5, 48)


def marines(count=5, *weapons, rules=(), type="infantry", **stats):
    return unit(model("Marine", count, *(weapons or [BOLTGUN]), **stats), rules=rules, type=type)


def guardsmen(count=10, *weapons, rules=(), **stats):
    line = {"ws": 3, "bs": 3, "s": 3, "t": 3, "i": 3, "ld": 7, "av": 2} | stats
    return unit(model("Guardsman", count, *(weapons or [LASGUN]), **line), rules=rules)


class Game:
    """Side 0's units are a1, a2 ...; side 1's are b1, b2 ..."""

    def __init__(self, first, second, *, mode="server", revision=REVISION, mission=None, **ruleset):
        armies = tuple(
            read_army({"name": "Army", "units": side if isinstance(side, list) else [side]})
            for side in (first, second)
        )
        self.events, self.history = [], [None]
        self._add(open_battle(armies, Rulebook.of(read_ruleset(ruleset), revision), mode, mission=mission))
        self._add(SeedCommitted(hash="0" * 64))

    def _add(self, event):
        self.events.append(event)
        self.history.append(evolve(self.battle, event))
        return event

    @property
    def battle(self):
        return self.history[-1]

    @property
    def seq(self):
        return len(self.events)

    def send(self, data, seat, dice):
        event = decide(
            self.battle, read_command(data), seat, dice=dice, before=lambda seq: self.history[seq - 1]
        )
        return self._add(event)

    def do(self, kind, *, rolls=(), by=BOTH, **fields):
        """The server rolls exactly `rolls`: a die too many or too few fails the test."""
        left = list(rolls)

        def dice(number):
            assert left, f"{kind} wanted more dice than {rolls}"
            return left.pop(0)

        event = self.send({"kind": kind, **fields}, by, dice)
        assert not left, f"{kind} did not roll {left}: {getattr(event, 'working', '')}"
        return event

    def shoot(self, attacker="a1", target="b1", *, range=18, hits=(), wounds=(), saves=(), then=(), **fields):
        rolls = [*hits, *wounds, *saves, *then]
        return self.do("shoot", attacker=attacker, target=target, range=range, rolls=rolls, **fields)

    def charge(self, attacker="a1", target="b1", **fields):
        """Into contact, with no Overwatch and no roll."""
        settled = {"distance": 6, "overwatch": False, "succeeded": True} | fields
        return self.do("charge", attacker=attacker, target=target, **settled)

    def answer(self, *, by=BOTH, rolls=(), **entry):
        return self.do("answer", entries=[entry], by=by, rolls=rolls)

    def next_turn(self, times=1, rolls=()):
        for turn in range(times):
            self.do("next_turn", rolls=() if turn else rolls)

    @property
    def question(self):
        return self.battle.progress.pending.question

    def state(self, unit_id):
        return self.battle.board.units[unit_id]

    def left(self, unit_id):
        return self.state(unit_id).models_left

    def wounds(self, unit_id):
        return list(self.state(unit_id).wounds)

    def has(self, unit_id, effect):
        return any(found.name == effect for found in self.state(unit_id).effects)

    @property
    def working(self):
        """The last event's working, a line for each step."""
        return [step.text for step in self.events[-1].working]
