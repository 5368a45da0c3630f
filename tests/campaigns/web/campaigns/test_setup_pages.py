import pytest
from django.test import Client
from django.urls import reverse

from campaigns.services.armies import armies
from campaigns.services.campaigns import access, founding, members
from campaigns.services.lab import rulesets
from campaigns.web.campaigns.duties import duties_of
from rules.core.ruleset import STANDARD
from rules.reading import read_ruleset
from tests.support.battles import army_of, client_of
from tests.support.campaigns import club

MARKUP = "<b>x</b>"


@pytest.fixture
def olga(make_user):
    return make_user("olga")


@pytest.fixture
def campaign(olga, alice, bob):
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


def press(user, campaign, seat, do, **more):
    return client_of(user).post(url("seat", campaign.id, seat), {"do": do, **more})


def to_do(user, campaign):
    return [duty.text for duty in duties_of(access.get(user, campaign.id))]


def test_a_name_is_enough_to_start_a_campaign(olga):
    assert submit(olga, url("new"), name="Spring").status_code == 302
    seen = access.get(olga, access.of(olga).get().pk)
    assert seen.organizes
    assert seen.plays
    assert not seen.row.public
    assert seen.campaign.terms == type(seen.campaign.terms)()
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


def test_house_rules_come_in_mid_season_and_outlast_other_changes(campaign, olga):
    saved = rulesets.create(olga, "Tough", read_ruleset({"hull_points": "every_hit"}))
    address = url("settings", campaign.id)
    submit(olga, address, ruleset=rulesets.menu(olga)[1][0], reason="Tanks die too fast")
    seq = campaign.seen.campaign.seq
    submit(olga, address, name="Renamed")
    assert (campaign.seen.row.name, campaign.seen.campaign.seq) == ("Renamed", seq)
    assert campaign.seen.campaign.terms.ruleset == saved.ruleset
    assert "Tough" in client_of(olga).get(url("rules", campaign.id)).text
    submit(olga, address, ruleset="")
    assert campaign.seen.campaign.terms.ruleset == STANDARD


def test_an_ended_campaign_keeps_its_terms_until_it_is_reopened(campaign, olga):
    client_of(olga).post(url("end", campaign.id))
    answer = submit(olga, url("settings", campaign.id), win=7)
    assert answer.status_code == 422
    assert 'value="7"' in answer.text
    client_of(olga).post(url("reopen", campaign.id))
    assert submit(olga, url("settings", campaign.id), win=7).status_code == 302


@pytest.mark.parametrize("public", [False, True])
def test_each_role_reads_and_changes_only_what_is_theirs(campaign, olga, alice, bob, make_user, public):
    founding.change(olga, campaign.id, {"public": public})
    clients = [*map(client_of, (olga, alice, bob, make_user("eve"))), Client()]
    seat, token, before = (
        url("seat", campaign.id, campaign.seats[0]),
        campaign.seen.row.live_invite,
        campaign.seen,
    )
    for address in (seat, *(url(name, campaign.id) for name in ("players", "rules", "more"))):
        answers = [client.get(address) for client in clients]
        assert [a.status_code for a in answers] == [200] * 3 + ([200, 200] if public else [404, 302])
        assert not any(token in answer.text for answer in answers[1:])
    shut = [403, 403, 403 if public else 404, 302]
    assert [client.get(url("settings", campaign.id)).status_code for client in clients] == [200, *shut]
    for name in ("settings", "players", "end", "reopen", "invite-renew", "invite-revoke"):
        assert [c.post(url(name, campaign.id), {"name": "X"}).status_code for c in clients[1:]] == shut
    for do in ("enrol", "rename", "drop", "remove", "promote", "demote", "play", "offer", "approve"):
        assert [c.post(seat, {"do": do, "name": "X"}).status_code for c in clients[2:]] == shut[1:]
    for do in ("promote", "offer", "approve"):
        assert clients[1].post(seat, {"do": do, "list": 1}).status_code == 403
    assert (campaign.seen.campaign, campaign.seen.row.live_invite) == (before.campaign, token)
    assert ["Winter Campaign" in c.get("/campaigns/").text for c in clients] == [True] * 3 + [public] * 2


def test_a_revoked_link_lets_nobody_in(campaign, olga, make_user):
    link, eve = url("join", campaign.seen.row.live_invite), make_user("eve")
    client_of(eve).post(link, {"as": "spectator"})
    assert access.get(eve, campaign.id).role == "spectator"
    client_of(olga).post(url("invite-revoke", campaign.id))
    assert client_of(eve).post(link, {"as": "player"}).status_code == 404


def test_a_filled_seat_is_handed_over_once(campaign, olga, make_user):
    address = url("players", campaign.id)
    assert "Name is taken" in client_of(olga).post(address, {"name": "ALICE"}).text
    client_of(olga).post(address, {"name": "Dora"})
    seat = list(campaign.seen.members)[-1]
    press(olga, campaign, seat, "enrol", army=army_of(olga, "Lent").pk)
    press(olga, campaign, seat, "offer")
    link, dora = url("claim", campaign.seen.member(seat).live_claim), make_user("dora")
    assert link in client_of(olga).get(url("seat", campaign.id, seat)).text
    assert link not in client_of(campaign.players[0]).get(url("seat", campaign.id, seat)).text
    client_of(dora).post(link)
    assert access.get(dora, campaign.id).me.army_name == "Lent"
    assert Client().get(link).status_code == 404


def test_a_new_list_is_private_until_approved_and_is_not_approved_unseen(campaign, olga, alice, bob):
    seat = campaign.seats[0]
    press(alice, campaign, seat, "enrol", army=army_of(alice, "Secret").pk)
    read = campaign.seen.campaign.players[seat].proposed.seq
    pages = [client_of(user).get(url("seat", campaign.id, seat)).text for user in (olga, bob)]
    assert ["Secret Alpha" in text for text in pages] == [True, False]
    assert to_do(olga, campaign) == ["Approve alice's army"]
    press(alice, campaign, seat, "enrol", army=army_of(alice, "Swapped").pk)
    answer = press(olga, campaign, seat, "approve", list=read, reason="Fine by me")
    assert answer.status_code == 422
    assert "Fine by me" in answer.text
    press(olga, campaign, seat, "reject", list=read + 1, reason="Too many tanks")
    assert campaign.seen.campaign.players[seat].proposed is None
    assert campaign.seen.member(seat).army_name == "Alice"
    assert "Too many tanks" in client_of(alice).get(url("seat", campaign.id, seat)).text


def test_an_organizer_drops_brings_back_promotes_and_removes(campaign, olga):
    first, second = campaign.seats
    press(olga, campaign, first, "drop")
    assert campaign.seen.campaign.active == [second]
    press(olga, campaign, first, "play")
    assert len(campaign.seen.campaign.active) == 2
    assert press(olga, campaign, campaign.seen.me.pk, "demote").status_code == 409
    press(olga, campaign, first, "promote")
    press(olga, campaign, second, "remove")
    assert campaign.seen.member(first).organizer
    assert campaign.seen.member(second).user is None


def test_the_header_says_what_each_person_does_next(campaign, olga, alice, bob):
    assert [to_do(user, campaign) for user in (olga, alice)] == [[], ["Play bob"]]
    campaign.do("report", alice, game=1, points=[3, 1])
    assert [to_do(user, campaign) for user in (alice, bob)] == [[], ["Confirm your result"]]
    campaign.confirm()
    assert to_do(olga, campaign) == ["Open round 2"]
    campaign.do("dispute", bob, game=1, reason="Wrong way round")
    assert to_do(olga, campaign) == ["Rule on a dispute"]
    assert "Rule on a dispute" in client_of(olga).get("/").text


def test_markup_stays_text(campaign, olga):
    founding.change(olga, campaign.id, {"name": MARKUP, "description": MARKUP})
    seat = members.fill_seat(olga, campaign.id, MARKUP).pk
    members.enrol(olga, campaign.id, army_of(olga, MARKUP).pk, seat)
    claim = members.offer_seat(olga, campaign.id, seat).live_claim
    pages = [url(name, campaign.id) for name in ("players", "rules", "more", "settings")]
    for address in ("/", "/campaigns/", url("seat", campaign.id, seat), url("claim", claim), *pages):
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


def test_the_organizer_is_led_straight_to_a_dispute(campaign, olga, bob):
    campaign.fight()
    seq = campaign.do("dispute", bob, game=1, reason="Wrong score").seq
    assert duties_of(campaign.seen)[0] == ("Rule on a dispute", url("dispute", campaign.id, 1, seq))


def test_an_ended_campaign_asks_nobody_to_settle_an_unplayed_game(campaign, alice):
    assert "1 game to settle" in client_of(alice).get(campaign.seen.row.get_absolute_url()).text
    campaign.do("end")
    assert "to settle" not in client_of(alice).get(campaign.seen.row.get_absolute_url()).text


def test_the_approval_page_names_the_losses_that_a_new_list_writes_off(campaign, olga, bob):
    founding.change(olga, campaign.id, {"attrition": True})
    campaign.fight()
    campaign.confirm()
    mauled = campaign.seen.campaign.players[campaign.seats[1]].army.cards[0].key
    members.enrol(bob, campaign.id, armies.from_starter(bob, "marrow-reach-compact").pk)
    assert (
        f"This list leaves out {mauled},"
        in client_of(olga).get(url("seat", campaign.id, campaign.seats[1])).text
    )


def test_a_new_army_leads_back_to_the_campaign_that_waits_for_it(campaign, make_user):
    dana = make_user("dana")
    seat = members.join(dana, campaign.seen.row.live_invite).me.pk
    army, _ = (army_of(dana, name) for name in ("Green", "Grey"))
    back, client = f"{url('seat', campaign.id, seat)}?army={army.pk}", client_of(dana)
    for page in ("army", "army-review"):
        assert f'href="{back}">Enrol it in Winter Campaign' in client.get(reverse(page, args=[army.pk])).text
    assert f'value="{army.pk}" selected' in client.get(back).text
    members.enrol(dana, campaign.id, army.pk)
    assert "Enrol it in" not in client.get(army.get_absolute_url()).text
