import csv
import io

import pytest
from django.db import transaction

from campaigns.models.event import Stream
from campaigns.services.campaigns import acts, members
from tests.support.battles import army_of
from tests.support.campaigns import club
from tests.support.manual import PAGES

ROLES = ("organizer", "player", "opponent", "outsider", "anonymous")
READS = (
    "",
    "games/",
    "games/1/",
    "games/1/debriefs/",
    "debriefs/owed/",
    "games/1/disputes/{dispute}/",
    "standings/",
    "standings/teams/",
    "standings/teams/export/csv/",
    "standings/export/csv/",
    "costs/",
    "territories/",
    "timeline/",
    "dice/",
    "receipts/",
    "members/{seat}/",
    "members/{seat}/army/",
    "members/{seat}/records/",
)
RULING = {"verdict": "amend", "dispute": "{dispute}", "casualties": 1, "reason": "<b>Cover</b>"}
# Method, route, body, and the answers to the organizer, the player whose seat it is, and her opponent.
GUARDED = (
    ("get", "pairings/", None, (200, 403, 403)),
    ("post", "costs/suggestions/", None, (202, 403, 403)),
    ("get", "invite/", None, (200, 403, 403)),
    ("post", "invite/", None, (201, 403, 403)),
    ("delete", "invite/", None, (204, 403, 403)),
    ("patch", "", {"name": "Spring"}, (200, 403, 403)),
    ("post", "actions/", {"kind": "add_territory", "name": "Gate"}, (201, 403, 403)),
    ("post", "actions/", {"kind": "drop", "seat": "{seat}"}, (201, 201, 403)),
    ("post", "members/", {"name": "Zed"}, (201, 403, 403)),
    ("patch", "members/{seat}/", {"name": "Al"}, (200, 200, 403)),
    ("patch", "members/{seat}/", {"organizer": True}, (200, 403, 403)),
    ("delete", "members/{seat}/", None, (204, 204, 403)),
    ("post", "members/{empty}/offer/", None, (201, 403, 403)),
    ("put", "members/{seat}/army/", {"army": "{army}"}, (200, 200, 403)),
    ("post", "games/1/battle/", None, (200, 200, 200)),
    ("post", "games/1/rulings/preview/", RULING, (200, 403, 403)),
    ("post", "games/1/rulings/", RULING, (201, 403, 403)),
)


class Campaign:
    """Alice has beaten Bob, who disputes her shot. One more seat has no account."""

    def __init__(self, api, make_user, public=False):
        self.users = {role: make_user(role, password=None) for role in ROLES[:4]} | {"anonymous": None}
        self.api, self.club = api, club(*list(self.users.values())[:3], public=public)
        self.club.fight()
        self.club.confirm()
        dispute = self.club.do("dispute", self.users["opponent"], game=1, attack=3, reason="<i>Cover</i>")
        empty = members.fill_seat(self.club.organizer, self.club.id, "=Hermit")
        self.ids = {"seat": self.club.seats[0], "empty": empty.pk, "dispute": dispute.seq}

    def call(self, role, method, route, body=None, **headers):
        user, ids = self.users[role], {f"{{{name}}}": value for name, value in self.ids.items()}
        if body and "{army}" in body.values():
            ids["{army}"] = army_of(user, "New").pk if user else "none"
        body = body and {key: ids.get(str(value), value) for key, value in body.items()}
        url = f"/api/v1/campaigns/{self.club.id}/{route.format(**self.ids)}"
        return getattr(self.api(user), method)(url, body, **headers)


@pytest.fixture
def campaign(api, make_user):
    return Campaign(api, make_user)


@pytest.mark.parametrize("public", [False, True])
def test_members_read_a_campaign_and_so_does_anyone_if_it_is_public(api, make_user, public):
    campaign = Campaign(api, make_user, public)
    offered = members.offer_seat(campaign.club.organizer, campaign.club.id, campaign.ids["empty"])
    secrets = (
        campaign.club.seen.row.live_invite,
        offered.live_claim,
        Stream.objects.get(pk=campaign.club.id).secret,
    )
    assert all(secrets)
    for route in READS:
        answers = [campaign.call(role, "get", route) for role in ROLES]
        assert [one.status_code for one in answers] == [
            200,
            200,
            200,
            *((200, 200) if public else (404, 401)),
        ]
        assert not [route for one in answers for secret in secrets if secret in one.text]


@pytest.mark.parametrize("public", [False, True])
def test_each_change_is_for_those_whom_it_concerns(api, make_user, public):
    campaign = Campaign(api, make_user, public)
    for role in ROLES:
        campaign.api(campaign.users[role])  # Tokens are issued here, so that no rollback takes them.
    for method, route, body, members_get in GUARDED:
        statuses = []
        for role in ROLES:
            with transaction.atomic():
                statuses.append(campaign.call(role, method, route, body).status_code)
                transaction.set_rollback(True)
        assert statuses == [*members_get, 403 if public else 404, 401], (method, route, body)


def test_the_list_holds_your_own_and_the_public_ones_need_no_login(api, alice, bob):
    for name, public in (("Open", True), ("Closed", False)):
        assert api(alice).post("/api/v1/campaigns/", {"name": name, "public": public}).status_code == 201

    def names(user, query=""):
        return [one["name"] for one in api(user).get(f"/api/v1/campaigns/{query}").json()]

    assert (names(alice), names(alice, "?offset=1"), names(bob)) == (["Closed", "Open"], ["Open"], [])
    assert names(None, "?public=1") == ["Open"]
    assert api().get("/api/v1/campaigns/").status_code == 401
    for route in ("", "join/", "claim/"):
        assert api().post(f"/api/v1/campaigns/{route}", {}).status_code == 401


def test_a_spectator_joins_and_later_claims_a_seat_whose_token_then_stops_working(campaign):
    outsider = campaign.api(campaign.users["outsider"])
    invite = campaign.call("organizer", "get", "invite/").json()["token"]
    joined = outsider.post("/api/v1/campaigns/join/", {"token": invite, "play": False})
    assert joined.json()["your_role"] == "spectator"
    offer = {"token": campaign.call("organizer", "post", "members/{empty}/offer/").json()["token"]}
    assert outsider.post("/api/v1/campaigns/claim/", offer).json()["your_seat"] == campaign.ids["empty"]
    assert outsider.post("/api/v1/campaigns/claim/", offer).status_code == 404
    campaign.call("organizer", "delete", "invite/")
    assert outsider.post("/api/v1/campaigns/join/", {"token": invite}).status_code == 404


def test_a_list_that_waits_for_approval_is_seen_only_by_its_player_and_organizers(campaign):
    proposed = campaign.call("player", "put", "members/{seat}/army/", {"army": "{army}"}).json()[
        "proposed_army"
    ]
    answers = [campaign.call(role, "get", "members/{seat}/army/?proposed=1") for role in ROLES]
    assert [one.status_code for one in answers] == [200, 200, 403, 404, 401]
    assert campaign.call("opponent", "get", "members/{seat}/army/").json()["name"] == "Player"
    campaign.call("organizer", "post", "actions/", {"kind": "approve", "seat": "{seat}", "army": proposed})
    assert campaign.call("opponent", "get", "members/{seat}/army/").json()["units"][0]["name"] == "New Alpha"


def test_only_its_player_and_organizers_are_told_why_a_list_was_rejected(campaign):
    def told():
        return [campaign.call(role, "get", "members/{seat}/").json()["rejection"] for role in ROLES[:3]]

    enrolled = campaign.call("player", "put", "members/{seat}/army/", {"army": "{army}"}).json()
    assert told() == [None] * 3
    verdict = {"army": enrolled["proposed_army"], "approved": False, "reason": "Too many tanks"}
    campaign.call("organizer", "post", "actions/", {"kind": "approve", "seat": "{seat}"} | verdict)
    assert told() == ["Too many tanks", "Too many tanks", None]


def test_a_round_opens_with_the_pairings_that_were_shown(api, alice, bob, make_user):
    url = f"/api/v1/campaigns/{club(alice, alice, bob, make_user('carol')).id}/"
    shown = api(alice).get(url + "pairings/").json()
    opened = api(alice).post(url + "actions/", {"kind": "open_round"}).json()
    assert [game["seats"] for game in opened["games"]] == shown
    assert sorted(map(len, shown)) == [1, 2]


def test_a_battle_names_its_campaign_and_game(campaign):
    battle = campaign.call("player", "post", "games/1/battle/").json()
    assert (battle["campaign"], battle["game"]) == (campaign.club.id, 1)


def test_an_action_sent_twice_with_one_key_happens_once(campaign):
    award = {"kind": "award", "seat": "{seat}", "points": 2, "reason": "Painted"}
    first, again, other = (
        campaign.call("organizer", "post", "actions/", body, HTTP_IDEMPOTENCY_KEY="k")
        for body in (award, award, award | {"points": 5})
    )
    assert (first.status_code, first.json()) == (again.status_code, again.json())
    assert other.status_code == 422
    assert campaign.call("player", "get", "standings/").json()[0]["awarded"] == 2


def test_standings_come_as_of_a_round_and_as_a_spreadsheet(campaign):
    assert [row["points"] for row in campaign.call("player", "get", "standings/?as_of=0").json()] == [0, 0, 0]
    sheet = campaign.call("player", "get", "standings/export/csv/").content.decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(sheet)))
    assert (rows[0]["Player"], rows[0]["Points"], rows[0]["Provisional"]) == ("player", "3", "yes")
    assert not any(row["Player"].startswith("=") for row in rows)


@pytest.mark.parametrize(
    ("method", "route", "body", "status", "field"),
    [
        ("get", "standings/?as_of=9", None, 400, "as_of"),
        ("get", "games/?round=x", None, 400, "round"),
        ("get", "standings/export/xlsx/", None, 404, None),
        ("get", "games/99/", None, 404, None),
        ("get", "games/1/disputes/1/", None, 404, None),
        ("get", "members/nobody/records/", None, 404, None),
        ("get", "members/{empty}/army/", None, 404, None),
        ("patch", "", {"time_zone": "Mars"}, 400, "time_zone"),
        ("post", "audit/", {"receipts": ["torn"]}, 400, "receipts"),
        ("post", "actions/", {"kind": "begin"}, 400, "kind"),
        ("post", "games/1/battle/", {"dice": "loaded"}, 400, "dice"),
        ("post", "games/1/rulings/", RULING | {"reason": None}, 400, "reason"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(campaign, method, route, body, status, field):
    before = campaign.club.seen.receipt
    answer = campaign.call("organizer", method, route, body)
    assert (answer.status_code, answer.json().get("field")) == (status, field)
    assert campaign.club.seen.receipt == before


def test_the_manual_names_every_kind_of_action():
    manual = "".join(page.read_text() for page in PAGES)
    assert [kind for kind in acts.DIRECT if f"`{kind}`" not in manual] == []
