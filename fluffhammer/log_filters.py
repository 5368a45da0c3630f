"""Keeps the tokens of links out of the server's log, which names the address of a request that fails."""

import logging


class HideTokens(logging.Filter):
    def filter(self, record: logging.LogRecord) -> bool:
        match = getattr(getattr(record, "request", None), "resolver_match", None)
        for name, value in match.kwargs.items() if match else ():
            if name.endswith("token"):
                record.msg, record.args = record.getMessage().replace(f"/{value}/", "/TOKEN/"), ()
        return True
