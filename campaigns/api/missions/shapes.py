"""The shapes in which the API takes and returns a mission."""

from typing import cast

from rules.core.missions import Mission
from rules.missions.reading import mission_data


class MissionFile(Mission, frozen=True, kw_only=True):
    slug: str = ""
    """Ignored: the server gives each mission its own."""


def spelt_out(mission: Mission) -> Mission:
    """Returns the same shape with its defaults written, which a stored mission leaves out."""
    return cast(Mission, mission_data(mission))
