"""Deleting an empty campaign. Events cannot be deleted, so its log stays, but nothing refers to it."""

from collections.abc import Iterable

from django.db.models import QuerySet

from campaigns import store
from campaigns.jobs import leases
from campaigns.ledger.replay import CAMPAIGN
from campaigns.models import User
from campaigns.models.event import IdempotencyKey, Stream
from campaigns.models.job import Job, Status
from campaigns.models.note import Note

from ..errors import Conflict
from . import acts, audits


def delete(user: User, campaign_id: str) -> None:
    """Deletes it with its names, notes, links and audits.

    It adds no event, so its export can be imported again.
    """
    with acts.session(user, campaign_id) as opened:
        seen = opened.seen
        seen.must_organize()
        for game in seen.campaign.games.values():
            if game.sign_of_play:
                raise Conflict(
                    f"Game {game.id} has a {game.sign_of_play}, so this campaign cannot be deleted. "
                    "You can end it instead."
                )
        for job in Job.objects.filter(kind=audits.KIND, title=campaign_id).only("pk"):
            leases.close(job.pk, Status.CANCELLED)  # Or a worker could add a chunk as the job goes.
            job.delete()
        Note.objects.filter(stream=campaign_id).delete()
        IdempotencyKey.objects.filter(stream=campaign_id).delete()
        Stream.objects.filter(pk=campaign_id).update(secret="")
        seen.row.delete()


def logs_left() -> QuerySet[Stream]:
    """Returns the logs whose campaigns are gone."""
    return Stream.objects.filter(kind=CAMPAIGN.name, campaign=None)


def deleted_among(stream_ids: Iterable[str]) -> list[str]:
    """Returns those of these logs whose campaign was empty and is gone.

    A played one that is gone was lost.
    """
    return [one.pk for one in logs_left().filter(pk__in=stream_ids) if store.state_of(CAMPAIGN, one).is_empty]
