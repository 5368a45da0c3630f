"""Eight players, six weeks and no mail server, through the API from the invitation to the audit."""

import json

from tests.support.weeks import ABSENT, LEAVER, TOP_THREE, Weeks


def test_a_season_with_an_absentee_a_drop_a_house_rule_a_dispute_and_a_tie_verifies(
    api, make_user, cli, tmp_path
):
    season = Weeks(api, make_user)
    season.play()

    games = season.get("games/")
    assert season.get("games/?owed=1") == []
    met = [frozenset(game["seats"]) for game in games]
    assert len(met) == len(set(met)) == 24
    ways = [game["result"]["how"] for game in games if game["result"]]
    assert (ways.count("logged"), ways.count("score_only"), ways.count("forfeit")) == (11, 10, 1)
    assert not any(season.seats[LEAVER] in game["seats"] for game in games if game["round"] > 4)
    assert [m["name"] for m in season.get("")["members"] if not m["has_account"]] == [ABSENT]
    assert season.evasion == {
        1: "per_model",
        2: "per_model",
        3: "per_model",
        4: "per_model",
        5: "off",
        6: "off",
    }

    table = season.get("standings/")
    assert [row["seat"] for row in table[:3]] == [season.seats[name] for name in TOP_THREE]
    assert [(row["place"], row["points"], row["level_with"], row["placed_by"]) for row in table[:3]] == [
        (place, 15, 2, "vp_difference") for place in (1, 2, 3)
    ]
    assert max(row["played"] for row in season.get("standings/?as_of=2")) == 2
    assert season.get("territories/")[0]["holder"] == season.took_the_gate

    # Every logged game had one shot that killed three, but for the one that the ruling made one.
    records = [r for seat in season.seats.values() for r in season.get(f"members/{seat}/records/")["records"]]
    assert sum(record["kills"] for record in records) == 3 * 11 - 2
    story = json.dumps(season.get("timeline/"))
    assert "Evasion slows the game." in story

    export = tmp_path / "season.jsonl"
    export.write_bytes(api(season.organizer).get(f"{season.url}log/").getvalue())
    verified = cli("verify", str(export), "--json", "--receipt", season.get("")["receipt"])
    assert verified.returncode == 0, verified.stdout + verified.stderr
    assert len(json.loads(verified.stdout)["streams"]) == 1 + 11
