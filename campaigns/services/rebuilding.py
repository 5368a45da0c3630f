"""Working out again, from the logs, all that is stored beside them. `manage rebuild` does it."""

from collections.abc import Iterator

from campaigns import store
from campaigns.ledger.codec import Undecodable
from campaigns.ledger.replay import BATTLE, CAMPAIGN
from campaigns.models import battle as rows
from campaigns.models.campaign import Campaign
from campaigns.models.dice import DiceCount
from rules.battle.evolve import OutOfPlace

from .battles import play


def rebuild() -> Iterator[tuple[str, str, str]]:
    """Rebuilds every battle and campaign. Yields each one's kind and id, and why it failed, or ""."""
    for kind, found, mend in (
        ("Battle", rows.Battle.objects.exclude(stream=None), _rebuild_battle),
        ("Campaign", Campaign.objects.all(), _rebuild_campaign),
    ):
        for key in list(found.values_list("pk", flat=True)):
            try:
                with store.atomic():
                    mend(key)
            except (Undecodable, OutOfPlace) as error:
                yield kind, key, str(error)
            else:
                yield kind, key, ""


def _rebuild_battle(battle_id: str) -> None:
    battle = store.rebuild(BATTLE, battle_id)
    play.project(rows.Battle.objects.get(pk=battle_id), battle)
    DiceCount.objects.filter(stream_id=battle_id).delete()  # Counted again when next asked for.


def _rebuild_campaign(campaign_id: str) -> None:
    for game in store.rebuild(CAMPAIGN, campaign_id).games.values():
        if game.battles:
            rows.Battle.objects.filter(pk__in=game.battles).update(campaign=campaign_id, game=game.id)
