import os

import pytest


@pytest.fixture
def trials():
    """A multiplier for every sampled comparison. ODDS_TRIALS=20 finds faults too slight for a quick run."""
    return int(os.environ.get("ODDS_TRIALS", "1"))
