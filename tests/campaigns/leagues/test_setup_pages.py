import pytest
from django.test import Client
from django.urls import reverse

from campaigns.services import armies, rulesets
from campaigns.services.leagues import access, founding, members
from campaigns.web.duties import duties_of
from rules.reading import read_ruleset
from rules.ruleset import STANDARD
from tests.support.battles import army_of, client_of
from tests.support.leagues import club

MARKUP = "<b>x</b>"


@pytest.fixture
def olga(make_user):
    return make_user("olga")


@pytest.fixture
def league(olga, alice, bob):
    return club(olga, alice, bob)


def url(name, *args):
    return reverse(f"campaign-{name}", args=args)


def submit(user, address, **typed):
    """Sends the page's form as it was shown, but for what is typed."""
    client = client_of(user)
    shown = {field.name: field.value() for field in client.get(address).context["form"]}
    return client.post(
        address, {k: v for k, v in (shown | typed).items() if v is not None and v is not False}
    )


def press(user, league, seat, do, **more):
    return client_of(user).post(url("seat", league.id, seat), {"do": do, **more})


def to_do(user, league):
    return [duty.text for duty in duties_of(access.get(user, league.id))]


def test_a_name_is_enough_to_start_a_campaign(olga):
    assert submit(olga, url("new"), name="Spring").status_code == 302
    seen = access.get(olga, access.of(olga).get().pk)
    assert seen.organizes
    assert seen.plays
    assert not seen.row.public
    assert seen.league.terms == type(seen.league.terms)()
    assert to_do(olga, seen) == ["Invite players", "Enrol your army"]


@pytest.mark.parametrize(
    "typed",
    [
        {"points_limit": "0"},
        {"win": "lots"},
        {"time_zone": "Mars"},
        {"tie_break_2": "head_to_head"},
        {"ruleset": "keeps"},
    ],
)
def test_a_fault_is_shown_on_its_field_and_the_rest_is_kept(olga, typed):
    answer = submit(olga, url("new"), name="Spring", **typed)
    assert answer.status_code == 400
    assert list(answer.context["form"].errors) == list(typed)
    assert 'value="Spring"' in answer.text
    assert not access.of(olga)


def test_house_rules_come_in_mid_season_and_outlast_other_changes(league, olga):
    saved = rulesets.create(olga, "Tough", read_ruleset({"hull_points": "every_hit"}))
    address = url("settings", league.id)
    submit(olga, address, ruleset=rulesets.menu(olga)[1][0], reason="Tanks die too fast")
    seq = league.seen.league.seq
    submit(olga, address, name="Renamed")
    assert (league.seen.row.name, league.seen.league.seq) == ("Renamed", seq)
    assert league.seen.league.terms.ruleset == saved.ruleset
    assert "Tough" in client_of(olga).get(url("rules", league.id)).text
    submit(olga, address, ruleset="")
    assert league.seen.league.terms.ruleset == STANDARD


def test_an_ended_campaign_keeps_its_terms_until_it_is_reopened(league, olga):
    client_of(olga).post(url("end", league.id))
    answer = submit(olga, url("settings", league.id), win=7)
    assert answer.status_code == 422
    assert 'value="7"' in answer.text
    client_of(olga).post(url("reopen", league.id))
    assert submit(olga, url("settings", league.id), win=7).status_code == 302


@pytest.mark.parametrize("public", [False, True])
def test_each_role_reads_and_changes_only_what_is_theirs(league, olga, alice, bob, make_user, public):
    founding.change(olga, league.id, {"public": public})
    clients = [*map(client_of, (olga, alice, bob, make_user("eve"))), Client()]
    seat, token, before = url("seat", league.id, league.seats[0]), league.seen.row.live_invite, league.seen
    for address in (seat, *(url(name, league.id) for name in ("players", "rules", "more"))):
        answers = [client.get(address) for client in clients]
        assert [a.status_code for a in answers] == [200] * 3 + ([200, 200] if public else [404, 302])
        assert not any(token in answer.text for answer in answers[1:])
    shut = [403, 403, 403 if public else 404, 302]
    assert [client.get(url("settings", league.id)).status_code for client in clients] == [200, *shut]
    for name in ("settings", "players", "end", "reopen", "invite-renew", "invite-revoke"):
        assert [c.post(url(name, league.id), {"name": "X"}).status_code for c in clients[1:]] == shut
    for do in ("enrol", "rename", "drop", "remove", "promote", "demote", "play", "offer", "approve"):
        assert [c.post(seat, {"do": do, "name": "X"}).status_code for c in clients[2:]] == shut[1:]
    for do in ("promote", "offer", "approve"):
        assert clients[1].post(seat, {"do": do, "list": 1}).status_code == 403
    assert (league.seen.league, league.seen.row.live_invite) == (before.league, token)
    assert ["Winter League" in c.get("/campaigns/").text for c in clients] == [True] * 3 + [public] * 2


def test_a_revoked_link_lets_nobody_in(league, olga, make_user):
    link, eve = url("join", league.seen.row.live_invite), make_user("eve")
    client_of(eve).post(link, {"as": "spectator"})
    assert access.get(eve, league.id).role == "spectator"
    client_of(olga).post(url("invite-revoke", league.id))
    assert client_of(eve).post(link, {"as": "player"}).status_code == 404


def test_a_filled_seat_is_handed_over_once(league, olga, make_user):
    address = url("players", league.id)
    assert "Name is taken" in client_of(olga).post(address, {"name": "ALICE"}).text
    client_of(olga).post(address, {"name": "Dora"})
    seat = list(league.seen.members)[-1]
    press(olga, league, seat, "enrol", army=army_of(olga, "Lent").pk)
    press(olga, league, seat, "offer")
    link, dora = url("claim", league.seen.member(seat).live_claim), make_user("dora")
    assert link in client_of(olga).get(url("seat", league.id, seat)).text
    assert link not in client_of(league.players[0]).get(url("seat", league.id, seat)).text
    client_of(dora).post(link)
    assert access.get(dora, league.id).me.army_name == "Lent"
    assert Client().get(link).status_code == 404


def test_a_new_list_is_private_until_approved_and_is_not_approved_unseen(league, olga, alice, bob):
    seat = league.seats[0]
    press(alice, league, seat, "enrol", army=army_of(alice, "Secret").pk)
    read = league.seen.league.players[seat].proposed.seq
    pages = [client_of(user).get(url("seat", league.id, seat)).text for user in (olga, bob)]
    assert ["Secret Alpha" in text for text in pages] == [True, False]
    assert to_do(olga, league) == ["Approve alice's army"]
    press(alice, league, seat, "enrol", army=army_of(alice, "Swapped").pk)
    answer = press(olga, league, seat, "approve", list=read, reason="Fine by me")
    assert answer.status_code == 422
    assert "Fine by me" in answer.text
    press(olga, league, seat, "reject", list=read + 1, reason="Too many tanks")
    assert league.seen.league.players[seat].proposed is None
    assert league.seen.member(seat).army_name == "Alice"
    assert "Too many tanks" in client_of(alice).get(url("seat", league.id, seat)).text


def test_an_organizer_drops_brings_back_promotes_and_removes(league, olga):
    first, second = league.seats
    press(olga, league, first, "drop")
    assert league.seen.league.active == [second]
    press(olga, league, first, "play")
    assert len(league.seen.league.active) == 2
    assert press(olga, league, league.seen.me.pk, "demote").status_code == 409
    press(olga, league, first, "promote")
    press(olga, league, second, "remove")
    assert league.seen.member(first).organizer
    assert league.seen.member(second).user is None


def test_the_header_says_what_each_person_does_next(league, olga, alice, bob):
    assert [to_do(user, league) for user in (olga, alice)] == [[], ["Play bob"]]
    league.do("report", alice, game=1, points=[3, 1])
    assert [to_do(user, league) for user in (alice, bob)] == [[], ["Confirm your result"]]
    league.confirm()
    assert to_do(olga, league) == ["Open round 2"]
    league.do("dispute", bob, game=1, reason="Wrong way round")
    assert to_do(olga, league) == ["Rule on a dispute"]
    assert "Rule on a dispute" in client_of(olga).get("/").text


def test_markup_stays_text(league, olga):
    founding.change(olga, league.id, {"name": MARKUP, "description": MARKUP})
    seat = members.fill_seat(olga, league.id, MARKUP).pk
    members.enrol(olga, league.id, army_of(olga, MARKUP).pk, seat)
    claim = members.offer_seat(olga, league.id, seat).live_claim
    pages = [url(name, league.id) for name in ("players", "rules", "more", "settings")]
    for address in ("/", "/campaigns/", url("seat", league.id, seat), url("claim", claim), *pages):
        text = client_of(olga).get(address).text
        assert MARKUP not in text
        assert "&lt;b&gt;x" in text


def test_a_newcomer_goes_from_the_link_to_an_approved_army(live_server, new_page, olga, password):
    host, guest = new_page(timezone_id="Pacific/Auckland"), new_page()
    host.goto(live_server.url + url("new"))
    host.get_by_label("Name").fill("olga")
    host.get_by_label("Password").fill(password)
    host.get_by_role("button", name="Log in").click()
    host.wait_for_url("**/campaigns/new/")
    host.get_by_label("Name").fill("Spring")
    host.get_by_role("button", name="Start the campaign").click()
    guest.goto(host.locator("#shared-link").input_value())
    guest.get_by_role("link", name="Create an account").click()
    for field, text in {"username": "newt", "password": password, "again": password}.items():
        guest.fill(f"[name={field}]", text)
    for button in ("Create my account", "Join as a player", "Enrol this army"):
        guest.get_by_role("button", name=button).click()
    guest.get_by_text("Your army is enrolled").wait_for()
    host.reload()
    host.get_by_role("link", name="Approve newt's army").click()
    host.get_by_role("button", name="Approve", exact=True).click()
    host.get_by_text("newt's army is approved").wait_for()
    assert access.of(olga).get().time_zone == "Pacific/Auckland"


def test_the_organizer_is_led_straight_to_a_dispute(league, olga, bob):
    league.fight()
    seq = league.do("dispute", bob, game=1, reason="Wrong score").seq
    assert duties_of(league.seen)[0] == ("Rule on a dispute", url("dispute", league.id, 1, seq))


def test_an_ended_campaign_asks_nobody_to_settle_an_unplayed_game(league, alice):
    assert "1 game to settle" in client_of(alice).get(league.seen.row.get_absolute_url()).text
    league.do("end")
    assert "to settle" not in client_of(alice).get(league.seen.row.get_absolute_url()).text


def test_the_approval_page_names_the_losses_that_a_new_list_writes_off(league, olga, bob):
    founding.change(olga, league.id, {"attrition": True})
    league.fight()
    league.confirm()
    mauled = league.seen.league.players[league.seats[1]].army.cards[0].key
    members.enrol(bob, league.id, armies.from_starter(bob, "marrow-reach-compact").pk)
    assert (
        f"This list leaves out {mauled}," in client_of(olga).get(url("seat", league.id, league.seats[1])).text
    )


def test_a_new_army_leads_back_to_the_campaign_that_waits_for_it(league, make_user):
    dana = make_user("dana")
    seat = members.join(dana, league.seen.row.live_invite).me.pk
    army, _ = (army_of(dana, name) for name in ("Green", "Grey"))
    back, client = f"{url('seat', league.id, seat)}?army={army.pk}", client_of(dana)
    for page in ("army", "army-review"):
        assert f'href="{back}">Enrol it in Winter League' in client.get(reverse(page, args=[army.pk])).text
    assert f'value="{army.pk}" selected' in client.get(back).text
    members.enrol(dana, league.id, army.pk)
    assert "Enrol it in" not in client.get(army.get_absolute_url()).text
