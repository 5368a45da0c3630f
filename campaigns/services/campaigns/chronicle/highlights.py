"""What recaps need from battles. It is stored with the hash of each battle's last event."""

from collections.abc import Iterable, Sequence

import msgspec

from campaigns import store
from campaigns.ledger.replay import BATTLE
from campaigns.models.event import Event, Stream
from campaigns.models.highlights import KeptHighlights
from campaigns.narration.recaps.record import Fall, Highlights
from rules.battle.parts import listed_id
from rules.battle.state import Battle
from rules.campaign.state import Facts
from rules.campaign.unit_keys import listed_keys


def of(settled_on: Iterable[Facts]) -> dict[str, Highlights]:
    """Returns the highlights by battle, as of the event that each was settled on.

    It takes the same few queries.
    """
    wanted = {facts.battle: facts for facts in settled_on}
    kept = KeptHighlights.objects.filter(stream__in=wanted)
    found = {
        one.stream_id: msgspec.convert(one.highlights, Highlights)
        for one in kept
        if one.head == wanted[one.stream_id].head
    }
    if missing := [facts for battle, facts in wanted.items() if battle not in found]:
        fresh = {key: _highlights(battle) for key, battle in _battles(missing).items()}
        rows = [
            KeptHighlights(stream_id=key, head=wanted[key].head, highlights=msgspec.to_builtins(one))
            for key, one in sorted(fresh.items())
        ]
        with store.atomic():
            KeptHighlights.objects.bulk_create(
                rows, update_conflicts=True, unique_fields=["stream"], update_fields=["head", "highlights"]
            )
        found |= fresh
    return found


def _battles(wanted: Sequence[Facts]) -> dict[str, Battle]:
    """Returns each battle as it was settled.

    Its stored state is used, unless an event has been added since.
    """
    seqs = {facts.battle: facts.seq for facts in wanted}
    openings = dict(Event.objects.filter(stream__in=seqs, seq=1).values_list("stream", "line"))
    return {
        stream.pk: (
            stream.seq == seqs[stream.pk]
            and store.restored(BATTLE, stream, stream.snapshot, openings[stream.pk])
        )
        or store.state_at(BATTLE, stream, seqs[stream.pk])[0]
        for stream in Stream.objects.filter(pk__in=seqs).defer("secret")
    }


def _highlights(battle: Battle) -> Highlights:
    if battle.setup.mission is None:
        return Highlights()
    scoring, keys = battle.board.scoring, listed_keys(battle.setup.units)
    pins = {pin.id: pin for pin in battle.setup.units}

    def fall(fallen: str, turn: int) -> Fall:
        pin = pins[listed_id(fallen.partition(".")[0])]
        return Fall(pin.side, pin.army, keys[pin.id], turn, sum(one.count for one in pin.unit.models) > 1)

    return Highlights(
        mission=battle.setup.mission.name,
        first_blood=tuple(fall(one.unit, one.turn) for one in scoring.awards if one.source == "first_blood"),
        warlords=tuple(fall(one.of[0], one.turn) for one in scoring.slain),
    )
