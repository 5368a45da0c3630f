"""A stream's secret seed: committed while dice may be needed, and revealed as soon as they may not."""

from typing import Any

from django.views.decorators.debug import sensitive_variables

from campaigns import store
from campaigns.ledger import seeds
from rules.battle.events import SeedCommitted, SeedRevealed
from rules.battle.state import Seed


@sensitive_variables()
def tend_seed(log: store.Writer[Any, Any], seed: Seed | None, *, wanted: bool) -> None:
    stream = log.stream
    live = seed is not None and not seed.revealed and seeds.commitment(stream.secret) == seed.hash
    if wanted and not live:
        stream.secret = seeds.new_seed()
        log.append(SeedCommitted(hash=seeds.commitment(stream.secret)))
    elif live and not wanted:
        log.append(SeedRevealed(seed=stream.secret))
        stream.secret = ""
