"""A six-week campaign played through the API. A browser test takes over some of its steps."""

from campaigns.services.battles import battles
from tests.support.battles import army_of

NAMES = ("Ada", "Ben", "Cho", "Dev", "Eve", "Fay", "Gus", "Hal")
TOP_THREE, LEAVER, ABSENT = NAMES[:3], "Gus", "Hal"
SHOT = {"kind": "shoot", "attacker": "a1", "range": 12, "casualties": 3}


def score(one, other):
    """The earlier name wins, but Cho beats Ada, which leaves the first three level."""
    winner = "Cho" if {one, other} == {"Ada", "Cho"} else min(one, other)
    points = {"Ada": 40, "Ben": 20}.get(winner, 8)
    return [points if name == winner else 3 for name in (one, other)]


class Weeks:
    def __init__(self, api, make_user):
        self.api, self.organizer = api, make_user("Olga", password=None)
        self.users = {name: make_user(name, password=None) for name in NAMES if name != ABSENT}
        self.armies = {name: army_of(self.users.get(name, self.organizer), name).pk for name in NAMES}
        self.evasion = {}

    @property
    def url(self):
        return f"/api/v1/campaigns/{self.id}/"

    @property
    def seats(self):
        return {member["name"]: member["seat"] for member in self.get("")["members"] if member["plays"]}

    def call(self, method, route, body=None, by=None):
        """The organizer calls, unless `by` names a player with an account."""
        url = route if route.startswith("/") else self.url + route
        answer = getattr(self.api(self.users.get(by, self.organizer)), method)(url, body)
        assert answer.status_code < 300, answer.text
        return answer.json()

    def get(self, route):
        return self.call("get", route)

    def do(self, kind, by=None, **fields):
        return self.call("post", "actions/", {"kind": kind, **fields}, by)

    def play(self):
        self.found()
        for name in NAMES:
            self.seat(name)
            self.enrol(name)
        self.do("add_territory", name="Cinder Gate")
        for week in range(1, 7):
            if week == 5:
                self.change_a_house_rule()
            self.open_round()
            if week == 4:
                self.drop(LEAVER)
            self.play_week(week)
        self.end()

    def play_week(self, week):
        """Half the tables log a battle. Hal's never does, and Ben's comes first every other week."""
        names = {seat: name for name, seat in self.seats.items()}
        owed = self.get(f"games/?round={week}&owed=1")
        tables = [(game["id"], *map(names.get, game["seats"])) for game in owed]
        tables.sort(key=lambda table: (ABSENT in table, ("Ben" in table) != week % 2))
        for position, (game, one, other) in enumerate(tables):
            if (week, position) == (1, 0):
                self.do("stake", one, game=game, territory=1)
                self.took_the_gate = self.seats[min(one, other)]
            if position < (1 if week == 6 else 2):
                battle = self.begin(game, "Ben" if "Ben" in (one, other) else one)
                attack = self.fight(week, battle, one, other)
                self.confirm(game, other)
                if (week, position) == (3, 0):
                    self.dispute(game, "Ben", attack)
                    assert sum(row["provisional"] for row in self.get("standings/")) == 2
                    self.rule(game)
            else:
                reporter = other if one == ABSENT else one
                self.report(game, reporter, score(one, other))
                assert self.get(f"games/{game}/")["status"] == "unconfirmed"
                self.confirm(game, one if reporter == other else other)
            assert self.get(f"games/{game}/")["status"] == "settled"

    def found(self):
        settings = {"name": "Winter Campaign", "time_zone": "Europe/London", "attrition": True}
        self.id = self.call("post", "/api/v1/campaigns/", settings)["id"]

    def seat(self, name):
        if name == ABSENT:
            self.call("post", "members/", {"name": name})
        else:
            self.call("post", "/api/v1/campaigns/join/", {"token": self.get("invite/")["token"]}, name)

    def enrol(self, name):
        seat = self.seats[name]
        member = self.call("put", f"members/{seat}/army/", {"army": self.armies[name]}, name)
        if name != ABSENT:
            self.approve(seat, member["proposed_army"])

    def approve(self, seat, army):
        self.do("approve", seat=seat, army=army)

    def open_round(self):
        self.do("open_round")

    def drop(self, name):
        self.do("drop", name, seat=self.seats[name])

    def change_a_house_rule(self):
        self.call("patch", "", {"ruleset": {"evasion": "off"}, "reason": "Evasion slows the game."})

    def begin(self, game, name):
        return self.call("post", f"games/{game}/battle/", by=name)["id"]

    def fight(self, week, battle, one, other):
        """One shot between the strongest squads, as casualties carry over. Gives its event."""
        url = f"/api/v1/battles/{battle}/"
        units = sorted(self.get(url)["units"], key=lambda unit: -unit["models_left"])
        attacker, target = (next(unit["id"] for unit in units if unit["side"] == side) for side in (0, 1))
        shot = self.call("post", f"{url}actions/", SHOT | {"attacker": attacker, "target": target}, one)
        self.call("post", f"{url}actions/", {"kind": "finish", "points": score(one, other)}, one)
        self.evasion[week] = battles.get(self.organizer, battle).battle.setup.ruleset.evasion
        return shot["event"]["seq"]

    def report(self, game, name, points):
        self.do("report", name, game=game, points=points)

    def confirm(self, game, name):
        self.do("confirm", name, game=game, report=self.get(f"games/{game}/")["report"])

    def dispute(self, game, name, attack):
        self.do("dispute", name, game=game, attack=attack, reason="Two of them were out of sight.")

    def rule(self, game):
        (dispute,) = self.get(f"games/{game}/")["disputes"]
        assert self.get(f"games/{game}/disputes/{dispute['id']}/")["attack"]["target_lost"] == 3
        ruling = {"verdict": "amend", "dispute": dispute["id"], "casualties": 1, "reason": "They were."}
        preview = self.call("post", f"games/{game}/rulings/preview/", ruling)
        assert self.call("post", f"games/{game}/rulings/", ruling) == preview

    def end(self):
        self.do("end")
