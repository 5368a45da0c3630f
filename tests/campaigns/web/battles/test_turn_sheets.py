"""Each sheet of the turn, posted as it is rendered."""

import re

import pytest

from campaigns.services.battles import battles
from rules.core.effects import Effect
from rules.core.ruleset import Ruleset
from tests.campaigns.web.battles.test_battle_pages import Player
from tests.support.sheets import (
    BIKES,
    CAPTAIN,
    CHIMERA,
    FLYER,
    GUARD,
    JUMPERS,
    RHINO,
    SQUADRON,
    STEALTH,
    TACTICAL,
    Form,
    starter_battle,
)


class Filler(Player):
    def sends(self, sheet, unit=None, entered=(), status=200, query="", **more):
        page = self.get(f"sheet/?_sheet={sheet}&unit={unit}&{query}")
        assert page.status_code == 200
        form = Form(page.text)
        for name, value in (dict(entered) | more).items():
            form.enter(name, value)
        response = self.posts(form.fields())
        assert response.status_code == status, response.text
        return response

    def skips(self, turns):
        self.sends("catch_up", turns=turns)

    def bar(self, unit):
        return re.search(rf'id="unit-{unit}".*?data-sheets="(.*?)"', self.get().text)[1].split()

    @property
    def progress(self):
        return battles.get(self.user, self.id).battle.progress

    def unit(self, unit):
        return self.progress.board.units[unit]

    def effects(self, unit):
        return {effect.name: effect.value for effect in self.unit(unit).effects}


@pytest.fixture
def both(alice):
    return Filler(alice, starter_battle(alice, alice))


def test_the_bar_offers_what_suits_a_unit_and_the_rest_waits_under_more(both):
    assert both.bar(TACTICAL) == ["move", "run", "deploy", "embark", "split", "cover", "adjust", "unit_menu"]
    assert "flat_out" in both.bar(RHINO)
    assert both.bar(GUARD) == ["deploy", "go_to_ground", "cover", "adjust", "card", "unit_menu"]
    both.sends("move", TACTICAL)
    assert not {"move", "deploy"} & set(both.bar(TACTICAL))
    assert "Move" in both.reads(f"sheet/?_sheet=unit_menu&unit={TACTICAL}")
    refusal = Form(both.sends("move", TACTICAL, status=422).text)
    refusal.enter("override", "A stratagem")
    assert both.posts(refusal.fields()).status_code == 200


@pytest.mark.parametrize(
    ("unit", "words"),
    [
        (JUMPERS, 'Jump pack, Shooting phase A jump pack move 12"'),
        (STEALTH, "Jet pack, Assault phase"),
        (BIKES, "no turning"),
        (RHINO, 'Combat speed Then one weapon fires at full BS, the rest snap fire 6"'),
        (FLYER, "Hover Hovering"),
    ],
)
def test_the_move_sheet_says_what_is_allowed(both, unit, words):
    assert words in both.reads(f"sheet/?_sheet=move&unit={unit}")


def test_every_unit_can_make_the_move_that_its_sheet_starts_with(both):
    for side in "ab":
        for unit in [key for key in both.progress.board.units if key[0] == side]:
            both.sends("move", unit)
            assert "moved" in both.effects(unit)
        both.skips(1)


def test_packs_hovering_turning_and_running_are_logged(both):
    both.sends("move", JUMPERS, _way=1)
    both.sends("move", FLYER, _way=1)
    assert "may not turn" in both.sends("move", BIKES, _way=1, turned=True, status=422).text
    both.sends("move", JUMPERS)
    assert both.effects(JUMPERS) == {"pack_move": 0, "moved": 12, "pack_shooting": 0}
    assert "hovering" in both.effects(FLYER)
    for sheet, unit in (("run", TACTICAL), ("flat_out", RHINO)):
        both.sends(sheet, unit)
        assert both.effects(unit)["ran"] >= 1


def test_units_deploy_arrive_ride_and_join(both):
    both.sends("deploy", BIKES)
    both.sends("deploy", TACTICAL, _place=f"{RHINO}.0")
    assert all(words in both.reads() for words in ("In reserve", "In Rhino", "Carrying Tactical Squad"))
    both.sends("disembark", TACTICAL)
    both.sends("join", CAPTAIN)
    assert (both.unit(TACTICAL).inside, both.unit(CAPTAIN).host) == (None, TACTICAL)
    both.skips(6)
    both.sends("leave", CAPTAIN)
    both.sends("embark", TACTICAL)
    both.sends("arrive", BIKES, distance=5)
    assert (both.unit(TACTICAL).inside, both.unit(CAPTAIN).host) == (f"{RHINO}.0", None)
    assert both.effects(BIKES) == {"arrived": 0, "moved": 5}


def test_units_duck_jink_and_take_tests(both):
    both.sends("jink", BIKES)
    both.sends("go_to_ground", STEALTH)
    assert ("jinking" in both.effects(BIKES), "gone_to_ground" in both.effects(STEALTH)) == (True, True)
    both.sends("test", GUARD, test="pinning", dice="typed")
    assert both.progress.pending.action.test == "pinning"


def test_points_night_and_standing_choices_are_set(both):
    both.sends("score", side=1, points=3)
    both.sends("score", side=1, points=-1)
    both.sends("night_fighting")
    both.sends("choices", entered={"choices.jink": "yes"}, side=1)
    now = both.progress
    assert (now.board.outcome.points, now.board.night) == ((0, 2), True)
    assert [choices.jink for choices in now.choices] == ["ask", "yes"]
    assert "Victory points: 0\N{EN DASH}2" in both.reads()


@pytest.mark.parametrize(
    ("sheet", "ending"), [("concede", ("finished", 1)), ("abandon", ("abandoned", None))]
)
def test_a_battle_is_conceded_or_abandoned(both, sheet, ending):
    both.sends(sheet)
    outcome = both.progress.board.outcome
    assert (outcome.status, outcome.winner) == ending


def test_catching_up_sends_only_the_losses_that_were_entered(alice, bob):
    red = Filler(alice, starter_battle(alice, bob))
    losses = {"losses.0.casualties": 2, "losses.9.results": "4", "losses.11.casualties": 0}
    red.sends("catch_up", entered=losses, turns=2)
    assert (red.unit(TACTICAL).models_left, red.progress.board.tick) == (8, 6)
    assert "immobilised" in red.effects(RHINO)


def test_an_adjustment_sets_effects_by_model_and_weapon_and_sends_only_what_changed(both):
    new = {"effects.0.name": "weapon_destroyed", "effects.0.model": 1, "effects.0.value": 1}
    both.sends("adjust", SQUADRON, new | {"effects.1.name": "drive_damaged", "effects.1.model": 0})
    damage = (
        Effect(name="weapon_destroyed", model=1, value=1),
        Effect(name="drive_damaged", model=0, until=5),
    )
    assert both.unit(SQUADRON).effects == damage
    assert "No. 1: Drive Damaged, to the end of turn 1 (" in both.reads()
    assert "with a damaged drive" in both.reads(f"sheet/?_sheet=move&unit={SQUADRON}")
    both.sends("adjust", SQUADRON, {"wounds.0": 1})
    assert battles.events(both.user, both.id, both.seq)[0].event.command.effects is None
    assert "Hull 1/3, 3/3" in both.reads()
    both.sends("adjust", SQUADRON, {"effects.0.name": False, "effects.1.name": False})
    assert both.unit(SQUADRON).effects == ()
    both.sends("adjust", TACTICAL, {"wounds.9": 0})
    both.sends("adjust", TACTICAL, models_left=8)
    assert both.unit(TACTICAL).wounds == (0, *[1] * 8, 0)


def test_an_adjustment_ends_a_combat(both):
    charge = {"attacker": TACTICAL, "target": GUARD, "distance": 2, "overwatch": False, "succeeded": True}
    battles.act(both.user, both.id, {"kind": "charge", **charge})
    assert "Fighting Infantry Squad" in both.reads()
    both.sends("adjust", TACTICAL, disengage=True)
    assert both.unit(GUARD).engaged == ()


def test_a_request_leaves_the_page_when_it_lapses(alice, bob):
    red = Filler(alice, starter_battle(alice, bob))
    blue = Filler(bob, red.id)
    red.sends("adjust", GUARD, models_left=5)
    assert ">Agree<" in blue.get().text
    blue.sends("adjust", GUARD, models_left=7)
    assert ">Agree<" not in blue.get().text


def test_a_shot_takes_a_vehicles_distance_and_damage_results(both):
    pair = f"attacker={RHINO}&target={CHIMERA}"
    both.sends("shoot", query=pair, distance=6, facing="rear", results="3")
    assert both.effects(RHINO)["moved"] == 6
    assert "drive_damaged" in both.effects(CHIMERA)


def test_the_chris_save_is_offered_only_under_a_ruleset_that_has_it(both, alice):
    pair = f"attacker={TACTICAL}&target={GUARD}"
    assert "Chris Save" not in both.reads(f"sheet/?_sheet=shoot&{pair}")
    house = Filler(alice, starter_battle(alice, alice, dice="typed", ruleset=Ruleset(chris_save=True)))
    house.sends("shoot", query=pair, chris_save=4, gone_to_ground="false")
    action = battles.events(alice, house.id)[-1].event.command
    assert (action.chris_save, action.gone_to_ground) == (4, False)
