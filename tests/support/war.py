"""A stored war between two teams of two, each with an account, to be played a step at a time."""

from campaigns.services.battles import battles
from campaigns.services.campaigns import acts, chapters, founding, games, growth, members, teams
from rules.campaign.maps.attacks import targets
from tests.support.battles import army_of
from tests.support.campaigns import Club

TEAMS = ("The Crown", "The Compact")
CHAPTERS = {"Landfall": "supply-drop", "The Salt Road": "ring-of-fire", "The Last Relay": "signal-towers"}


class War(Club):
    """The first and third players are one team."""

    def seat(self, player):
        return self.seats[self.players.index(player)]

    def game_of(self, player):
        return max(self.seen.campaign.games_of(self.seat(player)), key=lambda game: game.id)

    def opponent_of(self, player):
        [seat] = self.game_of(player).opponents_of(self.seat(player))
        return self.players[self.seats.index(seat)]

    def set_up(self):
        for name in TEAMS:
            self.do("add_team", name=name)
        teams.assign(self.organizer, self.id, dict(zip(self.seats, (1, 2, 1, 2), strict=True)))
        plans = {
            number: chapters.ChapterChanges(title=title, mission=mission, briefing=f"Hold **{title}**.")
            for number, (title, mission) in enumerate(CHAPTERS.items(), 1)
        }
        chapters.plan(self.organizer, self.id, plans)
        self.do("generate_map", size=12, seed=7, deal="teams", supply=10)
        self.do("set_growth")

    def target_of(self, player):
        """Enemy ground, if there is any to attack."""
        lands = targets(self.seen.campaign, self.game_of(player), self.seat(player))
        return max(lands, key=lambda land: land.holder is not None)

    def attack(self, player):
        land = self.target_of(player)
        self.do("stake", player, game=self.game_of(player).id, territory=land.id)
        return land

    def accept_result(self, player):
        game = self.game_of(player)
        self.do("confirm", player, game=game.id, report=game.report.seq)

    def win_by_score(self, player):
        game, loser = self.game_of(player), self.opponent_of(player)
        points = [7 if seat == self.seat(player) else 3 for seat in game.seats]
        self.do("report", player, game=game.id, points=points)
        self.accept_result(loser)
        self.debrief(player, kills=6)
        self.debrief(loser, losses=1)

    def debrief(self, player, **figures):
        """Only the first unit fought, and it is the unit of the match."""
        fields = {"game": self.game_of(player).id, "seat": self.seat(player), "unit_of_the_match": 0}
        self.do("debrief", player, units=[{"unit": 0, **figures}], **fields)

    def begin(self, player):
        return games.begin(player, self.id, self.game_of(player).id, first=self.seat(player)).id

    def win_by_log(self, player):
        """Gives the battle, and its one attack."""
        battle = self.begin(player)
        shot = {"kind": "shoot", "attacker": "a1", "target": "b1", "range": 12, "ask": False}
        attack = battles.act(player, battle, shot).event
        battles.act(player, battle, {"kind": "finish", "points": [5, 2]})
        self.accept_result(self.opponent_of(player))
        return battle, attack

    def take_honour(self, player, name):
        entry = next(one.id for one in growth.tables(self.seen).entries if one.name == name)
        self.do("take_honour", player, seat=self.seat(player), unit=0, entry=entry)

    def honours_of(self, player):
        return [one.name for one in growth.army(self.seen, self.seat(player)).units[0].held]


def mustered(make_user, army=lambda player: army_of(player, player.username.title())):
    """Still a plain league, with its armies approved and no round open."""
    organizer, *players = map(make_user, ("olga", "ann", "ben", "cat", "dan"))
    seen, seats = founding.create(organizer, {"name": "The War for Marrow Reach"}), []
    for player in players:
        seats.append(members.join(player, seen.row.live_invite).me.pk)
        enrolled = members.enrol(player, seen.id, army(player).pk).campaign.seq
        acts.act(organizer, seen.id, {"kind": "approve", "seat": seats[-1], "army": enrolled})
    return War(seen.id, organizer, tuple(players), tuple(seats))
