"""A club that ran 1.0.0 upgrades in mid-season, and carries on."""

import gzip
import json
import re
import sqlite3
from contextlib import closing
from html import unescape
from http.cookiejar import CookieJar
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest

from rules.revisions import REVISION
from tests.compatibility.freeze import FROZEN
from tests.compatibility.season import PASSWORD, Player
from tests.compatibility.test_stored import record_of, unpacked
from tests.support.chat import mock_chat
from tests.support.processes import run_command, wait_for

RELEASE = FROZEN / "1.0.0"
RECORD = record_of(RELEASE)
CAMPAIGN, PAUSED = RECORD["campaign"]["route"], RECORD["paused"]["route"]
# An army study, which is now cut into other chunks than 1.0.0's, and a matrix, which is not.
RUNNING = ("b9z9xuzk44mypqxt", "cjm3i3xbftxwbyit")
HALF_DONE = {"status": "running", "handed_out": 1, "merged": 1, "tally": "{}", "finished_at": None}
KEPT_OFFLINE = (
    "kind=shoot&ask=false&attacker=a1&target=b1&range=12&dice=typed&_level=counts&entries.given=count"
    "&entries.0.step=hit&entries.0.weapon=Boltgun&entries.0.count=5"
    "&entries.1.step=wound&entries.1.weapon=Boltgun&entries.1.count=3&_key=kept-on-a-phone"
)
"""An attack as 1.0.0's page stores it while the Wi-Fi is down."""
EARLIER_RULES = "This battle began before the server was upgraded"


class Browser:
    """Someone who has logged in to the pages. Any answer but a success raises."""

    def __init__(self, server, name):
        self.server, self.cookies = server, CookieJar()
        self.opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(self.cookies))
        self.get("login/")
        self.post("login/", urlencode({"username": name, "password": PASSWORD}))

    def get(self, path):
        with self.opener.open(f"{self.server.url}/{path}", timeout=60) as answer:
            return answer.read().decode(errors="replace")

    def post(self, path, fields=""):
        token = next(cookie.value for cookie in self.cookies if "csrf" in cookie.name)
        body = f"{fields}&csrfmiddlewaretoken={token}".encode()
        self.opener.open(f"{self.server.url}/{path}", body, timeout=60).close()

    def follow_links(self, path, under):
        """Opens a page, and each that it links to under that address. Gives their addresses."""
        links = {unescape(link) for link in re.findall(rf'href="/({under}[^"#]*)', self.get(path))}
        for link in sorted(links):
            self.get(link)
        return links


def leave_database(server):
    """1.0.0's SQLite file, as it would be if the server had stopped during two studies."""
    server.data_dir.mkdir()
    path = server.data_dir / "fluffhammer.sqlite3"
    path.write_bytes(unpacked(RELEASE / "fluffhammer.sqlite3.gz"))
    columns = ", ".join(f"{column} = ?" for column in HALF_DONE)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(
            f"UPDATE campaigns_job SET {columns} WHERE id IN (?, ?)", [*HALF_DONE.values(), *RUNNING]
        )


def restore_backup(server, folder, **variables):
    """1.0.0's backup, likewise."""
    lines = [json.loads(line) for line in unpacked(RELEASE / "league.backup").splitlines()]
    columns = next(line for line in lines if isinstance(line, dict) and line.get("name") == "campaigns.job")[
        "columns"
    ]
    for row in lines:
        if isinstance(row, list) and row[0] in RUNNING:
            row[:] = (dict(zip(columns, row, strict=True)) | HALF_DONE).values()
    backup = folder / "old.backup"
    backup.write_bytes(gzip.compress("".join(f"{json.dumps(line)}\n" for line in lines).encode()))
    succeeds(run_command(server.data_dir, "restore", backup, **variables))


def succeeds(command):
    assert command.returncode == 0, command.stdout + command.stderr


def setup_of(player, battle):
    return player(f"{battle}events/?limit=1")[0]["event"]["setup"]


def the_running_studies_start_again(organizer):
    armies, matrix = (f"studies/{one}/" for one in RUNNING)
    again = f"studies/{organizer('studies/', organizer(matrix)['inputs'])['id']}/"
    wait_for(lambda: all(organizer(job)["finished_at"] for job in (armies, matrix, again)), "the studies")
    assert {organizer(job)["status"] for job in (armies, matrix, again)} == {"done"}
    assert organizer(armies)["result"]["trials"] == 200
    assert organizer(matrix)["result"] == organizer(again)["result"]


def the_old_pages_open(warden, red):
    assert f"{CAMPAIGN}settings/" in warden.follow_links(f"{CAMPAIGN}more/", CAMPAIGN)
    assert len(warden.follow_links("lab/results/", r"lab/\w+/\w{16}/")) >= 8
    assert f"{PAUSED}ruleset/" in red.follow_links(PAUSED, PAUSED)
    assert EARLIER_RULES in red.get(f"{PAUSED}ruleset/")


def roll_the_rest(red):
    while red(PAUSED)["pending"]:
        red.act(PAUSED, "answer", entries=[{"auto": True}])


def the_paused_battle_takes_a_kept_entry_under_its_old_rules(red, phone):
    roll_the_rest(red)
    red.act(PAUSED, "catch_up", turns=2)
    seen = red(PAUSED)["seq"]
    for _ in range(2):
        phone.post(f"{PAUSED}act/", f"{KEPT_OFFLINE}&_seq={seen}")
    (logged,) = red(f"{PAUSED}events/?after={seen}")
    assert [entry["count"] for entry in logged["event"]["command"]["entries"]] == [5, 3]
    roll_the_rest(red)
    status, refusal = red.server.request(
        f"/api/v1/{PAUSED}actions/", {"kind": "warp_charge"}, token=red.token
    )
    assert (status, refusal["rule"]) == (422, "old_revision")
    red.act(PAUSED, "finish")
    checks = red(f"{PAUSED}audit/")["streams"][0]["checks"]
    assert {checks[name]["status"] for name in ("chain", "dice", "rules", "stored_state")} == {"passed"}


def the_campaign_becomes_a_war(organizer, red, seats, chat):
    organizer(f"{CAMPAIGN}webhook/", {"url": chat.url}, "PUT")
    for number, name in enumerate(("red", "blue"), 1):
        organizer.act(CAMPAIGN, "add_team", name=f"Team {name}")
        organizer.act(CAMPAIGN, "set_team", seat=seats[name], team=number)
    organizer(f"{CAMPAIGN}chapters/", {"chapters": [{"title": "Landfall", "mission": "supply-drop"}]})
    organizer.act(CAMPAIGN, "generate_map", size=12, seed=7, deal="teams")
    organizer.act(CAMPAIGN, "set_growth")
    organizer.act(CAMPAIGN, "debrief", game=2, seat=seats["gold"], units=[{"unit": 0, "kills": 2}])
    organizer.act(CAMPAIGN, "award", seat=seats["red"], unit=0, experience=10, reason="For the old days.")
    red.act(CAMPAIGN, "take_honour", seat=seats["red"], unit=0)
    red(f"{CAMPAIGN}posts/", {"title": "First blood", "text": "We held the gate.", "game": 1})
    unit = organizer(f"{CAMPAIGN}costs/")["units"][0]
    organizer.act(
        CAMPAIGN, "adopt_costs", costs=[{"name": unit["name"], "published": unit["published"], "cost": 5}]
    )
    proposal = red.act(
        CAMPAIGN, "propose_rule", rule={"name": "Old Hands", "effects": [{"grant": "Stubborn"}]}
    )
    organizer.act(CAMPAIGN, "answer_proposal", proposal=proposal["seq"], accept=True)
    assert "We held the gate." in [entry["text"] for entry in red(f"{CAMPAIGN}chronicle/")]


def its_next_battle_uses_the_new_rules(organizer, red, phone, seats, chat):
    organizer.act(CAMPAIGN, "report", game=5, points=[1, 1])
    opened = organizer.act(CAMPAIGN, "open_round", pairings=[[seats["red"], seats["blue"]]])
    game = next(game["id"] for game in opened["games"] if seats["red"] in game["seats"])
    battle = f"battles/{red(f'{CAMPAIGN}games/{game}/battle/', {})['id']}/"
    setup = setup_of(red, battle)
    assert (setup["engine"], setup["mission"]["slug"]) == (REVISION, "supply-drop")
    taught = [rule["name"] for rule in setup["ruleset"]["special_rules"]]
    assert "Old Hands" in taught
    assert any(name.endswith("(honour)") for name in taught)
    assert EARLIER_RULES not in phone.get(f"{battle}ruleset/")
    red.act(battle, "shoot", attacker="a3", target="b3", range=12, ask=False)
    red.act(battle, "finish", points=[3, 1])
    wait_for(lambda: any("Round 3 began" in text for text in chat.texts), "the round in the club's chat")
    assert not any("Round 2 began" in text for text in chat.texts)


def the_organizer_is_shown_the_newer_rules(organizer, warden):
    assert organizer(CAMPAIGN)["revision"] == 1
    assert f"/{CAMPAIGN}settings/#newer-rules" in warden.get(f"{CAMPAIGN}more/")
    assert 'id="newer-rules"' in warden.get(f"{CAMPAIGN}settings/")
    warden.post(f"{CAMPAIGN}revision/")
    assert organizer(CAMPAIGN)["revision"] == REVISION
    assert "#newer-rules" not in warden.get(f"{CAMPAIGN}more/")


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_a_club_upgrades_in_mid_season_and_takes_up_what_is_new(
    database, server, tmp_path, request, api, alice
):
    """One test, so that the server starts once."""
    variables = {"DATABASE_URL": request.getfixturevalue("postgres").url} if database == "postgres" else {}
    if variables:
        restore_backup(server, tmp_path, **variables)
    else:
        leave_database(server)
    with mock_chat() as chat:
        server.start(FLUFFHAMMER_WEBHOOK_HOSTS=chat.host, **variables)
        organizer, red = (Player(server, RECORD[one]["token"]) for one in ("campaign", "paused"))
        warden, phone = Browser(server, "warden"), Browser(server, "red")
        seats = {member["name"]: member["seat"] for member in organizer(CAMPAIGN)["members"]}
        the_paused_battle_takes_a_kept_entry_under_its_old_rules(red, phone)
        the_campaign_becomes_a_war(organizer, red, seats, chat)
        its_next_battle_uses_the_new_rules(organizer, red, phone, seats, chat)
        the_running_studies_start_again(organizer)
        the_old_pages_open(warden, phone)
        the_organizer_is_shown_the_newer_rules(organizer, warden)

        standings = organizer(f"{CAMPAIGN}standings/")
        succeeds(server.run("manage", "rebuild"))
        assert organizer(f"{CAMPAIGN}standings/") == standings
        succeeds(server.run("verify", "-", stdin=organizer(f"{CAMPAIGN}log/").decode()))
        archive = organizer(f"{CAMPAIGN}archive/")
        server.stop()
    assert "Traceback" not in server.output
    assert (
        api(alice).generic("POST", "/api/v1/campaigns/import/", archive, "application/zip").status_code == 201
    )
    assert api(alice).get(f"/api/v1/{CAMPAIGN}standings/").json() == standings


def test_the_backup_made_before_migrating_is_one_that_the_old_release_can_restore(server):
    server.data_dir.mkdir()
    (server.data_dir / "fluffhammer.sqlite3").write_bytes(unpacked(RELEASE / "fluffhammer.sqlite3.gz"))
    succeeds(server.run("resetlink", "red"))
    (made,) = (server.data_dir / "backups").iterdir()
    (heading, *tables), (old_heading, *old_tables) = (
        [json.loads(line) for line in unpacked(path).splitlines()]
        for path in (made, RELEASE / "league.backup")
    )
    assert heading.keys() == old_heading.keys()
    assert (heading["format"], heading["migrations"]) == (old_heading["format"], old_heading["migrations"])
    assert tables == old_tables
