"""The missions that every server has, from the TOML file beside this one."""

import tomllib
from importlib.resources import files

import msgspec

from ..core.missions import Mission

_LISTED = tomllib.loads((files(__package__) / "built_in.toml").read_text("utf-8"))["missions"]

BUILT_IN_MISSIONS = {mission.slug: mission for mission in msgspec.convert(_LISTED, tuple[Mission, ...])}
