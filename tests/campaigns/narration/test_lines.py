import re
from contextlib import suppress
from random import Random
from typing import get_args

from msgspec.structs import replace

from campaigns.narration import Names, by_phase, narrate
from campaigns.narration.tense import in_the_past
from campaigns.rosters.starters import STARTERS
from campaigns.services.battles.battles import Logged
from rules.attack.working import Happening, Step
from rules.battle.commands import KINDS
from rules.battle.events import Decided
from rules.errors import BadInput, Refusal
from rules.reading import army_data
from tests.support.game import BOTH, FIRST, LASCANNON, SECOND, Game, guardsmen, marines, vehicle
from tests.support.random_play import TAUGHT, random_command
from tests.support.random_scoring import SHORT_MISSION


def names_in(game):
    return Names(game.battle.setup, ("Red", "Blue"), {"first": "Ann", "second": "Ben", "both": "Cy"})


def told(game):
    logged = [Logged(replace(event, seq=seq)) for seq, event in enumerate(game.events, 1)]
    return narrate(logged, names_in(game))


def test_a_volley_is_told_with_its_tally_and_its_dice():
    game = Game(marines(2), marines(5))
    game.shoot(hits=[6, 2], wounds=[5], saves=[1])
    line = told(game)[-1]
    assert line.text == 'Marine #1 fired at Marine #2 within 18".'
    assert line.outcome == "Marine #2 lost 1 model, leaving 4."
    assert line.tallies == ["Boltgun: 2 shots, 1 hit, 1 wound, 1 unsaved"]
    assert (line.rolls[0].faces, line.rolls[0].result) == (((6, "pass"), (2, "fail")), "1 of 2")
    assert line.detail == ["Server dice"]


def test_casualties_alone_still_tell_the_weapons_and_the_cover():
    game = Game(marines(5), guardsmen(3))
    game.shoot(casualties=3, protective_cover=2)
    line = told(game)[-1]
    assert (line.outcome, line.detail, line.rolls) == (
        "The last of Guardsman was slain.",
        ["Casualties only"],
        [],
    )
    assert line.circumstances == ["Weapons: Boltgun", "Cover: protective 2"]


def test_a_vehicles_damage_is_named():
    game = Game(marines(1, LASCANNON), vehicle())
    game.shoot(results=[4])
    assert told(game)[-1].outcome.startswith("Rhino lost 1 hull point. Damage: Drive Destroyed.")


def test_an_undone_attack_keeps_its_dice_and_names_its_undoing():
    game = Game(marines(1), guardsmen())
    game.shoot(hits=[1], by=FIRST)
    game.do("undo", action=3, by=FIRST)
    game.do("consent", request=4, agree=True, by=SECOND)
    shot, asked, undone = told(game)[-3:]
    assert (shot.undone_by, shot.rolls[0].faces) == (5, ((1, "fail"),))
    assert asked.text == "Ann asked to undo event 3."
    assert undone.text == f"Ben agreed to undo event 3: {shot.text}"


def test_a_dropped_attack_keeps_the_dice_that_were_shown():
    game = Game(marines(1), guardsmen(), mode="typed")
    game.shoot()
    game.answer(faces=[5])
    game.do("cancel", action=3)
    assert told(game)[-1].rolls[0].faces == ((5, "pass"),)


def test_what_happened_is_told_from_the_facts_and_not_from_the_words():
    game = Game(marines(1), marines(1))
    shot = game.shoot(gone_to_ground=True, hits=[1])
    game.events[-1] = replace(shot, working=tuple(replace(step, text="Flees") for step in shot.working))
    assert told(game)[-1].outcome == "No harm done. Marine #2 went to ground."


def test_lines_fall_under_their_turn_and_phase():
    game = Game(marines(1), guardsmen())
    game.shoot(hits=[1])
    game.next_turn()
    game.do("move", unit="b1", distance=3)
    assert [(part.title, len(part.lines)) for part in by_phase(told(game), names_in(game))] == [
        ("Turn 1, Movement (Red)", 2),
        ("Turn 1, Shooting (Red)", 2),
        ("Turn 1, Movement (Blue)", 1),
    ]


def test_every_kind_of_command_is_told_in_words_and_never_by_an_id():
    kinds = set()
    for seed in range(60):
        # A rare kind may need a few more battles to come up.
        if seed >= 10 and kinds == set(KINDS):
            break
        random = Random(seed)
        terms = TAUGHT if seed % 2 else {"mission": SHORT_MISSION}
        game = Game(*(army_data(army)["units"] for army in STARTERS.values()), **terms)
        game.do("deploy", unit="a3", reserve=True)
        game.do("join", unit="a2", host="a1")
        game.next_turn(2)
        game.do("leave", unit="a2")
        game.do("arrive", unit="a3", rolls=[seed % 6 + 1])
        commands = [None] * 250 + [{"kind": "finish" if seed % 2 else "abandon"}]
        for command in commands:
            with suppress(BadInput, Refusal):
                if command and (pending := game.battle.progress.pending):
                    game.do("cancel", action=pending.began)
                seat = BOTH if command else random.choice([BOTH, FIRST, SECOND])
                data = command or random_command(random, game.battle)
                game.send(data, seat, lambda number, random=random: random.randint(1, 6))
        kinds |= {event.command.kind for event in game.events if isinstance(event, Decided)}
        for line in told(game):
            assert line.text[0].isupper()
            assert not re.search(r"\b[ab]\d+\b|None|  ", f"{line.text} {line.outcome}".strip()), line
    assert kinds == set(KINDS)


def test_everything_that_can_happen_has_a_sentence():
    names = names_in(Game(*(army_data(army)["units"] for army in STARTERS.values())))
    for happened in get_args(Happening):
        step = Step(
            step="outcome", unit="a1", text="", happened=happened, about=("b1", "b2"), value=1, weapon="Rule"
        )
        assert in_the_past(step, names).endswith("."), happened
