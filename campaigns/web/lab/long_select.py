"""A menu that may hold thousands of units."""

from collections.abc import Iterable
from html import escape
from typing import Any

from django import forms
from django.forms.utils import flatatt
from django.utils.html import format_html
from django.utils.safestring import SafeString


class LongSelect(forms.Select):
    """Draws what `Select` does, without running two templates for each option."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        unseen = set(self.format_value(value) or ())

        def options(choices: Iterable[tuple[Any, Any]]) -> Iterable[str]:
            for key, label in choices:
                text = str(key)
                if isinstance(label, list | tuple):
                    yield f'<optgroup label="{escape(text)}">{"".join(options(label))}</optgroup>'
                else:
                    selected = " selected" * (text in unseen)
                    unseen.discard(text)
                    yield f'<option value="{escape(text)}"{selected}>{escape(str(label))}</option>'

        attributes = flatatt(self.build_attrs(self.attrs, attrs))
        inside = SafeString("".join(options(self.choices)))
        return format_html('<select name="{}"{}>{}</select>', name, attributes, inside)
