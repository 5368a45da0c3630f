from collections import Counter

import pytest

from rules.errors import BadInput, Impossible, NotYours
from tests.support.season import Season


def joined(lands, numbers):
    reached = [min(numbers)]
    for number in reached:
        reached += [near for near in lands[number].neighbours if near in numbers and near not in reached]
    return set(reached) == set(numbers)


def in_teams(season):
    for number, (name, seats) in enumerate({"Red": "ac", "Blue": "bd"}.items(), 1):
        season.do("add_team", name=name)
        for seat in seats:
            season.do("set_team", seat=seat, team=number)
    return season


def holders(season):
    return "".join(land.holder or "." for land in season.campaign.territories.values())


def road(held, revision=2, **options):
    """Territories in a line. Game 1 is a against b, whose team-mates c and d play game 2."""
    season = in_teams(Season("abcd", revision))
    for n, holder in enumerate(held):
        season.do("add_territory", name=f"Mile {n + 1}", holder=holder.strip(".") or None, at=[10 * n, 50])
    season.do("set_map", **options)
    season.next_round(["a", "b"], ["c", "d"])
    return season


def refusal(season, **fields):
    with pytest.raises(Impossible) as raised:
        season.do("stake", **{"game": 1, "by": "a"} | fields)
    return raised.value.rule


@pytest.mark.parametrize("size", [4, 5, 19, 37, 120, 500])
@pytest.mark.parametrize("deal", ["teams", "players"])
def test_a_generated_map_is_one_piece_and_deals_joined_ground_of_one_size(size, deal):
    season = in_teams(Season("abcd"))
    season.do("generate_map", size=size, deal=deal, seed=size)
    campaign, lands = season.campaign, season.campaign.territories
    assert len({land.name for land in lands.values()}) == len({land.at for land in lands.values()}) == size
    assert joined(lands, lands)
    assert all(land.id in lands[near].neighbours for land in lands.values() for near in land.neighbours)
    party = {
        land.id: campaign.team_of(land.holder) if deal == "teams" else land.holder
        for land in lands.values()
        if land.holder
    }
    counts = Counter(party.values())
    assert (len(counts), len(set(counts.values()))) == ({"teams": 2, "players": 4}[deal], 1)
    assert all(joined(lands, {n for n in party if party[n] == one}) for one in counts)


def test_a_seed_gives_the_map_that_it_always_gave():
    season = Season("ab")
    season.do("generate_map", size=4, deal="players", seed=1)
    assert [(land.name, land.at, land.holder) for land in season.campaign.territories.values()] == [
        ("Cinder Redoubt", (1, 1), "b"),
        ("Brine Bastion", (2, 1), None),
        ("Beggar's Relay", (3, 1), "a"),
        ("Copper Foundry", (2, 2), None),
    ]


def test_generating_places_old_territories_and_afresh_keeps_only_those_fought_over():
    season = Season("ab", revision=1)
    for name in ("Ford", "Mill"):
        season.do("add_territory", name=name, holder="a")
    season.next_round(["a", "b"])
    season.do("stake", by="a", game=1, territory=1)
    season.do("generate_map", size=9)
    assert all(land.at for land in season.campaign.territories.values())
    with pytest.raises(BadInput, match="size: must be at least 9"):
        season.do("generate_map", size=5)
    season.do("generate_map", size=3, afresh=True)
    assert (list(season.campaign.territories), holders(season)) == ([1, 10, 11], "a..")


def test_pins_are_linked_to_the_nearest_and_links_stay_symmetric():
    season = road("...")

    def links():
        return [land.neighbours for land in season.campaign.territories.values()]

    assert links() == [(2,), (1, 3), (2,)]
    season.do("edit_territory", territory=1, name="Ford", at=[90, 90], neighbours=[3])
    assert links() == [(3,), (3,), (1, 2)]
    season.do("remove_territory", territory=3)
    assert links() == [(), ()]
    for wrong in ({"neighbours": [1]}, {"neighbours": [9]}, {"at": [10, 50]}):
        with pytest.raises(BadInput, match=next(iter(wrong))):
            season.do("edit_territory", territory=1, **wrong)
    with pytest.raises(NotYours):
        season.do("edit_territory", by="a", territory=1, name="Mine")


@pytest.mark.parametrize("revision", [1, 2])
@pytest.mark.parametrize(("score", "after"), [((2, 1), "caa"), ((1, 2), "cad"), ((1, 1), "cad")])
def test_an_attack_on_the_opponents_team_takes_ground_only_by_winning(revision, score, after):
    season = road("cad", revision)
    assert refusal(season, territory=1) == "not_theirs"
    season.do("stake", by="a", game=1, territory=3)
    season.score(1, *score)
    assert holders(season) == after


def test_the_front_line_and_the_limit_hold_unless_an_organizer_overrules_them():
    season = road("cbd.", front_line=True)
    assert refusal(season, territory=3) == "front_line"
    with pytest.raises(NotYours):
        season.do("stake", by="a", game=1, territory=3, overrule=True)
    season.do("stake", by="a", game=1, territory=2)
    assert refusal(season, territory=4) == "attack_limit"
    season.do("stake", game=1, territory=3, overrule=True)
    stakes = season.campaign.games[1].stakes
    assert [(one.attacker, one.overruled) for one in stakes] == [("a", False), ("a", True)]


def test_a_side_with_no_ground_lands_anywhere_but_not_once_the_game_is_reported():
    season = road("bbb", front_line=True, attacks=2)
    season.do("stake", by="a", game=1, territory=2)
    season.do("report", by="a", game=1, points=[2, 1])
    with pytest.raises(NotYours):
        season.do("stake", by="a", game=1, territory=3)


def test_supply_is_paid_as_rounds_close_and_follows_a_ruling():
    season = road("ab")
    season.do("set_gifts", territory=2, supply=30)
    season.do("stake", by="a", game=1, territory=2)
    season.score(1, 2, 1)
    season.next_round(["c", "d"])
    season.do("close_round")
    assert [season.campaign.supply_of(seat) for seat in "ab"] == [60, 0]
    season.do("rule", game=1, verdict="void", reason="Loaded dice")
    assert (holders(season), [season.campaign.supply_of(seat) for seat in "ab"]) == ("ab", [0, 60])


def test_a_territory_cannot_give_an_unknown_rule():
    with pytest.raises(BadInput, match='rule: "Moonwalk" is neither built in'):
        road("a").do("set_gifts", territory=1, rule="Moonwalk")


@pytest.mark.parametrize("revision", [1, 2])
def test_a_territory_of_an_old_campaign_can_give_any_rule_that_its_new_battles_play(revision):
    season = road("a", revision)
    season.do("set_gifts", territory=1, rule="Split Fire")
    assert season.campaign.territories[1].rule == "Split Fire"
