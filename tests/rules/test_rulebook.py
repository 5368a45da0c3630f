from msgspec.structs import replace

from rules.battle.state import Battle
from rules.campaign.decide import open_campaign
from rules.campaign.evolve import evolve
from rules.campaign.terms import Terms
from rules.revisions import REVISION
from tests.support.game import Game, marines


def test_a_battle_is_played_by_the_revision_and_ruleset_that_it_pinned():
    battle = Game(marines(), marines(), evasion="off").battle
    assert (battle.rulebook.revision, battle.rulebook.ruleset.evasion) == (REVISION, "off")
    assert Battle(replace(battle.setup, engine=1), battle.progress).rulebook.revision == 1


def test_a_campaign_is_run_by_the_revision_that_it_pinned():
    assert evolve(None, open_campaign(Terms())).rulebook.revision == REVISION
    assert evolve(None, open_campaign(Terms(), revision=1)).rulebook.revision == 1
