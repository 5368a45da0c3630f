from campaigns.ledger.audit.export import audit
from campaigns.models import User
from campaigns.services.campaigns import access, disputes, games, logs
from campaigns.services.demo import demo


def test_the_demo_has_one_war_in_mid_season_whose_dispute_waits_for_the_first_login(db):
    demo.set_up()
    organizer, player = (User.objects.named(name).get() for name, _ in demo.set_up())
    seen = access.get(organizer, access.of(organizer).get().pk)
    campaign = seen.campaign
    assert seen.organizes
    assert (len(campaign.players), campaign.round, campaign.round_is_open) == (8, 3, True)
    assert (len(campaign.teams), len(campaign.chapters), campaign.map.front_line) == (2, 3, True)
    held = {gain.table for one in campaign.players.values() for gain in one.gains if gain.status == "held"}
    assert held == {"honour", "scar"}
    assert seen.row.posts.count() == 1
    assert sum(member.user_id is None for member in seen.members.values()) == 1
    assert {g.settled.result.how for g in campaign.games.values() if g.settled} == {"logged", "score_only"}
    (game,) = [game for game in campaign.games.values() if game.open_disputes]
    assert disputes.case(seen, game.id, game.open_disputes[0].seq).attack
    assert audit(b"".join(logs.export(organizer, seen.id)).splitlines()).sound
    assert games.begin(player, seen.id, campaign.games_of(access.get(player, seen.id).me.pk)[-1].id).started
