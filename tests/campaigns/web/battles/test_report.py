import csv
import io

import pytest

from campaigns.models import User
from campaigns.services.armies import armies
from campaigns.services.battles import battles, reports
from campaigns.services.demo import demo
from rules.reading import read_army
from tests.support.battles import battle_between, client_of
from tests.support.game import marines

NAME = "=1|<b>[x](y)"


@pytest.fixture
def fought(db):
    player = User.objects.create_user("reporter", None)
    lists = [
        {"name": name, "units": [marines(10) | {"name": name, "points": 200}]} for name in (NAME, "Blue")
    ]
    battle_id = battles.start(player, [armies.create(player, read_army(army)).pk for army in lists]).id
    shot = {"kind": "shoot", "attacker": "a1", "target": "b1", "range": 12, "casualties": 2}
    battles.act(player, battle_id, shot)
    return client_of(player), f"/battles/{battle_id}/report/"


def test_the_page_and_the_api_tell_the_same_battle(fought):
    client, url = fought
    page = client.get(url)
    assert "irst blood" in page.text
    assert NAME not in page.text
    report = client.get(f"/api/v1{url}").json()
    assert [moment["strength"] for moment in report["strength"]] == [[200, 200], [200, 160]]
    assert [(unit["kills"], unit["losses"]) for unit in report["units"]] == [(2, 0), (0, 2)]


@pytest.mark.parametrize("prefix", ["", "/api/v1"])
def test_names_stay_text_in_both_downloads(fought, prefix):
    client, url = fought
    assert r"| =1\|\<b\>\[x\](y) |" in client.get(f"{prefix}{url}export/md/").text
    rows = csv.reader(io.StringIO(client.get(f"{prefix}{url}export/csv/").text))
    named = [cell for row in rows for cell in row if NAME in cell]
    assert named
    assert not any(cell.startswith("=") for cell in named)
    assert client.get(f"{prefix}{url}pdf/").status_code == 404


def test_a_corrected_attack_is_nobodys_luck(alice):
    battle_id = battle_between(alice, alice)

    def titles():
        return " ".join(point.title for point in reports.of(alice, battle_id).turning_points)

    shot = {"kind": "shoot", "attacker": "a1", "target": "b1", "range": 12, "casualties": 9}
    seq = battles.act(alice, battle_id, shot).seq
    assert "luckiest" in titles()
    battles.act(alice, battle_id, {"kind": "adjust", "unit": "b1", "models_left": 10, "corrects": seq})
    assert "luckiest" not in titles()


def test_an_outsider_gets_no_report(fought):
    outsider, url = client_of(User.objects.create_user("outsider", None)), fought[1]
    assert {outsider.get(path).status_code for path in (url, f"{url}export/csv/", f"/api/v1{url}")} == {404}


def test_the_demos_finished_battle_has_a_report_that_adds_up(db):
    player = User.objects.named(demo.set_up()[0][0]).get()
    (finished,) = [battle for battle in battles.of(player) if battle.row.status == "finished"]
    report = reports.of(player, finished.id)
    assert len(report.attacks) > 30
    assert report.turning_points
    assert 0 < report.sides[0].kills <= report.sides[1].losses
    assert battles.audit(player, finished.id).sound
