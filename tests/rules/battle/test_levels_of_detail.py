"""Two players who roll the same dice reach the same board, however they enter them."""

from collections import defaultdict, deque
from random import Random

import pytest
from msgspec.structs import replace

from rules.attack.questions import NeedChoice
from rules.attack.referee import Referee
from tests.support.game import FIRST, SECOND, Game, blade, gun, model, unit, walker

SEATS = (FIRST, SECOND)
PER_VOLLEY = ("save", "feel_no_pain")
SHOOT = {"kind": "shoot", "attacker": "a1", "target": "b1", "range": 12}
CHARGE = {"kind": "charge", "attacker": "a2", "target": "b2", "distance": 6, "succeeded": True}
STRIKE = {"kind": "strike", "attacker": "a2", "target": "b2", "charged": True}
FIGHT = {"kind": "fight", "unit": "a2"}


def a_unit(random, *, may_walk=True):
    """Its models share one gun, so that no later weapon depends on whose evasion a count has spent."""
    weapon = gun(type="Assault 2", s=random.choice([3, 4, 6, 8]), pen=random.choice([0, 2, 3, 6]))
    if may_walk and random.random() < 0.2:
        return walker(weapon, front=random.choice([10, 12]), i=random.choice([3, 4]))
    kinds = [
        model(
            f"Kind {number}",
            random.randint(1, 4),
            weapon,
            random.choice([blade(), blade(), blade("Fist", "x2", 5, ["Unwieldy"])]),
            av=random.choice([0, 2, 5, 8]),
            iv=random.choice([0, 0, 2]),
            i=random.choice([3, 4, 5]),
            w=random.choice([1, 1, 2]),
            rules=["Feel No Pain"] * (random.random() < 0.15),
        )
        for number in range(random.randint(1, 3))
    ]
    return unit(*kinds, type=random.choice(["infantry", "jump_infantry"]))


def armies(seed):
    random = Random(seed)
    return [a_unit(random), a_unit(random, may_walk=False)], [a_unit(random), a_unit(random)]


def volley_in_hand(working):
    return sum(step.step in ("wound", "penetrate") for step in working)


def key_of(question, working):
    return question.step, volley_in_hand(working) * question.step.startswith(PER_VOLLEY)


def carry_out(game, command, dice=None, reply=None, by=FIRST):
    event = game.send(command, by, dice)
    while game.battle.progress.pending:
        question = game.question
        entry = {"auto": True} if isinstance(question, NeedChoice) else reply(question, event.working)
        event = game.send({"kind": "answer", "entries": [entry]}, SEATS[question.side], dice)
    return event


class Rolled:
    """One action as the server rolled it, ready to be entered again."""

    def __init__(self, event, rolls):
        self.event, self.faces = event, defaultdict(deque)
        for key, faces in rolls:
            self.faces[key] += faces

    def by_faces(self, question, working):
        faces = self.faces[key_of(question, working)]
        return {"faces": [faces.popleft() for _ in range(1 if question.at_most else question.dice)]}

    def by_counts(self, question, working):
        steps = self.event.working
        if question.step == "margin":
            faces = [step for step in steps if step.step == "penetrate"][
                self.rolls_of("penetrate", working)
            ].faces
            return {"faces": [face for face in faces if face >= question.lowest]}
        if not question.counted:
            return self.by_faces(question, working)
        if question.step not in (*PER_VOLLEY, "unsaved"):
            same = [step for step in steps if step.step == question.step]
            return {"count": same[self.rolls_of(question.step, working)].passed}
        name, volley = question.step.replace("unsaved", "save"), volley_in_hand(working)
        lines = [s for n, s in enumerate(steps) if s.step == name and volley_in_hand(steps[:n]) == volley]
        if question.counted == "passed":
            return {"count": sum(line.passed for line in lines)}
        return {"count": sum(line.dice - line.passed for line in lines if line.faces or question.count_only)}

    @staticmethod
    def rolls_of(name, working):
        return sum(step.step == name for step in working)

    def loss(self, game, key):
        tallies = [t for t in self.event.tallies if t.target == key and t.shots is not None]
        if results := [row for tally in tallies for row in tally.results]:
            return {"results": results, "penetrations": sum(tally.score for tally in tallies) - len(results)}
        dead = sum(tally.casualties for tally in tallies)
        had = [left for left in game.wounds(key) if left]
        return {"casualties": dead, "wounds": sum(tally.lost for tally in tallies) - sum(had[:dead])}


def board_of(game):
    """Nothing but faces says whether the last wound came to the nearest survivor, and spent its evasion."""
    units = game.battle.board.units.values()
    return [replace(one, effects={e for e in one.effects if e.name != "evaded"}) for one in units]


@pytest.fixture
def rolls(monkeypatch):
    """The dice of the latest run of an action."""
    seen, roll = {}, Referee.roll

    def noting(referee, need, **options):
        answer = roll(referee, need, **options)
        seen.setdefault(referee, []).append((key_of(need, referee.working), answer.faces))
        return answer

    monkeypatch.setattr(Referee, "roll", noting)
    return seen


@pytest.mark.parametrize("seed", range(80))
def test_the_same_dice_give_the_same_board_at_every_level_of_detail(seed, rolls):
    random, server = Random(seed), Game(*armies(seed))
    faces, counts, casualties = (Game(*armies(seed), mode="typed") for _ in range(3))
    for command in (SHOOT, CHARGE, FIGHT, {"kind": "next_turn"}):
        if command is FIGHT and not server.state("a2").engaged:
            continue
        rolls.clear()
        event = carry_out(server, command, lambda number: random.randint(1, 6))
        dice = next((seen for one, seen in rolls.items() if tuple(one.working) == event.working), [])
        carry_out(faces, command, reply=Rolled(event, dice).by_faces)
        carry_out(counts, command, reply=Rolled(event, dice).by_counts)
        rolled = Rolled(event, dice)
        if command is SHOOT:
            command = command | rolled.loss(casualties, "b1")
        elif command is FIGHT:
            command = command | {"losses": [{"unit": k} | rolled.loss(casualties, k) for k in ("a2", "b2")]}
        assert not carry_out(casualties, command, reply=rolled.by_faces).breaches
        assert faces.battle.board == server.battle.board
        assert board_of(counts) == board_of(server)
        assert board_of(casualties) == board_of(server)


@pytest.mark.parametrize("seed", range(80))
def test_the_same_dice_give_the_same_board_by_strikes_as_by_a_charge_and_a_fight(seed):
    def played(*commands):
        game, random = Game(*armies(seed)), Random(seed)
        for seat, command in commands:
            if command.get("charged") or command is CHARGE or game.state("a2").engaged:
                carry_out(game, command, lambda number: random.randint(1, 6), by=seat)
        return [(one.wounds, one.engaged, game.has(one.id, "falling_back")) for one in board_of(game)]

    back = {"kind": "strike", "attacker": "b2", "target": "a2"}
    whole = played((FIRST, CHARGE), (FIRST, FIGHT))
    assert played((FIRST, STRIKE), (SECOND, FIGHT)) == whole
    assert played((FIRST, STRIKE), (SECOND, back), (FIRST, FIGHT)) == whole
