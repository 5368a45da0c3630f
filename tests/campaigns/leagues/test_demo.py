from campaigns.ledger.audit import audit
from campaigns.models import User
from campaigns.services import demo
from campaigns.services.leagues import access, disputes, games, logs


def test_the_demo_has_one_league_in_mid_season_whose_dispute_waits_for_the_first_login(db):
    demo.set_up()
    organizer, player = (User.objects.named(name).get() for name, _ in demo.set_up())
    seen = access.get(organizer, access.of(organizer).get().pk)
    league = seen.league
    assert seen.organizes
    assert (len(league.players), league.round, league.round_is_open) == (8, 4, True)
    assert sum(member.user_id is None for member in seen.members.values()) == 1
    assert {g.settled.result.how for g in league.games.values() if g.settled} == {"logged", "score_only"}
    (game,) = [game for game in league.games.values() if game.open_disputes]
    assert disputes.case(seen, game.id, game.open_disputes[0].seq).attack
    assert audit(b"".join(logs.export(organizer, seen.id)).splitlines()).sound
    assert games.begin(player, seen.id, league.games_of(access.get(player, seen.id).me.pk)[-1].id).started
