"""The demo's war: two chapters played, a third under way, and a dispute for the organizer."""

from datetime import timedelta
from itertools import cycle
from random import Random
from typing import Any

from django.utils import timezone

from campaigns.models import User
from rules.battle.autoplay import next_command
from rules.battle.events import AttackResolved
from rules.campaign.debriefs import models_fielded, most_kills
from rules.campaign.growth.standing import units_of
from rules.campaign.maps.attacks import targets
from rules.campaign.state import Territory
from rules.core.shapes import plain, read

from ..battles import battles
from ..campaigns import access, acts, chapters, founding, games, members, teams
from ..campaigns.chronicle import posts
from .demo_story import CHAPTERS, NO_ACCOUNT, POST, REGULARS, TEAMS, TERMS

HEXES, MAP_SEED = 30, 7
RICH_GROUND = (4, 12, 15, 18, 26)
DEBRIEFED_UNITS = 4
TURNS = 1
"""Of a logged game. Whole battles would slow the first start."""


class _Season:
    def __init__(self, organizer: User) -> None:
        self.organizer, self.rng = organizer, Random(0)
        self.seen = founding.create(organizer, TERMS)

    def user(self, seat: str | None) -> User:
        """The organizer acts for a seat with no account."""
        return (self.seen.member(seat).user if seat else None) or self.organizer

    def do(self, kind: str, by: str | None = None, **fields: Any) -> None:
        self.seen = acts.act(self.user(by), self.seen.id, {"kind": kind, **fields})[0]

    def muster(self, player: User, army_ids: list[str]) -> list[str]:
        """The seats, `player`'s first. The regulars have no password, so nobody can log in as them."""
        regulars = [User.objects.named(name).first() or User.objects.create_user(name) for name in REGULARS]
        for user in (player, *regulars):
            members.join(user, self.seen.row.live_invite)
        members.fill_seat(self.organizer, self.seen.id, NO_ACCOUNT)
        for name in TEAMS:
            self.do("add_team", name=name)
        seats = list(self.seen.campaign.players)
        for seat, army_id in zip(seats, cycle(army_ids)):
            members.enrol(self.organizer, self.seen.id, army_id, seat)
        teams.assign(self.organizer, self.seen.id, dict(zip(seats, cycle(self.seen.campaign.teams))))
        return seats

    def plan(self) -> None:
        """The last chapter began yesterday."""
        self.do("generate_map", size=HEXES, seed=MAP_SEED, deal="teams")
        for territory in RICH_GROUND:
            self.do("set_gifts", territory=territory, supply=20)
        self.do("set_map", front_line=True)
        self.do("set_growth", avoid_on=6)
        plans = {}
        for number, words in enumerate(CHAPTERS, 1):
            starts = timezone.now().date() + timedelta(weeks=number - len(CHAPTERS), days=-1)
            dates = {"starts": str(starts), "deadline": f"{starts + timedelta(days=6)}T22:00"}
            plans[number] = read(words | dates, chapters.ChapterChanges)
        chapters.plan(self.organizer, self.seen.id, plans)

    def attack(self, number: int, seat: str) -> None:
        """Unclaimed ground first, and where both teams stand nearest, so that the front stays whole."""
        campaign = self.seen.campaign

        def appeal(land: Territory) -> tuple[bool, int]:
            holders = [campaign.team_of(campaign.territories[near].holder) for near in land.neighbours]
            return land.holder is None, min(holders.count(team) for team in campaign.teams.values())

        if lands := targets(campaign, self.seen.game(number), seat):
            self.do("stake", seat, game=number, territory=max(lands, key=appeal).id)

    def open_round(self, hero: str) -> list[int]:
        """Its games, each with one attack. `hero` leaves that to the opponent."""
        self.do("open_round")
        drawn = [game for game in self.seen.campaign.games.values() if game.round == self.seen.campaign.round]
        for game in drawn:
            self.attack(game.id, next(seat for seat in game.seats if seat != hero))
        return [game.id for game in drawn]

    def score(self) -> list[int]:
        return self.rng.sample(range(2, 13), 2)

    def report(self, number: int) -> None:
        seat = next(seat for seat in self.seen.game(number).seats if self.seen.member(seat).user_id)
        self.do("report", seat, game=number, points=self.score())

    def debrief(self, number: int, seat: str) -> None:
        """A few units fought, and the last of them was wiped out."""
        campaign, game = self.seen.campaign, self.seen.game(number)
        fielded = [(n, had) for n, had in enumerate(models_fielded(campaign, game, seat).values()) if had]
        *stood, (fell, _) = fielded[:DEBRIEFED_UNITS]
        most = min(8, (most_kills(campaign, game, seat) or 0) // DEBRIEFED_UNITS)
        units = [
            {"unit": unit, "kills": self.rng.randint(0, most), "losses": self.rng.randint(0, had // 3)}
            for unit, had in stood
        ]
        best = max(units, key=lambda one: one["kills"])["unit"]
        units.append({"unit": fell, "wiped_out": True})
        self.do("debrief", seat, game=number, seat=seat, units=units, unit_of_the_match=best)

    def settle_by_score(self, number: int) -> None:
        self.report(number)
        game = self.seen.game(number)
        if game.report:
            other = next(seat for seat in game.seats if seat != game.report.by)
            self.do("confirm", other, game=number, report=game.report.seq)
        for seat in game.seats:
            self.debrief(number, seat)

    def take_honours(self) -> None:
        for seat in self.seen.campaign.players:
            for unit in units_of(self.seen.campaign, seat):
                if unit.ranks_owed:
                    entry = self.rng.choice(unit.choices("honour")).id
                    self.do("take_honour", seat, seat=seat, unit=unit.position, entry=entry)

    def fight(self, number: int) -> int:
        """Logs and settles a game. Gives the first player's bloodiest attack."""
        seats = self.seen.game(number).seats
        players = [self.user(seat) for seat in seats]
        battle_id = games.begin(players[0], self.seen.id, number).id
        battle, attacks = battles.get(players[0], battle_id).battle, []
        while battle.board.clock.game_turn <= TURNS and (command := next_command(battle, self.rng)):
            side = battle.board.clock.side
            view = battles.act(players[side], battle_id, plain(command))
            battle = view.battle
            if side == 0 and isinstance(view.event, AttackResolved):
                attacks.append((view.event.casualties, view.event.seq))
        battles.act(players[0], battle_id, {"kind": "finish", "points": self.score()})
        self.do("report", seats[1], game=number)
        return max(attacks)[1]


def found(organizer: User, player: User, army_ids: list[str]) -> None:
    """`army_ids` are the organizer's. `player` has a service record, and a game still to play."""
    season = _Season(organizer)
    hero, *_, hermit = season.muster(player, army_ids)
    season.plan()
    for game in season.open_round(hero):
        season.settle_by_score(game)
    season.take_honours()
    drawn = season.open_round(hero)
    with_accounts = [game for game in drawn if hermit not in season.seen.game(game).seats]
    logged = sorted(with_accounts, key=lambda game: hero in season.seen.game(game).seats)[-2:]
    for game in drawn:
        if game not in logged:
            season.settle_by_score(game)
    attack, _ = map(season.fight, logged)
    season.do("award", seat=hermit, points=1, reason="A fully painted army.")
    reason = "I think that unit was behind the ruin, and we gave it no cover."
    season.do("dispute", season.seen.game(logged[0]).seats[1], game=logged[0], attack=attack, reason=reason)
    first, second, *_ = (g for g in season.open_round(hero) if hero not in season.seen.game(g).seats)
    season.settle_by_score(first)
    season.report(second)
    posts.write(access.get(player, season.seen.id), POST)
