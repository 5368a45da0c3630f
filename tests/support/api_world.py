"""One of everything that the API has a route for, all within one site admin's reach."""

from campaigns.rosters.starters import STARTERS
from campaigns.services.armies import armoury
from tests.support.battles import army_of
from tests.support.campaigns import club
from tests.support.game import marines
from tests.support.jobs import VOLLEY, finish_all
from tests.support.pictures import kept
from tests.support.processes import ROOT

CATALOGUE = (ROOT / "tests/fixtures/rosters/stores.cat").read_bytes()


class World:
    def __init__(self, client, admin, rival):
        def post(route, body=None):
            answer = client.post(f"/api/v1/{route}/", body)
            assert answer.status_code < 300, answer.json()
            return answer.json()

        army, other = army_of(admin, "Red"), army_of(admin, "Blue")
        battle = post("battles", {"armies": [army.pk, other.pk], "dice": "server"})["id"]
        shot = {"kind": "shoot", "attacker": "a1", "target": "b1", "range": 12}
        post(f"battles/{battle}/actions", shot)
        post(f"battles/{battle}/share")
        season = club(admin, admin, rival, public=True, pairing="round_robin")
        season.fight()
        season.confirm()
        planned = client.patch(f"/api/v1/campaigns/{season.id}/chapters/2/", {"mission": "supply-drop"})
        assert planned.status_code < 300, planned.json()
        dispute = season.do("dispute", rival, game=1, attack=3, reason="Out of sight.")
        post(f"campaigns/{season.id}/audit")
        self.jobs = {
            "simulations": post("simulations", {"scenario": VOLLEY, "trials": 100, "seed": 1})["id"],
            "studies": post("studies", {"kind": "attack", **VOLLEY})["id"],
        }
        finish_all()
        challenge = post("battles", {"armies": [army.pk], "dice": "server", "mission": "supply-drop"})
        self.ids = {
            "account_id": rival.pk,
            "army_id": army.pk,
            "battle_id": battle,
            "campaign_id": season.id,
            "catalogue_id": armoury.load(admin, "stores.cat", CATALOGUE).pk,
            "dispute": dispute.seq,
            "entry_id": armoury.search(admin, "Carbine")[0].id,
            "game": 1,
            "mission_slug": post("missions", {"name": "Club night"})["slug"],
            "number": 1,
            "picture_id": kept(admin, season.id).pk,
            "post_id": post(f"campaigns/{season.id}/posts", {"title": "Dawn", "text": "*Quiet.*"})["id"],
            "round": 2,
            "ruleset_id": post("rulesets", {"name": "Club", "ruleset": {"hull_points": "every_hit"}})["id"],
            "seat": season.seats[0],
            "share_token": post(f"studies/{self.jobs['studies']}/share")["token"],
            "slug": next(iter(STARTERS)),
            "token": next(value for key, value in challenge.items() if "token" in key),
            "token_id": post("account/tokens", {"label": "Spare"})["id"],
            "unit": 0,
            "unit_id": army.units.first().pk,
            "warning_id": "none",
        }
        ruling = {"verdict": "amend", "dispute": dispute.seq, "casualties": 1, "reason": "They were."}
        campaign, game = "campaigns/{campaign_id}", "campaigns/{campaign_id}/games/{game}"
        self.bodies = {
            "armies/{army_id}/units": marines(),
            "battles": {"armies": [army.pk, other.pk], "dice": "server"},
            "battles/{battle_id}/actions": shot | {"attacker": "a2"},
            f"{campaign}/actions": {"kind": "add_territory", "name": "The ford"},
            f"{game}/rulings": ruling,
            f"{game}/rulings/preview": ruling,
            f"{campaign}/posts": {"title": "Dusk"},
            "missions": {"name": "Club night"},
            "odds": VOLLEY,
            "special-rules": {"rule": {"name": "Old Songs"}},
            "special-rules/preview": {"rule": {"name": "Old Songs"}},
            "simulations": {"scenario": VOLLEY, "trials": 100},
            "studies": {"kind": "attack", **VOLLEY},
        }

    def body_for(self, operation):
        """A body that succeeds, for the posts where a random one hardly ever would."""
        route = operation.path.removeprefix("/api/v1/").removesuffix("/")
        return self.bodies.get(route) if operation.method.upper() == "POST" else None

    def ids_for(self, operation):
        """A real value for each of an operation's path parameters."""
        ids = self.ids | {"job_id": self.jobs.get(operation.path.split("/")[3])}
        return {
            one.name: one.definition["schema"]["enum"][0] if one.name == "format" else ids[one.name]
            for one in operation.path_parameters
        }
