from collections.abc import Iterable
from functools import cache

from django import template
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from campaigns.narration.dice_rows import dice_rows

register = template.Library()
register.filter(dice_rows)


@register.filter
def dice(rolled: Iterable[int | tuple[int, str]]) -> SafeString:
    """Draws dice from faces, or faces with their results. A page may show hundreds, so each is cached."""
    return SafeString("".join(_die(one, "") if isinstance(one, int) else _die(*one) for one in rolled))


@register.filter
def one_die(rolled: tuple[int, str]) -> SafeString:
    return dice([rolled])


@cache
def _die(face: int, result: str) -> str:
    return render_to_string("partials/die.html", {"face": face, "result": result})
