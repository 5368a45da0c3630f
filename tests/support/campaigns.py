"""A small stored campaign, with its first round open."""

from functools import partial
from typing import NamedTuple
from unittest.mock import patch

from campaigns.services.battles import battles
from campaigns.services.campaigns import access, acts, founding, games, members
from rules.campaign.decide import open_campaign
from rules.revisions import REVISION
from tests.support.battles import army_of


class Club(NamedTuple):
    id: str
    organizer: object
    players: tuple
    seats: tuple

    @property
    def seen(self):
        return access.get(self.organizer, self.id)

    def do(self, kind, by=None, **fields):
        return acts.act(by or self.organizer, self.id, {"kind": kind, **fields})[1]

    def fight(self, game=1, casualties=3):
        """The first player shoots once, in event 3, and finishes the battle as its winner."""
        player = self.seen.members[self.seen.game(game).seats[0]].user
        battle_id = games.begin(player, self.id, game).id
        shot = {"kind": "shoot", "attacker": "a1", "target": "b1", "range": 12, "casualties": casualties}
        for command in (shot, {"kind": "finish", "points": [3, 1]}):
            battles.act(player, battle_id, command)
        return battle_id

    def confirm(self, game=1):
        seen = self.seen
        self.do(
            "confirm",
            seen.members[seen.game(game).seats[1]].user,
            game=game,
            report=seen.game(game).report.seq,
        )


def club(organizer, *players, revision=REVISION, **terms):
    """The organizer does not play. Game 1 is the first two players, game 2 the next two, and so on."""
    with patch.object(founding, "open_campaign", partial(open_campaign, revision=revision)):
        seen = founding.create(organizer, {"name": "Winter Campaign", **terms})
    seats = []
    for player in players:
        seat = members.join(player, seen.row.live_invite).me.pk
        enrolled = members.enrol(player, seen.id, army_of(player, player.username.title()).pk)
        acts.act(organizer, seen.id, {"kind": "approve", "seat": seat, "army": enrolled.campaign.seq})
        seats.append(seat)
    pairings = [seats[first : first + 2] for first in range(0, len(seats), 2)]
    acts.act(organizer, seen.id, {"kind": "open_round", "pairings": pairings})
    return Club(seen.id, organizer, players, tuple(seats))
