"""The parts of a war, together."""

import gzip
import io

import pytest
from django.core.management import call_command

from campaigns.ledger.audit.export import audit
from campaigns.models.picture import Picture
from campaigns.services.accounts import erasure
from campaigns.services.campaigns import access, archives, chapters, imports, logs, looks, members, rulings
from campaigns.services.campaigns.chronicle import entries, posts, recaps
from fluffhammer import backups
from rules.campaign.attrition import is_fighting
from tests.compatibility.corpus import FROZEN
from tests.support.battles import client_of
from tests.support.pictures import upload
from tests.support.war import War, mustered


@pytest.fixture
def war(make_user):
    """In chapter 2. Ann took ground and an honour in a score-only game, and has written about it."""
    war = mustered(make_user)
    ann, _, cat, _ = war.players
    war.set_up()
    war.do("open_round")
    war.attack(ann)
    war.win_by_score(ann)
    war.win_by_log(cat)
    war.take_honour(ann, "Dead Eyes")
    war.do("open_round")
    seen, draft = access.get(ann, war.id), {"title": "A letter home", "text": "We are *still here*."}
    posts.write(seen, draft, [posts.Upload(upload(), "The ridge")])
    looks.set_badge(seen, war.seat(ann), upload("blue"))
    return war


def findings(war):
    return audit(b"".join(logs.export(war.organizer, war.id)).splitlines()).findings


def all_of(war):
    """Its state, its words, and whether its pictures are served."""
    seen, client = war.seen, client_of(war.organizer)
    story = [(one.title, one.text) for part in entries.page(seen).sections for one in part.entries]
    served = sorted(
        (one.kind, client.get(one.get_absolute_url()).status_code) for one in Picture.objects.all()
    )
    return seen.campaign, [(one.title, one.briefing) for one in chapters.of(seen)], story, served


def pages_open(war):
    seats, client = war.seen.campaign.players, client_of(war.organizer)
    places = ["", "games/", "players/", "chronicle/", "timeline/", "territories/", "teams/", "debriefs/"]
    places += [f"games/{number}/" for number in war.seen.campaign.games]
    places += [f"player/{seat}/{page}" for seat in seats for page in ("", "units/0/", "honours/")]
    return {place: client.get(f"/campaigns/{war.id}/{place}") for place in places}


def empty_the_server():
    call_command("flush", interactive=False, inhibit_post_migrate=True)


def test_a_war_is_the_same_after_a_rebuild_a_restore_and_a_move(transactional_db, war, make_user, tmp_path):
    war.win_by_log(war.players[0])
    before = all_of(war)
    assert before[3] == [("badge", 200), ("post", 200)]
    call_command("rebuild")
    assert all_of(war) == before

    backups.write(tmp_path / "war.backup")
    empty_the_server()
    backups.restore(tmp_path / "war.backup")
    assert (all_of(war), findings(war)) == (before, [])

    archive = b"".join(archives.export(war.organizer, war.id))
    empty_the_server()
    moved = war._replace(organizer=make_user("nina"))
    imports.take_in(moved.organizer, io.BytesIO(archive))
    campaign, *rest = all_of(moved)
    for part in ("teams", "chapters", "map", "territories", "games", "growth", "players"):
        assert getattr(campaign, part) == getattr(before[0], part), part
    assert (rest, moved.honours_of(war.players[0]), findings(moved)) == (list(before[1:]), ["Dead Eyes"], [])


def test_an_erased_player_leaves_their_deeds_but_no_name_post_or_picture(war, password):
    before = war.seen.campaign.territories
    erasure.delete_account(war.players[0], password, "")
    for place, page in pages_open(war).items():
        assert page.status_code == 200, place
        assert not any(words in page.text for words in (">ann<", "ann&#x27;s", "by ann", "letter home")), (
            place
        )
    assert (war.seen.campaign.territories, Picture.objects.count(), findings(war)) == (before, 0, [])


def test_a_void_takes_back_ground_supply_experience_and_the_honour(war):
    ann, seat = war.players[0], war.seats[0]
    game = war.seen.campaign.games_of(seat)[0]
    [stake] = game.stakes

    def spoils():
        campaign = war.seen.campaign
        career = client_of(ann).get(f"/campaigns/{war.id}/player/{seat}/").context["units"]
        held = campaign.territories[stake.territory].holder
        return held, campaign.supply_of(seat), career[0][0].record.experience, war.honours_of(ann)

    others = sum(land.supply for land in war.seen.campaign.territories.values() if land.holder == seat) - 10
    assert spoils() == (seat, others + 110, 6, ["Dead Eyes"])
    void = {"kind": "rule", "game": game.id, "verdict": "void", "no_result": True, "reason": "Wrong lists."}
    rulings.rule(war.organizer, war.id, void)
    assert spoils() == (stake.holder, others, 0, [])
    assert "Dead Eyes" not in recaps.of(war.seen, war.seen.game(game.id)).text
    assert "Dead Eyes" not in repr(war.win_by_log(ann)[1])
    assert findings(war) == []


def test_a_score_only_games_recap_names_its_chapters_mission(war):
    game = war.seen.campaign.games_of(war.seats[0])[0]
    assert " in Supply Drop" in recaps.of(war.seen, game).text


def test_a_campaign_stored_by_the_first_release_can_turn_every_part_on(alice, make_user):
    log = gzip.decompress((FROZEN / "1.0.0" / "campaign.jsonl.gz").read_bytes())
    seen = imports.take_in(alice, io.BytesIO(log))
    seats = tuple(seat for seat in seen.campaign.active if not is_fighting(seen.campaign, seat))[:2]
    players = tuple(map(make_user, ("ann", "ben")))
    war = War(seen.id, alice, players, seats)
    if seen.campaign.ended:
        war.do("end", ended=False)
    for team, (player, seat) in enumerate(zip(players, seats, strict=True), 1):
        members.claim_seat(player, members.offer_seat(alice, war.id, seat).live_claim)
        war.do("add_team", name=f"Team {team}")
        war.do("set_team", seat=seat, team=team)
    plan = chapters.ChapterChanges(title="Thaw", mission="supply-drop")
    chapters.plan(alice, war.id, {seen.campaign.round + 1: plan})
    war.do("generate_map", size=12, deal="teams")
    war.do("set_growth")
    war.do("open_round", pairings=[seats])
    land = war.attack(players[0])
    war.win_by_score(players[0])
    war.do("take_honour", players[0], seat=seats[0], unit=0)
    posts.write(access.get(players[0], war.id), {"title": "At last", "text": "A war."})
    war.do("challenge", seats=seats)
    war.begin(players[0])
    assert (war.seen.campaign.revision, war.seen.campaign.territories[land.id].holder) == (1, seats[0])
    assert {page.status_code for page in pages_open(war).values()} == {200}
    assert (len(war.honours_of(players[0])), findings(war)) == (1, [])
