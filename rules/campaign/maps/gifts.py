"""What a territory gives its holder: supply as each round closes, and a special rule in battle."""

from collections import Counter

from msgspec.structs import replace

from ...errors import BadInput
from .. import commands as c
from ..decision import Decision
from ..given import Given, granting
from ..state import Campaign, Territory


def set_gifts(decision: Decision, command: c.SetGifts) -> None:
    decision.organizer_only()
    land, rule = decision.territory(command.territory), command.rule and " ".join(command.rule.split())
    if rule is not None and rule != land.rule:
        status = decision.campaign.library.status_of(rule)
        if status == "unknown":
            raise BadInput("rule", f'"{rule}" is neither built in nor taught to this campaign')
        if status == "no_effect":
            raise BadInput("rule", f'"{rule}" changes nothing in battle')
    decision.write(territories=(replace(land, supply=command.supply, rule=rule),))


def territory_rules(campaign: Campaign, seat: str) -> list[Given]:
    """Returns the rules that this seat's territories give to all its units."""
    held = (land for land in campaign.territories.values() if land.holder == seat)
    return [Given(granting(land.rule), "territory") for land in held if land.rule]


def pay_supply(decision: Decision) -> None:
    """Pays each holder for the round that closes."""
    rich = [land for land in decision.campaign.territories.values() if land.supply]
    paid: Counter[str | None] = Counter()
    for land in rich:
        paid[land.holder] += land.supply
    for seat, supply in paid.items():
        _pay(decision, seat, supply)
    won = (land for land in rich if land.decided_by)
    decision.write(territories=tuple(replace(land, yielded=land.yielded + land.supply) for land in won))


def hand_over(decision: Decision, land: Territory, holder: str | None, game: int) -> None:
    """Records who holds it after this game. After a ruling, what it has yielded since goes with it."""
    yielded = land.yielded if land.decided_by == game else 0
    _pay(decision, land.holder, -yielded)
    _pay(decision, holder, yielded)
    decision.write(territories=(replace(land, holder=holder, decided_by=game, yielded=yielded),))


def _pay(decision: Decision, seat: str | None, supply: int) -> None:
    if seat and supply:
        player = decision.player(seat)
        decision.write(players=(replace(player, income=player.income + supply),))
