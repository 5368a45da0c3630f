"""What each unit did in a game, under today's name for it, with the honours and scars that came of it."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from campaigns.models.unit_look import UnitLook
from campaigns.narration.recaps.record import Feat, Mention
from rules.campaign.records import RANKS, ServiceRecord, service_records
from rules.campaign.state import Campaign, Game

from ..access import Seen


def of_games(seen: Seen, games: Collection[Game]) -> dict[int, list[Feat]]:
    """Returns what the units did, by game, in one query."""
    campaign, seats = seen.campaign, dict.fromkeys(seat for game in games for seat in game.players)
    looks = UnitLook.objects.filter(member__in=seats).values_list("member", "key", "nickname")
    nicknames = {(seat, key): nickname for seat, key, nickname in looks}
    found: dict[tuple[int, str], list[Feat]] = defaultdict(list)
    for seat in seats:
        for position, record in enumerate(service_records(campaign, seat)):
            name, gains = nicknames.get((seat, record.unit)), list(_gains(campaign, seat, record))
            for deeds in record.history:
                feat = Feat(
                    Mention(seat, deeds.unit, name or deeds.unit, position),
                    deeds.kills,
                    deeds.losses,
                    deeds.wiped_out,
                    deeds.unit_of_the_match,
                    honours=tuple(
                        what for game, table, what in gains if (game, table) == (deeds.game, "honour")
                    ),
                    scars=tuple(what for game, table, what in gains if (game, table) == (deeds.game, "scar")),
                )
                found[deeds.game, seat].append(feat)
    return {game.id: [feat for seat in game.players for feat in found[game.id, seat]] for game in games}


def _gains(campaign: Campaign, seat: str, record: ServiceRecord) -> Iterator[tuple[int, str, str]]:
    """Yields the game, table and name of each honour and scar that a game still accounts for."""
    growth, wipe_outs = campaign.growth, {deeds.game for deeds in record.history if deeds.wiped_out}
    for gain in campaign.players[seat].gains:
        if growth and gain.unit == record.unit and (entry := growth.entry(gain.entry)):
            if gain.table == "scar" and gain.cause in wipe_outs:
                yield gain.cause, gain.table, entry.name
            elif gain.table == "honour" and (game := _promoted_in(campaign, seat, record, gain.cause)):
                yield game, gain.table, entry.name


def _promoted_in(campaign: Campaign, seat: str, record: ServiceRecord, rank: int) -> int | None:
    """Returns the game that took it to this rank. None if an award did, or if it has lost the rank."""
    player, least, fought = campaign.players[seat], RANKS[rank][0], 0
    awards = [
        one
        for one in campaign.awards
        if one.seat == seat and one.unit and player.present_key(one.unit, seq=one.seq) == record.unit
    ]
    for deeds in record.history if record.experience >= least else ():
        settled = campaign.games[deeds.game].settled
        before = fought + sum(one.experience for one in awards if settled and one.seq < settled.seq)
        if before < least <= before + deeds.experience:
            return deeds.game
        fought += deeds.experience
    return None
