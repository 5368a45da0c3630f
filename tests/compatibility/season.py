"""A program written against the first release's API. It sends every kind of campaign command."""

from tests.support.processes import wait_for

PASSWORD = "correct-horse-battery"
STARTERS = ("ashen-wardens", "marrow-reach-compact")
VOLLEY = {"attacker": "ashen-wardens.0", "target": "marrow-reach-compact.0"}
ARMIES = {"attackers": STARTERS[0], "targets": STARTERS[1]}
SHOOT = {"attack": {"kind": "shoot", "range": 12}}


class Player:
    def __init__(self, server, token):
        self.server, self.token = server, token

    @classmethod
    def signed_up(cls, server, name):
        return cls(server, cls(server, None)("signup/", {"username": name, "password": PASSWORD})["token"])

    def __call__(self, path, body=None, method=None, headers=()):
        status, answer = self.server.request(
            f"/api/v1/{path}", body, token=self.token, method=method, headers=headers
        )
        assert status < 300, (path, body, answer)
        return answer

    def act(self, path, kind, **fields):
        return self(f"{path}actions/", {"kind": kind, **fields})

    def upload(self, path, name, content, method=None):
        head = f'--cut\r\nContent-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n'
        form = {"Content-Type": "multipart/form-data; boundary=cut"}
        return self(path, head.encode() + content + b"\r\n--cut--\r\n", method, form)

    def starter(self, number):
        return self(f"starters/{STARTERS[number % 2]}/", {})["id"]


def play_season(organizer, players):
    """Four players and a seat with no account, over two rounds. Gives the campaign's route."""
    rules = organizer("rulesets/", {"name": "Club rules", "ruleset": {"hull_points": "every_hit"}})["id"]
    organizer(f"rulesets/{rules}/", {"ruleset": {"pen_overrides": {"Boltgun": 3}}}, "PATCH")
    terms = {"name": "Winterliga Z\u00fcrich", "time_zone": "Europe/Zurich", "attrition": True}
    campaign = f"campaigns/{organizer('campaigns/', terms)['id']}/"
    organizer(campaign, {"ruleset": rules, "public": True, "reason": "As agreed."}, "PATCH")
    seats = _muster(organizer, players, campaign)
    _first_round(organizer, players, campaign, seats)
    _second_round(organizer, players, campaign, seats)
    return campaign


def _muster(organizer, players, campaign):
    invitation, seats = organizer(f"{campaign}invite/")["token"], []
    for number, player in enumerate(players):
        seat = player("campaigns/join/", {"token": invitation})["your_seat"]
        member = player(f"{campaign}members/{seat}/army/", {"army": player.starter(number)}, "PUT")
        organizer.act(campaign, "approve", seat=seat, army=member["proposed_army"])
        seats.append(seat)
    guest = organizer(f"{campaign}members/", {"name": "The Hermit"})["seat"]
    organizer(f"{campaign}members/{guest}/army/", {"army": organizer.starter(0)}, "PUT")
    organizer.act(campaign, "add_territory", name="Cinder Gate")
    organizer.act(campaign, "add_territory", name="Glass Flats")
    organizer.act(campaign, "grant_territory", territory=2, holder=guest)
    return [*seats, guest]


def _first_round(organizer, players, campaign, seats):
    red, blue, green, gold = players
    organizer.act(campaign, "open_round", pairings=[seats[:2], [seats[2], seats[4]], [seats[3]]])
    organizer.act(campaign, "swap", seats=seats[3:])
    organizer.act(campaign, "deadline", round=1, deadline="2027-03-28T21:00:00Z")
    red.act(campaign, "stake", game=1, territory=1)

    battle = f"battles/{red(f'{campaign}games/1/battle/', {})['id']}/"
    blue(f"{battle}contributions/", {"phrase": "Fortune favours the bold"})
    shot = red.act(battle, "shoot", attacker="a1", target="b1", range=12, casualties=9, note="First blood.")
    red.act(battle, "shoot", attacker="a3", target="b3", range=12, ask=False)
    red.act(battle, "finish", points=[5, 2])
    blue.act(campaign, "confirm", game=1, report=blue(f"{campaign}games/1/")["report"])
    dispute = blue.act(campaign, "dispute", game=1, attack=shot["event"]["seq"], reason="They were in cover.")
    ruling = {"verdict": "amend", "dispute": dispute["seq"], "casualties": 8, "reason": "One was."}
    organizer(f"{campaign}games/1/rulings/", ruling)
    organizer.act(battle, "adjust", unit="b1", models_left=1)

    green.act(campaign, "report", game=2, points=[4, 4])
    gold.act(campaign, "report", game=2, points=[4, 4])
    organizer.act(campaign, "award", seat=seats[1], points=1, supply=500, reason="A painted army.")
    organizer.act(campaign, "close_round")


def _second_round(organizer, players, campaign, seats):
    blue, green = players[1:3]
    strength = blue(f"{campaign}members/{seats[1]}/records/")["strength"]
    if worn := [number for number, card in enumerate(strength) if 0 in card["wounds"]]:
        blue.act(campaign, "reinforce", seat=seats[1], unit=worn[0])
    organizer.act(campaign, "open_round", pairings=[[seats[0], seats[2]], [seats[1], seats[3]]])
    *_, forfeited, unfinished = (game["id"] for game in organizer(f"{campaign}games/?round=2"))
    green.act(campaign, "forfeit", game=forfeited, seats=[seats[2]])
    extra = organizer.act(campaign, "challenge", seats=[seats[0], seats[4]])["games"][0]["id"]
    organizer.act(campaign, "withdraw", game=extra)
    green.act(campaign, "drop", seat=seats[2])
    battle = f"battles/{blue(f'{campaign}games/{unfinished}/battle/', {})['id']}/"
    blue.act(battle, "shoot", attacker="a3", target="b1", range=12, ask=False)
    organizer.act(campaign, "end")
    organizer.act(campaign, "end", ended=False)


def run_jobs(player, campaign):
    """A simulation, and a study of each kind. Gives their routes, once they are done."""
    attacker, target = (player(f"armies/{player.starter(n)}/export/json/")["units"][0] for n in (0, 1))
    studies = [
        {"kind": "attack", **VOLLEY, **SHOOT},
        {"kind": "matrix", **ARMIES, **SHOOT},
        {"kind": "sweep", "scenario": VOLLEY | SHOOT, "vary": [{"what": "av", "values": [5, 6]}]},
        {"kind": "fight", **VOLLEY, "attack": {"kind": "melee", "rounds": 2}, "trials": 500, "seed": 1},
        {"kind": "armies", "army_a": STARTERS[0], "army_b": STARTERS[1], "trials": 200, "seed": 1},
        {"kind": "reprice", "campaign": campaign.split("/")[1], "ruleset": {"evasion": "off"}},
        {"kind": "compare", "before": {}, "after": {"evasion": "off"}},
    ]
    studies[-1]["study"] = studies[0]
    simulation = {"scenario": {"attacker": attacker, "target": target, **SHOOT}, "trials": 2000, "seed": 1}
    jobs = [f"simulations/{player('simulations/', simulation)['id']}/"]
    for study in studies:
        jobs.append(f"studies/{player('studies/', study)['id']}/")
        wait_for(lambda: player(jobs[-1])["finished_at"], "a study to end")
    assert {player(job)["status"] for job in jobs} == {"done"}
    return jobs
