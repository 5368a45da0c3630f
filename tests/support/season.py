"""A tiny language for running a campaign in tests, with no database."""

from rules.battle.events import SeedCommitted
from rules.battle.state import Seat
from rules.campaign.commands import KINDS
from rules.campaign.decide import decide, open_campaign
from rules.campaign.evolve import evolve
from rules.campaign.pairings import propose
from rules.campaign.standings import standings
from rules.campaign.terms import Terms
from rules.core.shapes import read, read_tagged
from rules.revisions import REVISION

ORGANIZER = "organizer"


class Season:
    def __init__(self, players, revision=REVISION, **terms):
        opened = open_campaign(read(terms, Terms), revision)
        self.campaign = evolve(evolve(None, opened), SeedCommitted(hash="0" * 64))
        for seat in players:
            self.do("add_seat", seat=seat)

    def do(self, kind, *, by=ORGANIZER, facts=None, rolls=(), **fields):
        left, seat = list(rolls), Seat(id=by, organizer=by.startswith(ORGANIZER))
        command = read_tagged({"kind": kind, **fields}, KINDS)
        event = decide(self.campaign, command, seat, facts=facts, dice=lambda number: left.pop(0))
        assert not left
        self.campaign = evolve(self.campaign, event)
        return event

    def next_round(self, *pairings):
        """As given, or by the campaign's system. Returns its games."""
        if self.campaign.round_is_open:
            self.do("close_round")
        return self.do("open_round", pairings=pairings or propose(self.campaign)).change.games

    def score(self, game, first, second):
        self.do("report", game=game, points=[first, second])

    def play(self, *results):
        """A round of (player, points, opponent, points)."""
        games = self.next_round(*((one, other) for one, _, other, _ in results))
        for game, (_, first, _, second) in zip(games, results, strict=True):
            self.score(game.id, first, second)

    def table(self, as_of=None):
        return [(row.place, row.seat, row.points, row.placed_by) for row in standings(self.campaign, as_of)]
