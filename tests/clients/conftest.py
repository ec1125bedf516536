import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs/clients.md").read_text()


@pytest.fixture
def example(demo, monkeypatch):
    """The first example under a heading of the manual, pointed at the tests' demo."""
    monkeypatch.setenv("ERSTWHILE_URL", demo.url)

    def under(heading):
        code = re.search(rf"# {heading}\n.*?```\w+\n(.*?)```", PAGE, re.S)[1]
        return re.sub(r"\bdemo\b", demo.name, code)

    return under


class _Faults(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.server.heard.append(fault := self.headers["Authorization"].removeprefix("Bearer "))
        if fault == "silent":
            self.server.released.wait(10)
        if fault in ("silent", "broken"):
            return
        status, code, wait = {
            "down": (503, "UNAVAILABLE", "0"),
            "busy": (429, "RATE_LIMITED", "0"),
            "busy-for-long": (429, "RATE_LIMITED", "60"),
            "refusing": (403, "FORBIDDEN", "0"),
        }[fault]
        self.send_response(status)
        self.send_header("Retry-After", wait)
        self.end_headers()
        error = {"message": "No.", "extensions": {"code": code}}
        self.wfile.write(json.dumps({"errors": [error]}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def faulty():
    """A service that fails in the way that the key names. `attempts` are a read's and a write's."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Faults) as server:
        server.url, server.heard = f"http://127.0.0.1:{server.server_port}", []
        server.released = threading.Event()
        server.attempts = {
            "down": ("Unavailable", 2, 1),
            "broken": ("Unavailable", 2, 1),
            "busy": ("RateLimited", 2, 2),
            "busy-for-long": ("RateLimited", 1, 1),
            "refusing": ("Forbidden", 1, 1),
            "silent": ("TimedOut", 1, 1),
        }
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.released.set()
        server.shutdown()
