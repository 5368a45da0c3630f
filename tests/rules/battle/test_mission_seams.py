"""Where scoring, splitting, reserves, powers and allies meet."""

import pytest

from rules.battle.state import Seat
from rules.battle.table import Table
from rules.core.missions import Grant
from rules.errors import NotYours
from rules.reading import read_army
from tests.rules.battle.test_arriving import ARRIVES, HIT, MISHAP
from tests.rules.battle.test_psychic import psyker
from tests.rules.battle.test_scoring import awards, kill, playing
from tests.rules.battle.test_splitting import COURT, TACTICAL, halve
from tests.support import game as games
from tests.support.game import marines

HERO = marines(1, rules=["Independent Character"])
EVERYTHING = ["first_blood", "kill", "slay_the_warlord"]


def sources(game, side):
    return [source for whose, source, *_ in awards(game) if whose == side]


def test_with_the_checklist_skipped_the_first_shot_can_slay_the_likeliest_warlord():
    game = playing(second=[marines(), HERO])
    shot = kill(game, target="b2")
    assert (game.battle.board.pregame.warlords, sources(game, 0)) == (("b2.0",), EVERYTHING)
    game.do("undo", action=shot.standing.seq)
    assert game.battle.board.pregame.warlords == ()


def test_a_warlord_that_was_named_stays_when_the_other_is_assumed():
    game = playing([HERO, marines()], [marines(), HERO])
    game.do("warlord", unit="a2.3", trait="Fearless")
    game.next_turn()
    pregame = game.battle.board.pregame
    assert (pregame.warlords, pregame.traits) == (("a2.3", "b2.0"), ("Fearless", ""))


def test_a_warlord_lent_to_another_unit_is_slain_only_when_it_falls():
    game = playing([COURT, marines()])
    game.do("warlord", unit="a1.1")
    game.do("assign", unit="a1", leaders=[{"model": "a1.1", "host": "a2"}])
    game.do("adjust", unit="a1", models_left=0)
    assert "slay_the_warlord" not in sources(game, 1)
    game.do("adjust", unit="a1b", models_left=0)
    assert "slay_the_warlord" in sources(game, 1)


def test_a_mishap_scores_for_the_other_side():
    game = playing([marines(1, rules=["Deep Strike", "Character"]), marines()])
    game.do("deploy", unit="a1", arrival="deep_strike")
    game.next_turn(2)
    game.do("arrive", unit="a1", entries=MISHAP, rolls=[*ARRIVES, *HIT, 1])
    assert sources(game, 1) == EVERYTHING


def test_perils_score_for_the_other_side():
    game = playing([psyker(w=1), marines()])
    game.do("warp_charge", rolls=[6])
    game.do("cast", unit="a1", power="Guide", target="a2", spend=2, deny=0, rolls=[6, 6, 4])
    assert sources(game, 1) == EVERYTHING


def test_a_relic_stays_with_the_unit_that_a_part_leaves_and_follows_a_part_that_merges():
    game = playing([TACTICAL])
    game.do("objectives", held=[{"objective": 1, "unit": "a1"}])
    halve(game)
    assert [one.unit for one in game.battle.board.scoring.held] == ["a1"]
    game.do("objectives", held=[{"objective": 1, "unit": "a1b"}])
    game.do("merge", unit="a1b", others=["a1"])
    assert [one.unit for one in game.battle.board.scoring.held] == ["a1"]


def test_a_part_has_the_missions_grants_and_its_warlords_trait():
    game = playing([TACTICAL], grants=(Grant(rule="Stubborn"),))
    game.do("warlord", unit="a1.7", trait="Fearless")
    halve(game)
    table = Table(game.battle)
    for key, fearless in (("a1", []), ("a1b", [7])):
        living = table.unit(key).living
        assert all("Stubborn" in figure.rules for figure in living)
        assert [figure.index for figure in living if "Fearless" in figure.rules] == fearless


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("cast", {"unit": "a1", "power": "Guide"}),
        ("powers", {"unit": "a1", "powers": ["Guide"]}),
        ("deploy", {"unit": "a2", "reserve": True}),
        ("arrive", {"unit": "a2"}),
        ("reserves", {"units": ["a2"]}),
        ("split", {"unit": "a2", "models": ["a2.9"]}),
        ("merge", {"unit": "a3", "others": ["a2"]}),
        ("assign", {"unit": "a3", "leaders": [{"model": "a3.0", "host": "a2"}]}),
        ("warlord", {"unit": "a1"}),
    ],
)
def test_an_ally_may_not_act_for_anothers_unit(monkeypatch, kind, fields):
    allies, opening = ([read_army({"name": "Ally", "units": [COURT]})], []), games.open_battle
    monkeypatch.setattr(games, "open_battle", lambda *given, **more: opening(*given, allies=allies, **more))
    game = playing([psyker(), TACTICAL])
    with pytest.raises(NotYours, match="ally"):
        game.do(kind, by=Seat(id="ally", sides=(0,), others=((0, 0),)), **fields)
