"""Each player's dice over a campaign's battles."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct

from campaigns import store
from campaigns.ledger.replay import BATTLE
from campaigns.models.battle import Seat
from campaigns.models.dice import DiceCount
from rules.analysis.dice_count import Counts, count_dice, no_dice
from rules.campaign.dice_statistics import FALSE_ALARMS, TESTS_A_PLAYER, Sample, summarise

from .. import turns
from .access import Seen


class PlayerDice(Struct):
    seat: str
    name: str
    server: Sample | None
    typed: Sample | None


class CampaignDice(Struct):
    tests: int
    false_alarms: float
    players: list[PlayerDice]


def statistics(seen: Seen) -> CampaignDice:
    """Returns each player's dice. They are in order of name, so that the order suggests no cheating."""
    totals, seats = _totals(seen), seen.campaign.players
    players = [
        PlayerDice(
            seat=seat,
            name=seen.name(seat),
            server=summarise(totals[seat]["server"], len(seats)),
            typed=summarise(totals[seat]["typed"], len(seats)),
        )
        for seat in sorted(seats, key=lambda seat: seen.name(seat).casefold())
    ]
    return CampaignDice(TESTS_A_PLAYER * len(seats), FALSE_ALARMS, players)


def _totals(seen: Seen) -> dict[str, Counts]:
    kept = DiceCount.objects.filter(stream__battle__campaign=seen.row).values_list("stream", "head", "sides")
    counted = {(stream, head): sides for stream, head, sides in kept}
    seats = Seat.objects.filter(battle__campaign=seen.row, battle__stream__isnull=False).values_list(
        "member", "side", "battle__stream", "battle__stream__head", "battle__stream__seq"
    )
    totals: dict[str, Counts] = defaultdict(no_dice)
    for member, side, stream, head, seq in seats:
        if (stream, head) not in counted:
            counted[stream, head] = _count(stream, head, seq)
        for source, faces in counted[stream, head][side].items():
            totals[member][source] = [a + b for a, b in zip(totals[member][source], faces, strict=True)]
    return totals


def _count(stream_id: str, head: str, seq: int) -> Sequence[Counts]:
    turns.take()
    sides = count_dice(store.events(BATTLE, stream_id, seq))
    with store.atomic():
        DiceCount.objects.bulk_create(
            [DiceCount(stream_id=stream_id, head=head, sides=sides)],
            update_conflicts=True,
            unique_fields=["stream"],
            update_fields=["head", "sides"],
        )
    return sides
