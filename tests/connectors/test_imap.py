"""Against GreenMail, which is fetched and run as Neo4j is."""

import os
import socket
import subprocess
import uuid
from contextlib import suppress

import pytest
from imapclient import IMAPClient

from connectors import imap
from connectors.imap import Imap
from extraction.models.download import cache_dir
from graph.errors import Forbidden, NotFound, Unauthenticated, Unavailable
from graph.local.jars import Jar, fetch_jars
from graph.local.java import managed_java
from tests.api.service.processes import eventually
from tests.connectors.linking import NOTHING
from tests.connectors.test_folder import FEE
from tests.extraction.files.samples import mail

GREENMAIL = Jar(
    "21b361e46e8ffe83afe7915a2b01231c4a163c8d0fa5de607e32ed19732d908d",
    *("com.icegreen", "greenmail-standalone", "2.1.13"),
)
HOST, PASSWORD = "127.0.0.1", "a-secret-word"


@pytest.fixture(scope="module")
def ports():
    mirror = os.environ.get("ERSTWHILE_MAVEN_MIRROR")
    [jar] = fetch_jars([GREENMAIL], cache_dir() / "greenmail", lambda _: None, mirror)
    with socket.create_server((HOST, 0)) as one, socket.create_server((HOST, 0)) as other:
        found = {"imap": one.getsockname()[1], "imaps": other.getsockname()[1]}
    options = [f"-Dgreenmail.users=team:{PASSWORD}@a.example", "-XX:TieredStopAtLevel=1"]
    for name, port in found.items():
        options += [f"-Dgreenmail.{name}.hostname={HOST}", f"-Dgreenmail.{name}.port={port}"]
    java = os.environ.get("ERSTWHILE_JAVA") or managed_java(cache_dir(), lambda _: None).program
    command = [java, *options, "-Dgreenmail.startup.timeout=60000", "-jar", jar]

    def ready():
        assert server.poll() is None
        with suppress(OSError, IMAPClient.Error), client_at(found):
            return True

    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            eventually(ready)
            yield found
        finally:
            server.kill()


def client_at(ports):
    client = IMAPClient(HOST, ports["imap"], ssl=False, timeout=30)
    client.login("team", PASSWORD)
    return client


class Account:
    def __init__(self, ports, client):
        self.ports, self.client = ports, client
        self.box, self.other = (f"Verträge {uuid.uuid4().hex[:6]}" for _ in range(2))
        for name in (self.box, self.other):
            client.create_folder(name)

    def add(self, body, number, flags=(), box=None, **headers):
        text = mail(body, Message_ID=f"<{number}@a.example>", **headers).replace("\n", "\r\n")
        self.client.append(box or self.box, text, flags)

    def delete(self, uid):
        self.client.select_folder(self.box)
        self.client.delete_messages([uid])
        self.client.close_folder()

    def connector(self, **more):
        given = {"mailbox": (self.box, self.other), "port": self.ports["imap"], "security": "none"}
        return Imap(host=HOST, login="team", **given | more)


@pytest.fixture
def account(ports, monkeypatch):
    monkeypatch.setenv("ERSTWHILE_IMAP_PASSWORD", PASSWORD)
    with client_at(ports) as client:
        yield Account(ports, client)


def test_mail_arrives_moves_and_goes_and_the_server_is_left_as_it_was(link, account, monkeypatch):
    monkeypatch.setattr(imap, "_MOST_IN_A_SEARCH", 2)
    account.add(FEE, 1)
    account.add("Oak uses Atlas.", 2, Date=None)
    account.add("Never sent.", 3, [r"\Draft"])
    account.add("For my eyes.", 4, Sensitivity="Private")
    box = link(account.connector(), shared=True)
    assert (box.sync(), box.sources()) == ((2, 0, 0), ["Oak uses Atlas.", FEE])
    box.assert_idle()
    account.client.select_folder(account.box, readonly=True)
    assert account.client.search("SEEN") == []
    account.delete(1)
    account.add(FEE, 1, box=account.other)
    assert box.sync() == NOTHING
    account.delete(2)
    account.add("Elm uses Nova.", 5, Date="Mon, 2 Mar 2099 09:00:00 +0100")
    assert (box.sync(), box.sources()) == ((1, 0, 1), ["Elm uses Nova.", FEE])


def test_a_new_uidvalidity_adds_nothing_twice_and_brings_back_nothing_erased(link, cli, account):
    client, texts = account.client, {1: FEE, 2: "Oak uses Atlas.", 3: "Fir uses Quill."}
    for number, text in texts.items():
        account.add(text, number)
    box = link(account.connector(), shared=True)
    box.sync()
    assert cli("erase", "source", dict(box.sources("text", "id"))[FEE], "--yes").exit_code == 0
    before = client.folder_status(account.box, "UIDVALIDITY")
    client.delete_folder(account.box)
    assert box.failure()[0] == "NOT_FOUND" and len(box.sources()) == 2

    def renewed():
        client.create_folder(account.box)
        same = client.folder_status(account.box, "UIDVALIDITY") == before
        return not (same and client.delete_folder(account.box))

    eventually(renewed)
    for number, text in ((4, "Elm uses Nova."), (3, texts[3]), (1, FEE)):
        account.add(text, number)
    assert (box.sync(), box.sources()) == ((1, 0, 1), ["Elm uses Nova.", "Fir uses Quill."])


def test_whose_it_is_and_refusals(link, account, monkeypatch):
    account.add(FEE, 1)
    with pytest.raises(Forbidden, match="being a mailbox"):
        link(account.connector())
    with pytest.raises(NotFound, match=account.box):
        link(account.connector(mailbox=("Nope",)), user="ann")
    with pytest.raises(Unavailable, match="certificate"):
        link(account.connector(security="tls", port=account.ports["imaps"]), user="ann")
    box = link(account.connector(), user="ann")
    assert (box.sync(), box.sources("scope")) == ((1, 0, 0), ["user:ann"])
    monkeypatch.setenv("ERSTWHILE_IMAP_PASSWORD", "an-old-word")
    code, message = box.failure()
    assert code == Unauthenticated.code and "an-old-word" not in message
