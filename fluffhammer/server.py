"""The web server: Waitress, which gives Django a thread only for a whole request, and buffers the answer."""

import gc
import socket
import sys
from collections.abc import Callable
from typing import Any

from django.urls import get_resolver
from waitress.server import create_server

from campaigns.sizes import MEGABYTE

from .children import GRACE_SECONDS
from .connections import MAX_CONNECTIONS, Connection, Sockets
from .upload_limits import FORM_OVERHEAD

THREADS = 8


def serve(listener: socket.socket, when_ready: Callable[[], object] = lambda: None) -> None:
    """Runs until SystemExit or KeyboardInterrupt, then lets the requests in hand finish."""
    from campaigns.services.campaigns.unpacking import MAX_BYTES as MAX_IMPORT_BYTES

    from .wsgi import application

    # Or the first player to reach each process would wait for every view to be imported.
    get_resolver().reverse_dict  # noqa: B018
    gc.freeze()  # What is loaded by now lasts for good, and looking through it would stall a request.
    _allow_open_files(4 * MAX_CONNECTIONS)
    sockets = Sockets()
    server: Any = create_server(
        application,
        map=sockets,
        sockets=[listener],
        threads=THREADS,
        ident="Fluffhammer",
        connection_limit=MAX_CONNECTIONS + 10,
        max_request_body_size=MAX_IMPORT_BYTES + FORM_OVERHEAD,
        recv_bytes=64 * 1024,
        # A thread would wait for a slow reader at the watermark. Past the overflow, an answer waits on disk.
        outbuf_high_watermark=sys.maxsize,
        outbuf_overflow=2 * MEGABYTE,  # More than a page, so that reading goes on when the disk is full.
        clear_untrusted_proxy_headers=False,  # Django reads them only behind a proxy: see `BEHIND_HTTPS`.
        log_socket_errors=False,
    )
    server.channel_class = Connection
    try:
        when_ready()
        sockets.run()
    except (KeyboardInterrupt, SystemExit):
        server.task_dispatcher.shutdown(timeout=GRACE_SECONDS)


def _allow_open_files(wanted: int) -> None:
    """macOS starts a process with 256, and each connection takes up to three."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted if hard < 0 else min(wanted, hard), hard))
