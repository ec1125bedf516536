"""A chat completions endpoint on loopback that gives the answers it is told to."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        model = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        model.requests.append(
            SimpleNamespace(path=self.path, authorization=self.headers["Authorization"], body=body)
        )
        status, answer = model.script.pop(0) if model.script else (503, {"error": "no script"})
        data = json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


class ScriptedModel(ThreadingHTTPServer):
    """Answers 503 once its script has run out."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.reset()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def reset(self):
        self.script, self.requests = [], []

    def reply(self, status, body):
        self.script.append((status, body))

    def say(self, content):
        self.reply(200, {"choices": [{"message": {"role": "assistant", "content": content}}]})
