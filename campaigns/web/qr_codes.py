"""Links that another phone opens by scanning them."""

from typing import Any
from urllib.parse import urlsplit

import segno
from django.http import HttpRequest

from campaigns.http.callers import public_address

LOOPBACK = ("localhost", "127.0.0.1", "::1")


def link_with_qr_code(request: HttpRequest, route: str) -> dict[str, Any]:
    """Returns a page's full address, its QR code, and whether only this computer can open it."""
    link = public_address(request, route)
    return {
        "link": link,
        "code": segno.make(link).svg_data_uri(scale=6, light="white"),
        "only_here": urlsplit(link).hostname in LOOPBACK,
    }
