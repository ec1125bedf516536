"""A proxy in the environment is used for other machines, and never for this one."""

import socket
import socketserver
import threading

import pytest

from api.app import create_app
from api.settings import Settings
from extraction.models import download
from extraction.models.endpoint import Endpoint
from graph.errors import BadInput
from graph.local.java import managed_java
from graph.network import client_for, stays_here
from memory.admin import status
from tests.api.agents.doors import KEY, MODEL, chat, protected_run
from tests.api.agents.upstream import ScriptedUpstream
from tests.api.service.processes import Machine
from tests.harness import Space, serving

ELSEWHERE = "http://model.invalid/v1"


class _Recorder(socketserver.BaseRequestHandler):
    """Notes what it is sent, and answers 404. It speaks SOCKS5 to a client that does."""

    def handle(self):
        if self.request.recv(1, socket.MSG_PEEK) == b"\5":
            for answer in (b"\5\0", b"\5\0\0\1" + bytes(6)):
                self.server.heard.append(self.request.recv(4096))
                self.request.sendall(answer)
        self.server.heard.append(self.request.recv(65536))
        self.request.sendall(b"HTTP/1.1 404 No\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")


@pytest.fixture
def recorder(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Recorder) as server:
        server.heard, server.address = [], f"127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(("name", "scheme"), [("http_proxy", "http"), ("ALL_PROXY", "socks5")])
def test_no_call_to_this_machine_goes_to_the_proxy(
    service, space, cli, recorder, monkeypatch, name, scheme
):
    model = ScriptedUpstream()
    monkeypatch.setenv(name, f"{scheme}://{recorder.address}")
    monkeypatch.setenv("https_proxy", f"{scheme}://{recorder.address}")
    assert space.name in cli("workspaces", "list").output
    assert protected_run(space, "Noor Haddad works at Acme.")[-1]["outcome"] == "REVIEW"
    with serving(model.app) as address:
        address += "/v1"
        model.say("Fine.", "{}")
        settings = Settings(llm_url=address, llm_model=MODEL, llm_key=KEY)
        with serving(create_app(service, settings)) as url:
            answer = chat(Space(url, space.name), "Hello", {"learn": False})
        assert answer.choices[0].message.content == "Fine."
        assert status.check_llm(address, MODEL, KEY).state == "OK"
        assert Endpoint("assist", address, MODEL, KEY, 10).ask("Answer.", {}) is not None
    assert recorder.heard == []


@pytest.mark.parametrize(("name", "scheme"), [("http_proxy", "http"), ("ALL_PROXY", "socks5")])
def test_a_call_to_another_machine_goes_through_the_proxy(recorder, monkeypatch, name, scheme):
    monkeypatch.setenv(name, f"{scheme}://{recorder.address}")
    assert "status 404" in status.check_llm(ELSEWHERE, MODEL, None).detail
    assert b"model.invalid" in b"".join(recorder.heard)


def test_a_proxy_of_an_unknown_kind_is_named(recorder, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", f"gopher://{recorder.address}")
    with pytest.raises(BadInput, match="ALL_PROXY must begin with"):
        client_for(ELSEWHERE)


def test_this_machine_is_known_by_each_of_its_names():
    own = ("localhost", "LOCALHOST.", "api.localhost", "127.8.0.1", "[::1]", "0.0.0.0")
    others = ("localhost.example", "127.0.0.1.example", "localhost@model.example", "[")
    assert [host for host in own + others if stays_here(f"http://{host}:8765")] == list(own)


def test_java_and_the_language_model_come_from_the_mirror(recorder, monkeypatch, tmp_path):
    monkeypatch.setenv("ERSTWHILE_CONDA_MIRROR", f"http://{recorder.address}/our-forge")
    monkeypatch.setenv("ERSTWHILE_CACHE_DIR", str(tmp_path))
    for fetch in (lambda: managed_java(tmp_path, print), download.spacy_model):
        recorder.heard.clear()
        with pytest.raises(Exception, match="our-forge"):
            fetch()
        assert b"/our-forge/noarch/" in b"".join(recorder.heard)


def test_the_model_runtime_reports_to_nobody(recorder, tmp_path):
    """Its telemetry would begin by leaving a device id in the home folder."""
    machine = Machine(tmp_path, https_proxy=f"http://{recorder.address}")
    del machine.environment["ORT_DISABLE_TELEMETRY"]
    done = machine.python("-c", "from extraction.models.embedding import embed; embed(['Hi'])")
    assert (done.returncode, list(tmp_path.iterdir()), recorder.heard) == (0, [], [])
