"""The sheets for charging, fighting and ramming."""

from .sheet import Sheet

SHEETS: tuple[Sheet, ...] = ()
