"""A stand-in for Discord or Slack on loopback, which keeps what is posted to it."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SECRET = "s3cret-t0ken"


class Chat(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}/api/webhooks/1/{SECRET}"
        self.bodies, self.taken = [], []
        self.answers = []
        """For the next posts: (status, headers, body), or a function that gives one."""

    @property
    def texts(self):
        """Of the messages that it took."""
        return [body.get("content") or body["text"] for body in self.taken]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        chat, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        chat.bodies.append(body)
        answer = chat.answers.pop(0) if chat.answers else (204, {}, "")
        with suppress(OSError):
            status, headers, text = answer(self) if callable(answer) else answer
            if status < 300:
                chat.taken.append(body)
            self.send_response(status)
            for name, value in (headers | {"Content-Length": len(text)}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(text.encode())

    def do_GET(self):
        self.server.bodies.append(None)
        self.send_error(405)

    def log_message(self, *_):
        pass


@contextmanager
def mock_chat():
    with Chat() as chat:
        threading.Thread(target=chat.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield chat
        finally:
            chat.shutdown()
