"""A campaign that is played through the API. A step is who acts, where, and what they send."""

from tests.compatibility.season import Player

PLAYERS = ("red", "blue", "green", "gold", "grey")
GUEST = "guest"
"""A seat with no account."""
WHY = "As the table saw it."


def campaign(who, kind, **fields):
    return who, "campaign", {"kind": kind, **fields}


def battle(who, game, kind, **fields):
    """The first of these begins the game's battle, in which the first of the pairing has the first turn."""
    return who, game, {"kind": kind, **fields}


def volley(who, game):
    return battle(who, game, "shoot", attacker="a1", target="b1", range=12, casualties=4)


def ruling(game, **fields):
    return "warden", "ruling", {"game": game, "verdict": "amend", "reason": WHY, **fields}


def terms(**fields):
    return "warden", "terms", {"reason": WHY, **fields}


def new_round(*pairings):
    return campaign(
        "warden", "open_round", **({"pairings": [p.split() for p in pairings]} if pairings else {})
    )


CLOSE = campaign("warden", "close_round")

STEPS = (
    campaign("warden", "add_territory", name="Cinder Gate", holder="blue"),
    campaign("warden", "add_territory", name="Glass Flats"),
    new_round("red blue", "green gold", "grey guest"),
    # The loser of a finished battle forfeits it, and a ruling follows.
    campaign("blue", "stake", game=1, territory=1),
    volley("red", 1),
    battle("red", 1, "finish", points=[5, 2]),
    campaign("blue", "forfeit", game=1, seats=["blue"]),
    campaign("red", "dispute", game=1, reason="We played it."),
    ruling(1, dispute="latest", points=[5, 2]),
    # A score is confirmed before the battle is finished, and a ruling follows.
    volley("green", 2),
    campaign("green", "report", game=2, points=[3, 1]),
    campaign("gold", "confirm", game=2, report="latest"),
    battle("green", 2, "finish", points=[3, 1]),
    campaign("green", "dispute", game=2, attack=3, reason="Those losses are missing."),
    ruling(2, dispute="latest", casualties=3),
    ruling(2, points=[3, 2]),
    # Against a seat with no account, a ruling is reversed and a unit wiped out.
    volley("grey", 3),
    battle("grey", 3, "finish", points=[4, 0]),
    campaign("warden", "confirm", game=3, report="latest"),
    campaign("warden", "dispute", game=3, attack=3, reason="They were in cover."),
    ruling(3, dispute="latest", casualties=1),
    battle("warden", 3, "adjust", unit="b1", models_left=1, corrects=3),
    battle("warden", 3, "adjust", unit="b2", models_left=0),
    campaign("warden", "award", seat="gold", points=2, supply=100, reason="A painted army."),
    CLOSE,
    new_round("red green", "blue grey", "gold guest"),
    # One game is unconfirmed when the round closes, one abandoned, and one conceded and then ruled on.
    campaign("red", "stake", game=4, territory=2),
    volley("red", 4),
    battle("red", 4, "finish", points=[2, 2]),
    volley("blue", 5),
    battle("grey", 5, "abandon"),
    battle("gold", 6, "shoot", attacker="a1", target="b3", range=12, ask=False),
    battle("gold", 6, "finish", points=[2, 0], conceded_by=0),
    campaign("warden", "confirm", game=6, report="latest"),
    ruling(6, points=[3, 0]),
    CLOSE,
    campaign("green", "confirm", game=4, report="latest"),
    campaign("warden", "forfeit", game=5, seats=["blue", "grey"]),
    # A list is approved although the limit has since fallen below it.
    ("gold", "army", {}),
    terms(points_limit=100),
    campaign("warden", "approve", seat="gold", army="latest"),
    # Swiss pairs this round.
    new_round(),
    *(campaign("warden", "report", game=game, points=[game, 8]) for game in (7, 8, 9)),
    # A swap makes a rematch, and a free challenge takes a rival's army into a battle that outlasts the round.
    new_round("red gold", "green blue"),
    campaign("warden", "swap", seats=["gold", "blue"]),
    campaign("red", "report", game=10, points=[1, 0]),
    campaign("blue", "report", game=10, points=[1, 0]),
    terms(pairing="free"),
    campaign("gold", "withdraw", game=11),
    campaign("green", "challenge", seats=["green", "grey"]),
    volley("green", 12),
    CLOSE,
    battle("grey", 12, "finish", points=[1, 2]),
    campaign("green", "confirm", game=12, report="latest"),
    new_round(),
    campaign("warden", "end"),
)


class Club:
    def __init__(self, server):
        self.people = {name: Player.signed_up(server, name) for name in ("warden", *PLAYERS)}
        self.warden = warden = self.people["warden"]
        self.route = (
            f"campaigns/{warden('campaigns/', {'name': 'Winter Campaign', 'attrition': True})['id']}/"
        )
        self.seats, self.battles, self.latest = {}, {}, {}
        invitation = warden(f"{self.route}invite/")["token"]
        for name in PLAYERS:
            self.seats[name] = self.people[name]("campaigns/join/", {"token": invitation})["your_seat"]
            self.play(name, "army", {})
            self.play(*campaign("warden", "approve", seat=name, army="latest"))
        self.seats[GUEST] = warden(f"{self.route}members/", {"name": "Guest"})["seat"]
        warden(f"{self.route}members/{self.seats[GUEST]}/army/", {"army": warden.starter(0)}, "PUT")

    def play(self, who, where, fields):
        player, route = self.people[who], self.route
        sent = {name: self._filled(name, value, fields) for name, value in fields.items()}
        if where == "campaign":
            self.latest[sent["kind"]] = player(f"{route}actions/", sent)["seq"]
        elif where == "army":
            army = {"army": player.starter(PLAYERS.index(who))}
            member = player(f"{route}members/{self.seats[who]}/army/", army, "PUT")
            self.latest["army"] = member["proposed_army"]
        elif where == "terms":
            player(route, sent, "PATCH")
        elif where == "ruling":
            player(f"{route}games/{sent.pop('game')}/rulings/", sent)
        else:
            if where not in self.battles:
                self.battles[where] = player(f"{route}games/{where}/battle/", {})["id"]
            event = player(f"battles/{self.battles[where]}/actions/", sent)["event"]
            assert event["type"] not in ("consent_requested", "action_paused"), (who, where, fields)

    def _filled(self, name, value, fields):
        """With seats for the players' names, and an event's number for "latest"."""
        if isinstance(value, list):
            return [self._filled(name, one, fields) for one in value]
        if value != "latest":
            return self.seats.get(value, value)
        if name == "report":
            return self.warden(f"{self.route}games/{fields['game']}/")["report"]
        return self.latest[name]


def played(server):
    """The campaign's export, with its battles."""
    club = Club(server)
    for step in STEPS:
        club.play(*step)
    return club.warden(f"{club.route}log/")
