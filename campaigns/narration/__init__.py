"""A battle's events as plain sentences. No Django, and no rule is run: it only tells what the log holds."""

from .deeds import cover_words
from .effects import effect_words, modifier_lines, modifier_words
from .flags import FlagLine, flag_line
from .lines import Line, by_phase, narrate
from .names import Names, counted
from .outline import Place, outline, with_relatives
from .requests import request_words
from .working import step_name

__all__ = [
    "FlagLine",
    "Line",
    "Names",
    "Place",
    "by_phase",
    "counted",
    "cover_words",
    "effect_words",
    "flag_line",
    "modifier_lines",
    "modifier_words",
    "narrate",
    "outline",
    "request_words",
    "step_name",
    "with_relatives",
]
