"""Each sheet of the assault, posted as the browser would post it."""

from html.parser import HTMLParser
from urllib.parse import urlencode

import pytest

from campaigns.services.armies import armies
from campaigns.services.battles import battles
from campaigns.web.battles.assault import likeliest
from campaigns.web.battles.page import BattlePage
from rules.reading import read_army
from tests.campaigns.web.battles.test_battle_pages import Player
from tests.support.game import BOLTGUN, MELTAGUN, blade, model, unit, vehicle, walker


def warband(user, name):
    """A squad with a sergeant, jump units with no guns, a tank, a walker and a squadron."""
    sergeant = model(f"{name} Sergeant", 1, BOLTGUN, blade(), blade("Fist", 8, 5), w=2) | {
        "rules": ["Character"]
    }
    units = [
        unit(model("Marine", 4, BOLTGUN, MELTAGUN), sergeant, name=f"{name} Squad"),
        unit(model("Raptor", 5, blade()), type="jump_infantry", rules=["Hit & Run"], name=f"{name} Raptors"),
        vehicle(name=f"{name} Tank", rules=["Tank"], front=14),
        walker() | {"name": f"{name} Walker"},
        vehicle(name=f"{name} Buggies", count=2, front=10, side=10),
    ]
    return armies.create(user, read_army({"name": name, "units": units}))


def skirmish(user, dice="typed"):
    return battles.start(user, [warband(user, "Red").pk, warband(user, "Blue").pk], dice).id


class Form(HTMLParser):
    """What a form would send, as (name, value) pairs, once the controls in `wanted` are set."""

    def __init__(self, html, wanted):
        super().__init__()
        self.wanted, self.sent, self.used, self.menu = wanted, [], set(), None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        name, kind = given.get("name"), given.get("type")
        value = given.get("value", "on") or ""
        if tag == "select":
            self.menu = [name, None]
            self.sent.append(self.menu)
        elif tag == "option":
            if self.wants(self.menu[0], value) or self.menu[1] is None or self.stays(self.menu[0], given):
                self.menu[1] = value
        elif name and kind in ("checkbox", "radio"):
            if self.wants(name, value) or self.stays(name, given):
                self.sent.append([name, value])
        elif name and tag in ("input", "button"):
            typed = self.wanted.get(name) if kind != "hidden" and name not in self.used else None
            self.used |= {name} if typed else set()
            self.sent.append([name, typed or given.get("value") or ""])

    def wants(self, name, value):
        found = value in self.wanted.get(name, "?").split("|")
        self.used |= {name} if found else set()
        return found

    def stays(self, name, given):
        return name not in self.wanted and bool({"checked", "selected"} & given.keys())


class Table(Player):
    def fill(self, address, *rounds):
        """Each round of changes is followed by a redraw, as on the page."""
        page, wanted = self.get(f"sheet/?{address}"), {}
        for changes in rounds:
            wanted |= changes
            form = Form(page.text, wanted)
            assert form.used >= changes.keys()
            sent = [tuple(pair) for pair in form.sent if not (pair[0] == "attacker" and "." in pair[1])]
            self.address = f"sheet/?{address}&{urlencode(sent)}"
            page = self.get(self.address)
        assert page.status_code == 200
        return Form(page.text, wanted).sent

    def send(self, address, *rounds):
        fields = {}
        for name, value in self.fill(address, *rounds):
            fields.setdefault(name, []).append(value)
        response = self.posts(fields)
        assert response.status_code == 200, response.text
        return battles.events(self.user, self.id, self.seq)[-1].event.command

    def charge(self, attacker, target):
        fields = {"attacker": attacker, "target": target, "distance": 3, "overwatch": "false"}
        assert self.posts(fields, kind="charge", succeeded="true").status_code == 200

    def answer(self, **entry):
        response = self.posts({f"entries.0.{name}": value for name, value in entry.items()}, kind="answer")
        assert response.status_code == 200, response.text


@pytest.fixture
def table(alice):
    return Table(alice, skirmish(alice))


def test_a_charge_shows_its_chances_and_sends_every_choice(table):
    address = "_sheet=charge&attacker=a2&target=b1"
    assert '7" 58%' in table.reads(f"sheet/?{address}")
    choices = {"distance": "7", "difficult_terrain": "on", "pack": "on", "unseen": "on", "also": "b3"}
    sent = table.send(address, choices | {"overwatch": "false"})
    assert (sent.distance, sent.pack, sent.unseen, sent.also, sent.overwatch) == (
        7,
        True,
        True,
        ("b3",),
        False,
    )
    table.answer(faces="3 4")
    table.answer(faces="4 5")
    assert "Red Raptors reached Blue Squad. Red Raptors reached Blue Tank." in table.reads("log/")


def test_difficult_terrain_and_a_pack_change_the_chance(table):
    table.fill("_sheet=charge&attacker=a2&target=b1", {"difficult_terrain": "on", "pack": "on"})
    assert '7" 48%' in table.reads(table.address)


def test_a_fight_lists_the_blows_and_sends_orders_and_a_duel(table):
    table.charge("a1", "b1")
    assert "I 4 Close combat 8 attacks, 4+, 4+" in table.reads("sheet/?_sheet=fight&unit=b1")
    orders = {"orders.0.weapons": "Fist", "orders.1.fighters": "2", "orders.1.order": "b1.4"}
    sent = table.send(
        "_sheet=melee&attacker=a1&target=b1", orders | {"challenger": "a1.4"}, {"rival": "b1.4"}
    )
    red, blue = sent.orders
    assert (red.weapons, blue.fighters, blue.order) == (("Fist",), 2, ("b1.4",))
    assert (sent.challenger, sent.rival, sent.losses) == ("a1.4", "b1.4", None)


def test_a_sweep_takes_in_friends(table):
    table.charge("a1", "b1")
    table.charge("a4", "b1")
    (sweep,) = table.send("_sheet=fight&unit=a4", {"sweeps.0.contact": "b1.0 b1.1|a1.0"}).sweeps
    assert (sweep.model, sweep.sweeps, sweep.contact) == ("a4.0", 1, ("b1.0", "b1.1", "a1.0"))


def test_casualties_alone_lead_to_morale_and_pursuit(table):
    table.charge("a1", "b1")
    table.send("_sheet=fight&unit=a1", {"_losses": "on"}, {"losses.1.casualties": "2"})
    assert "Passed" in table.reads("live/")
    table.answer(count=0)
    table.answer(faces="1")
    table.answer(faces="6")
    assert (
        "Red Squad fought a round of combat against Blue Squad. Blue Squad lost 2 models. "
        "The combat went against Blue Squad, by 2. Red Squad caught and destroyed Blue Squad."
    ) in table.reads("log/")


def test_hit_and_run_is_offered_in_a_combat_only(table):
    assert table.get("sheet/?_sheet=hit_and_run&unit=a2").status_code == 404
    table.charge("a2", "b1")
    table.send("_sheet=fight&unit=a2", {"_losses": "on"})
    table.send("_sheet=hit_and_run&unit=a2")
    table.answer(faces="4")
    table.answer(faces="1 2 3")
    assert 'Red Raptors left the combat, and moved 6".' in table.reads("log/")


def test_a_strike_shows_odds_and_takes_damage_results(table):
    address = "_sheet=strike&attacker=a1&target=b3"
    assert "hull points on average" in table.reads(f"sheet/?{address}")
    sent = table.send(address, {"weapons.1.name": "Fist", "results": "3"})
    assert (sent.charged, sent.weapons[0].name, set(sent.results)) == (True, "Fist", {3})
    assert "Damage to Blue Tank: Drive Damaged." in table.reads("log/")


def test_a_rams_path_is_put_in_order_of_distance(table):
    address = "_sheet=ram&attacker=a3&target=b1"
    assert "Strength 10" in table.reads(f"sheet/?{address}")
    fields = table.fill(address, {"_path": "a1|b1"}, {"path.1.distance": "2", "path.1.response": "neither"})
    assert [value for name, value in fields if name.endswith(".unit")] == ["b1", "a1"]
    choices = {"path.0.response": "death_or_glory", "path.0.weapon": "Meltagun", "path.0.models": "b1.0 b1.1"}
    (step,) = table.send(address, choices).path
    assert (step.response, step.weapon, step.models) == ("death_or_glory", "Meltagun", ("b1.0", "b1.1"))


def test_any_vehicle_of_a_squadron_may_ram(table):
    sent = table.send(
        "_sheet=ram_ahead&unit=a5", {"_rammer": "a5.1", "_path": "b3"}, {"path.0.facing": "rear"}
    )
    assert (sent.attacker, sent.path[0].facing) == ("a5.1", "rear")


def test_the_order_of_casualties_is_asked_in_a_way_that_keeps_it(table):
    table.posts({"kind": "choices", "side": 1, "choices.order": "ask"})
    table.posts({"kind": "shoot", "attacker": "a1", "target": "b1", "range": 24, "ask": "true"})
    assert "Blue Sergeant, Boltgun As listed Model by model" in table.reads("live/")


@pytest.mark.parametrize(
    "junk", ["distance=x", "orders.0.target=a3", "path.0.unit=zz&_path=zz", "challenger=9"]
)
def test_nonsense_in_a_sheet_is_never_a_crash(table, junk):
    table.charge("a1", "b1")
    for sheet in ("charge&attacker=a2", "melee&attacker=a1", "strike&attacker=a1", "ram&attacker=a3"):
        assert table.get(f"sheet/?_sheet={sheet}&target=b1&{junk}").status_code == 200


def test_the_likeliest_attack_follows_the_unit_and_the_phase(table):
    def wanted(attacker):
        page = BattlePage(table.user, battles.get(table.user, table.id))
        return likeliest(page, page.unit(attacker), page.unit("b1"))

    assert [wanted(key) for key in ("a1", "a2", "a3")] == ["shoot", "charge", "ram"]
    table.charge("a2", "b1")
    assert [wanted(key) for key in ("a1", "a2")] == ["charge", "melee"]


def test_an_explosion_asks_who_is_near_and_the_log_names_the_blast(table):
    table.send("_sheet=ram&attacker=a3&target=b3", {"path.0.distance": "12", "path.0.facing": "rear"})
    table.answer(faces="6")
    table.answer(faces="6")
    table.answer(faces="2")
    table.answer(pick="b5")
    assert "Which side of Blue Buggies faces the blast?" in table.reads("live/")
    table.answer(pick="rear")
    table.answer(faces="6")
    table.answer(faces="5")
    assert 'Which other units are within 5" of Blue Tank?' in table.reads("live/")
    table.answer(**{"pick.none": "on"})
    assert (
        "Red Tank rammed Blue Tank. Blue Tank was destroyed. Damage: Major Detonation. "
        "The blast of Blue Tank caught Blue Buggies. Blue Buggies lost 1 hull point."
    ) in table.reads("log/")


def test_a_model_in_the_path_is_asked_what_it_does(table):
    table.send("_sheet=ram&attacker=a3&target=b1")
    assert "is about to ram Marine. What does it do?" in table.reads("live/")
    table.answer(pick="dodge")
    table.answer(count=1)
    assert "1 model of Blue Squad dodged. No harm done." in table.reads("log/")
