"""A war of two teams through the API, with the campaign commands and the tables that 1.1.0 added."""

import io
from urllib.parse import urlsplit

from PIL import Image

from tests.compatibility.season import STARTERS
from tests.support.game import BOLTGUN, blade, gun, marines, walker
from tests.support.processes import wait_for

TAUGHT = {"name": "Steady Hands", "effects": [{"roll": "hit", "reroll": "ones", "when": {"within": 12}}]}
PROPOSED = {"name": "Dug In", "question": "Is it in a trench?", "effects": [{"stat": "av", "add": 1}]}
MISSION = {
    "name": "The Ford",
    "briefing": "Hold **the ford**.",
    "objectives": [{"name": "Ford", "points": 2}, {"name": "Casket", "relic": True}],
    "kill_points": 1,
    "grants": [{"rule": "Wading"}],
    "special_rules": [{"name": "Wading", "effects": [{"roll": "run", "add": -1}]}],
}
WHEN = "2100-03-28T18:00:00Z"
ANYWAY = {"override": "We agreed.", "ask": False}
_VETERANS = [
    *[marines(2, BOLTGUN, blade(), w=9, rules=["Fearless", "Steady Hands"])] * 14,
    *[walker(BOLTGUN, hp=9)] * 10,
]
"""So many that, once all are wiped out, enough of them fail to avoid a scar to take one of each."""
_RAIDERS = [marines(5, gun(s=6), w=60, rules=["Fearless"])]


def _picture(colour):
    Image.new("RGB", (40, 30), colour).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


class War:
    def __init__(self, organizer, players, chat):
        self.organizer, self.players, self.chat = organizer, players, chat
        ruleset = organizer("rulesets/", {"name": "Taught rules", "ruleset": {}})["id"]
        organizer("special-rules/", {"rule": TAUGHT, "ruleset": ruleset})
        self.ruleset = f"rulesets/{ruleset}/"
        self.slug = organizer("missions/", MISSION)["slug"]
        self.mission = f"missions/{self.slug}/"
        self.id = organizer("campaigns/", {"name": "The War for Marrow Reach", "ruleset": ruleset})["id"]
        self.route = f"campaigns/{self.id}/"
        self.seats, self.pictures, self.calendar = [], [], ""
        self.routes = [self.mission, self.ruleset]
        """Those whose answers must last. They hold no sentence of the server's, as its wording may change."""

    def act(self, kind, by=None, **fields):
        return (by or self.organizer).act(self.route, kind, **fields)

    def play(self):
        self._muster()
        self._map()
        self._first_round()
        self._grow()
        self._second_round()
        self._doubles()
        self._story()
        self._studies()
        self._chat()
        named = ["games/", "standings/", "standings/teams/", "territories/", "chapters/", "costs/", "posts/"]
        self.routes += [self.route + route for route in named]

    def _muster(self):
        invitation = self.organizer(f"{self.route}invite/")["token"]
        for player, units in zip(self.players, (_VETERANS, _RAIDERS, _RAIDERS, _RAIDERS), strict=True):
            seat = player("campaigns/join/", {"token": invitation})["your_seat"]
            named = [unit | {"name": f"Unit {n}", "points": 50} for n, unit in enumerate(units, 1)]
            army = player("armies/", {"name": "Host", "units": named})["id"]
            member = player(f"{self.route}members/{seat}/army/", {"army": army}, "PUT")
            self.act("approve", seat=seat, army=member["proposed_army"])
            self.seats.append(seat)
        for name in ("The Crown", "The Compact", "The Unaligned"):
            self.act("add_team", name=name)
        self.act("edit_team", team=2, colour="#336699")
        self.act("remove_team", team=3)
        for number, seat in enumerate(self.seats):
            self.act("set_team", seat=seat, team=1 + number % 2)
        self.act("adopt_costs", costs=[{"name": "Unit 1", "published": 50, "cost": 45}])
        self.act("edit_costs", costs=[{"name": "Unit 2", "published": 50, "cost": 55}])
        proposal = self.act("propose_rule", self.players[1], rule=PROPOSED)["seq"]
        self.act("answer_proposal", proposal=proposal, accept=True)
        self.act("set_growth", scars="pick", avoid_on=6, removal_cost=10)

    def _map(self):
        self.act("generate_map", size=8, seed=7, deal="teams", supply=10)
        self.act("remove_territory", territory=8)
        self.act("edit_territory", territory=1, name="Cinder Gate")
        self.act("set_gifts", territory=1, supply=20, rule="Stubborn")
        self.act("set_map", front_line=False, attacks=2)
        for number, mission in enumerate(("supply-drop", self.slug, "body-count", "the-black-box"), 1):
            chapter = {"title": f"Chapter {number}", "briefing": "At **dawn**.", "mission": mission}
            self.organizer(f"{self.route}chapters/{number}/", chapter, "PATCH")
        self.organizer(f"{self.route}chapters/4/", method="DELETE")

    def _first_round(self):
        """A game with no log, in which the veterans are wiped out."""
        red, blue, *_ = self.players
        self.act("open_round", pairings=[self.seats[:2]])
        red(f"{self.route}games/1/date/", {"at": WHEN}, "PUT")
        blue(f"{self.route}games/1/date/accept/", {"at": WHEN})
        land = next(one["id"] for one in red(f"{self.route}territories/") if one["holder"] == self.seats[1])
        for kind in ("stake", "unstake", "stake"):
            self.act(kind, red, game=1, territory=land)
        self.act("report", red, game=1, points=[5, 4])
        self.act("confirm", blue, game=1, report=blue(f"{self.route}games/1/")["report"])
        units = [{"unit": number, "wiped_out": True} for number in range(len(_VETERANS))]
        debrief = self.act("debrief", red, game=1, seat=self.seats[0], units=units, unit_of_the_match=0)
        self.act("agree_debrief", blue, game=1, debrief=debrief["seq"])

    def _grow(self):
        """Each honour, scar and item goes to a unit that it suits."""
        red, seat = self.players[0], self.seats[0]
        self.act("award", seat=seat, supply=5000, reason="For the quartermaster.")
        self.act("set_growth_entry", table="scar", rule="Slow and Purposeful")
        entries = red(f"{self.route}growth/")["entries"]
        for number in range(len(_VETERANS)):
            self.act("take_scar", red, seat=seat, unit=number)
        units = red(f"{self.route}members/{seat}/growth/")["units"]
        free = {table: list(range(len(units))) for table in ("honour", "item")}
        free["scar"] = [number for number, unit in enumerate(units) if unit["scars_to_pick"]]
        for entry in entries:
            table, wanted = entry["table"], "walker" if entry["suits"] == "vehicles" else "infantry"
            number = next(number for number in free[table] if _VETERANS[number]["type"] == wanted)
            free[table].remove(number)
            if table == "honour":
                self.act("award", seat=seat, unit=number, experience=20, reason="For valour.")
            kind = {"honour": "take_honour", "scar": "take_scar", "item": "buy_item"}[table]
            self.act(kind, red, seat=seat, unit=number, entry=entry["id"])
            if entry["name"] == "Slow and Purposeful":
                self.act("remove_scar", red, seat=seat, unit=number, entry=entry["id"])
                self.act("remove_growth_entry", entry=entry["id"])
        self.act("roll_scars", red, seat=seat)
        self.act("close_round")

    def _begin(self, game):
        first = {"first": self.seats[0]}
        battle = f"battles/{self.players[0](f'{self.route}games/{game}/battle/', first)['id']}/"
        self.routes.append(battle)
        return battle

    def _finish(self, game, battle):
        red, blue, *_ = self.players
        red.act(battle, "finish", points=[3, 2])
        self.act("confirm", blue, game=game, report=blue(f"{self.route}games/{game}/")["report"])
        red(f"{battle}audit/")  # These two are stored when they are first asked for.
        red(f"{self.route}games/{game}/recap/")

    def _second_round(self):
        """Each veteran shoots, runs, is shot at and strikes, with all that it has gained."""
        red, blue, *_ = self.players
        self.act("open_round", pairings=[self.seats[:2]])
        battle = self._begin(2)
        veterans = [f"a{number}" for number, _ in enumerate(_VETERANS, 1)]
        for unit in veterans:
            self._attack(red, battle, "shoot", attacker=unit, target="b1", range=12)
            self._attack(red, battle, "run", unit=unit)
            self._attack(blue, battle, "shoot", attacker="b1", target=unit, range=18)
        for unit in veterans:
            self._attack(red, battle, "charge", attacker=unit, target="b1", distance=2)
        self._attack(red, battle, "fight", unit="b1")
        self._finish(2, battle)
        self.act("close_round")

    def _attack(self, player, battle, kind, **fields):
        player.act(battle, kind, **fields, **ANYWAY)
        while player(battle)["pending"]:
            player.act(battle, "answer", entries=[{"auto": True}])

    def _doubles(self):
        red, blue, green, gold = self.players
        self.organizer(self.route, {"pairing": "free", "reason": "Challenges from now on."}, "PATCH")
        self.act("open_round", pairings=[])
        self.act("challenge", red, seats=self.seats[:2])
        self.act("accept", blue, game=3)
        self.act("set_allies", game=3, allies=[[self.seats[2]], [self.seats[3]]])
        battle = self._begin(3)
        self._attack(green, battle, "shoot", attacker=f"a{len(_VETERANS) + 1}", target="b2", range=12)
        self._attack(gold, battle, "shoot", attacker="b2", target="a1", range=12)
        self._finish(3, battle)

    def _story(self):
        red, member = self.players[0], f"{self.route}members/{self.seats[0]}/"
        red(f"{member}look/", {"colour": "#aa2200"}, "PATCH")
        red(f"{member}units/0/", {"nickname": "The Unbroken"}, "PATCH")
        post = red(f"{self.route}posts/", {"title": "The ford", "text": "We **held**.", "game": 2})["id"]
        photographs = f"{self.route}posts/{post}/photographs/"
        pictures = [
            red.upload(f"{member}badge/", "badge.png", _picture("red"), "PUT")["badge"],
            red.upload(f"{member}units/0/picture/", "unit.png", _picture("green"), "PUT")["picture"],
            red.upload(photographs, "ford.png", _picture("blue"))["photographs"][0]["picture"],
        ]
        self.pictures = [f"{self.route}pictures/{picture['id']}/" for picture in pictures]
        red(f"{self.route}chronicle/")
        self.routes += [f"{member}look/", f"{member}records/"]
        self.calendar = urlsplit(red(f"{self.route}calendar/", {})["url"]).path

    def _studies(self):
        for study in ({"kind": "changes", "army": STARTERS[0]}, {"kind": "costs", "campaign": self.id}):
            route = f"studies/{self.organizer('studies/', study)['id']}/"
            wait_for(lambda route=route: self.organizer(route)["finished_at"], "a study to end", 600)
            assert self.organizer(route)["status"] == "done"
            self.routes.append(route)

    def _chat(self):
        """It comes last, so that nothing is left for a later server to post."""
        self.organizer(f"{self.route}webhook/", {"url": self.chat.url, "service": "discord"}, "PUT")
        self.organizer(f"{self.route}webhook/test/", {})
        wait_for(lambda: self.chat.taken, "the test message")


def adopted_campaign(organizer, export):
    """Returns the route of an earlier release's campaign, which has taken up today's rules."""
    imported = organizer("campaigns/import/", export, headers={"Content-Type": "application/gzip"})
    route = f"campaigns/{imported['id']}/"
    organizer.act(route, "adopt_revision")
    organizer.act(route, "open_round")
    return route
