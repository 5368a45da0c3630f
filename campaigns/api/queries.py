"""Numbers and flags in a request's query."""

from rest_framework.request import Request

from rules.errors import BadInput

_FLAGS = {"true": True, "1": True, "false": False, "0": False}


def number_in(request: Request, name: str) -> int | None:
    text = request.query_params.get(name)
    if text is not None and not (text.isascii() and text.isdecimal() and len(text) <= 9):
        raise BadInput(name, "must be a whole number, of at most 9 digits")
    return None if text is None else int(text)


def flag_in(request: Request, name: str) -> bool:
    flag = _FLAGS.get(request.query_params.get(name, "false").lower())
    if flag is None:
        raise BadInput(name, "must be true or false, or 1 or 0")
    return flag
