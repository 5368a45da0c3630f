"""No unflagged command by one side settles a choice of the other's.

Each attack is played a second time on the same dice, stripped of all that it says about the opponent, with
the opponent answering for themselves. An attack with no flag must come out the same, asking them nothing.
"""

from collections import Counter
from random import Random

import pytest

from rules.attack.questions import NeedChoice
from rules.battle import events as e
from rules.battle.commands import read_command
from rules.battle.decide import decide
from rules.battle.evolve import evolve
from rules.battle.ownership import STANDING_CHOICES
from rules.battle.table import Table
from rules.errors import BadInput, Refusal
from tests.support.game import BOLTGUN, FIRST, LASCANNON, MELTAGUN, SECOND, Game, blade, model, unit, vehicle
from tests.support.random_play import random_command

SEATS = (FIRST, SECOND)
ARMS = (BOLTGUN, MELTAGUN, blade("Knife"), blade("Fist", "x2", 5))
SQUAD = (model("Trooper", 5, *ARMS, w=2), model("Sergeant", 1, *ARMS, w=3, a=3, rules=["Character", "Smash"]))
ARMY = [
    unit(*SQUAD),
    unit(*SQUAD, type="bike"),
    unit(*SQUAD, type="jump_infantry"),
    vehicle(LASCANNON, count=3),
]
ATTACKS = ("shoot", "charge", "fight", "ram")


def attack(random, battle, side):
    """A plain attack by that side, and the same with some of the opponent's choices made for them."""
    table = Table(battle)
    squads = table.squads()
    mine, theirs = ([s for s in squads if (s.lead.side == side) is own] for own in (True, False))
    if not (mine and theirs):
        return None
    locked = [squad for squad in theirs if table.is_locked(squad) and not squad.has("fought")]
    kind = "fight" if locked and random.random() < 0.7 else random.choice(["shoot", "shoot", "charge", "ram"])
    enemy = random.choice(locked if kind == "fight" else theirs)
    attacker, target = (mine[-1] if kind == "ram" else random.choice(mine)).lead.id, enemy.lead.id
    last = f"{target}.{enemy.lead.living[-1].index}"

    def some(**fields):
        return {name: random.choice(values) for name, values in fields.items() if random.random() < 0.2}

    either = [True, False]
    if kind == "shoot":
        plain = {"attacker": attacker, "target": target, "range": 6}
        loaded = some(gone_to_ground=either, jink=either, look_out=either, order=[[last]])
    elif kind == "charge":
        plain = {"attacker": attacker, "target": target, "distance": 2}
        loaded = some(overwatch=either)
    elif kind == "ram":
        step = {"unit": target, "distance": 6}
        plain = {"attacker": attacker, "path": [step]}
        loaded = {"path": [step | some(response=["dodge", "neither", "death_or_glory"], weapon=["Knife"])]}
    else:
        plain = {"unit": target}
        orders = some(fighters=[0, 6], touching=[0], weapons=[["Fist"]], look_out=either, order=[[last]])
        orders |= some(target=table.place_of(enemy).engaged)
        sweep = {"model": last, "contact": [f"{target}.{enemy.lead.living[0].index}"]}
        loaded = {"orders": [{"unit": target} | orders]} | some(sweeps=[[sweep]], challenger=[last])
    picks = {"shoot": ["go_to_ground", "jink"], "charge": ["overwatch"]}.get(kind, [])
    ahead = [[{"step": step, "pick": [word]}] for step in picks for word in ("yes", "no")]
    loaded |= some(ask=[False], override=["We agreed"]) | (some(entries=ahead) if ahead else {})
    plain = {"kind": kind, **plain} | {key: loaded[key] for key in loaded.keys() & {"override"}}
    return plain, plain | loaded


def played_out(battle, command, actor, answerer, seed):
    """The events of an action whose questions all take their defaults, and the battle after it."""
    events, seat = [], actor
    while not events or battle.progress.pending:
        events.append(
            decide(
                battle,
                read_command(command),
                seat,
                dice=lambda n: Random(seed + n).randint(1, 6),
                before=None,
            )
        )
        battle = evolve(battle, events[-1])
        if pending := battle.progress.pending:
            command, seat = {"kind": "answer", "entries": [{"auto": True}]}, answerer(pending.question)
    return events, battle


@pytest.mark.parametrize("seed", range(6))
def test_an_unflagged_attack_is_the_one_that_the_opponents_own_choices_give(seed):
    random, seen = Random(seed), Counter()
    for _ in range(4):
        game = Game(ARMY, ARMY)
        for turn in range(60):
            if game.battle.board.outcome.status != "playing":
                break
            side = game.battle.board.clock.side
            if turn % 10 == 3:
                chosen = {name: random.choice(list(one.options)) for name, one in STANDING_CHOICES.items()}
                game.do("choices", side=1 - side, choices=chosen, by=SEATS[1 - side])
            if turn % 10 == 9 or not (pair := attack(random, game.battle, side)):
                game.send({"kind": "next_turn", "override": "On"}, SEATS[side], lambda n: 1)
                continue
            seen[compare(game, *pair, side, random.getrandbits(32))] += 1
    assert seen["flagged"] > 5
    assert seen["same"] > 5


def compare(game, plain, loaded, side, dice):
    before, actor = game.battle, SEATS[side]
    try:
        events, after = played_out(before, loaded, actor, lambda question: actor, dice)
    except (Refusal, BadInput):
        return "refused"
    for event in events:
        game._add(event)
    if events[-1].flags:
        assert {flag.side for flag in events[-1].flagged} == {1 - side}
        return "flagged"
    honest, expected = played_out(before, plain, actor, lambda question: SEATS[question.side], dice)
    asked = [event.pending.question for event in honest if isinstance(event, e.ActionPaused)]
    assert not [one for one in asked if isinstance(one, NeedChoice) and one.side != side], loaded
    assert standing_of(after) == standing_of(expected), loaded
    return "same"


def standing_of(battle):
    """The board, without which of several like models fell."""
    units = map(Table(battle).unit, battle.board.units)
    return [(sorted((f.name, f.wounds) for f in u.figures), {one.name for one in u.effects}) for u in units]


@pytest.mark.parametrize("seed", range(4))
def test_whatever_one_side_changes_of_the_score_the_end_or_the_others_turn_is_flagged_or_agreed(seed):
    random, game, flagged = Random(seed), Game(ARMY, ARMY), 0
    for _ in range(500):
        seat, before = random.choice(SEATS), game.battle.board
        try:
            event = game.send(random_command(random, game.battle), seat, lambda n: random.randint(1, 6))
        except (Refusal, BadInput):
            continue
        if not isinstance(event, e.Resolved) or event.request or event.breaches:
            continue
        after, actor = game.battle.board, event.standing.seat
        if after.outcome.empty_table:  # The rules ended it.
            continue
        theirs = any(
            not actor.runs(before.clock.moved_to(tick).side) for tick in range(before.tick, after.tick)
        )
        # Dice may bring the first night, and the rules end it.
        dusk = before.night != after.night and "night_fighting" not in after.pregame.settled
        if theirs or dusk or before.outcome != after.outcome:
            assert event.flags, event.action
            assert event.standing.contestable
            flagged += 1
    assert flagged
