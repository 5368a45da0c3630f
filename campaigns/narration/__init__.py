"""A battle's events as plain sentences. No Django, and no rule is run: it only tells what the log holds."""

from .deeds import cover_words
from .lines import Line, chapters, narrate, wish
from .names import Names, counted
from .outline import Place, outline, with_relatives
from .results import step_name

__all__ = [
    "Line",
    "Names",
    "Place",
    "chapters",
    "counted",
    "cover_words",
    "narrate",
    "outline",
    "step_name",
    "wish",
    "with_relatives",
]
