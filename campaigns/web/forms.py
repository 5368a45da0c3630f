"""The pages' forms. Each can show a service's refusal, so that what was typed is kept."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.http import HttpRequest, QueryDict
from django.utils.text import capfirst

from campaigns.http.statuses import status_of
from campaigns.narration.faults import fault_in_words
from campaigns.services.errors import TooMany
from campaigns.sizes import size_in_words
from rules.errors import BadInput


class Form(forms.Form):
    _refused_with = 400

    @property
    def status(self) -> int:
        """The HTTP status of a page that shows this form."""
        return self._refused_with if self.errors else 200

    def faults(self) -> list[forms.BoundField]:
        """Returns the fields that have errors, for a long form to list at its top."""
        return [self[name] for name in self.errors if name in self.fields]

    @contextmanager
    def showing_refusals(self, *, on: str | None = None, source: str = "") -> Iterator[None]:
        """Bad input lands on the field that it names, or else `on` another, or else on the whole form.

        `source` names the file or text in which the fault lies.
        """
        try:
            yield
        except BadInput as error:
            if on is None and error.field in self.fields:
                self.add_error(error.field, _sentence(str(self[error.field].label), error.message))
            else:
                told = [fault_in_words(fault) for fault in error.faults]
                if source and error.others:
                    told = [
                        f"{source} was not accepted. Mend these, then send it again.",
                        *map(capfirst, told),
                    ]
                elif source:
                    told = [f"{source} was not accepted: {told[0]}"]
                self.add_error(on, forms.ValidationError(told))
        except TooMany as error:
            self._refused_with = status_of(error)
            self.add_error(None, error.message)


def post_of(request: HttpRequest) -> QueryDict | None:
    """Returns the data to bind a form to: the posted fields, or None if the request is not a post."""
    return request.POST if request.method == "POST" else None


def with_plain_line_ends(text: str) -> str:
    """Returns a text area's text as long as the browser counted it, which sends two characters a line end."""
    return text.replace("\r\n", "\n")


class ParagraphsField(forms.CharField):
    def to_python(self, value: Any) -> str:
        return with_plain_line_ends(super().to_python(value) or "")


class UploadForm(Form):
    """One file, taken from `request` if that is a post. `kinds` and `limit` tell the user what will do."""

    # No `accept` list: phones grey out any file whose ending they do not know, such as .rosz.
    file = forms.FileField(error_messages={"required": "Choose a file to upload."})

    def __init__(self, request: HttpRequest | None, label: str, kinds: str, limit: int) -> None:
        if request and request.method == "POST":
            super().__init__(request.POST, request.FILES)
        else:
            super().__init__()
        self.fields["file"].label = label
        self.fields["file"].help_text = f"{kinds} Up to {size_in_words(limit)}."


def _sentence(label: str, message: str) -> str:
    """Returns the message as a sentence. One such as "is required" follows the field's label."""
    text = message if message[:1].isupper() else f"{label} {message}"
    return text.removesuffix(".") + "."
