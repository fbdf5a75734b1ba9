"""A studio's webhook endpoint on this machine, which checks every request as the library does."""

import base64
import json
import os
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from standardwebhooks import Webhook


def new_secret():
    return "whsec_" + base64.b64encode(os.urandom(32)).decode()


class Receiver:
    """`answer(notice)` gives the status of each reply. It may also wait."""

    def __init__(self, name="studio", kinds=None, answer=lambda notice: 204):
        self.name, self.kinds, self.answer = name, kinds, answer
        self.secret = new_secret()
        self.tried, self.taken, self.taken_at, self.forged, self.paths = [], [], [], [], []
        self.reply_headers = {"Location": "/elsewhere"}
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"

            def do_POST(self):
                receiver.paths.append(self.path)
                body = self.rfile.read(int(self.headers["Content-Length"]))
                self.send_response(receiver._receive(body, dict(self.headers)))
                for name, value in receiver.reply_headers.items():
                    self.send_header(name, value)
                self.send_header("Content-Length", "0")
                self.end_headers()

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.handle_error = lambda *_: None  # A killed worker hangs up in mid-request.
        self.url = f"http://127.0.0.1:{self._server.server_port}/hook"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def _receive(self, body, headers):
        try:
            message = Webhook(self.secret).verify(body, headers)
            notice = message["data"]
            assert headers["webhook-id"] == notice["id"]
            assert (message["type"], message["timestamp"]) == (notice["kind"], notice["at"])
        except Exception:
            self.forged.append(body)
            return 401
        self.tried.append(notice)
        status = self.answer(notice)
        if status < 300:
            self.taken.append(notice)
            self.taken_at.append(time.time())
        return status


def settings_for(*receivers):
    endpoints = [
        {"name": one.name, "url": one.url} | ({"kinds": one.kinds} if one.kinds else {})
        for one in receivers
    ]
    secrets = " ".join(f"{one.name}={one.secret}" for one in receivers)
    return {"webhooks": json.dumps(endpoints), "webhook_secrets": secrets}
