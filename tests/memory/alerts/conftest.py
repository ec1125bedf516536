"""A receiver on loopback, and destinations that point at it."""

import base64
import json
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

SECRET = f"whsec_{base64.b64encode(b'thirty-two bytes for a test only').decode()}"


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        status, headers = self.server.answers.pop(0) if self.server.answers else (204, {})
        heard = SimpleNamespace(body=body, json=json.loads(body), headers=dict(self.headers))
        self.server.attempts.append(heard)
        if status is None:
            self.server.released.wait(10)
            return
        if status < 300:
            self.server.received.append(heard.json)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def receiver():
    """Gives its `answers` in turn, where a status of None is silence, and then 204."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.answers, server.attempts, server.received = [], [], []
        server.url, server.secret = f"http://127.0.0.1:{server.server_port}/hidden", SECRET
        server.released = threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.released.set()
        server.shutdown()


@pytest.fixture
def alerts_file(tmp_path, monkeypatch):
    """Writes a file with one destination, which has these fields."""
    monkeypatch.setenv("HOOK_SECRET", SECRET)

    def write(**fields):
        fields = {"name": f"hook-{uuid.uuid4().hex[:8]}", "secret_env": "HOOK_SECRET"} | fields
        lines = (f"{name} = {json.dumps(value)}" for name, value in fields.items() if value)
        path = tmp_path / "alerts.toml"
        path.write_text("\n".join(["[[destination]]", *lines]))
        return path

    return write
