import json
import re
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from standardwebhooks import Webhook, WebhookVerificationError

from api.app import create_app
from api.cli import main
from api.settings import Settings
from graph.store import outboxes
from memory.alerts import delivery, events, webhooks
from memory.alerts.delivery import Courier
from memory.alerts.destinations import load_destinations
from tests.harness import Refused, Space, claim, serving, source

LOG = """mutation ($c: ClaimInput) { verifyAndLog(agent: "billing-bot", claim: $c) { action } }"""
PAGE = (Path(__file__).parents[3] / "docs/alerts.md").read_text()
[RECEIVING] = re.findall(r"```python\n(.*?)```", PAGE, re.S)


def price(value, of="Atlas"):
    return claim(of, "price", value=value)


@pytest.fixture
def courier(service, space, receiver, alerts_file, monkeypatch):
    """Names a destination. Its courier is driven by hand, and never rests."""
    monkeypatch.setattr(delivery, "REST", 0)
    monkeypatch.setattr(delivery, "IDLE_SECONDS", 0)

    def start(**fields):
        path = alerts_file(url=receiver.url, workspaces=[space.name], **fields)
        made = Courier(service, *load_destinations(path))
        made.open()
        made.restarted = lambda: Courier(service, *load_destinations(path))
        return made

    return start


def outbox_of(courier):
    [(_, outbox)] = courier.open()
    return outbox


def contents(receiver):
    return [alert["data"]["changes"][0]["memory"]["content"] for alert in receiver.received]


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_each_event_is_told_once_in_order_and_signed(space, receiver, courier):
    space.state(price("5k"))
    sending = courier(watch=["Borealis"])
    for _ in range(2):
        assert space.call(LOG, c=price("5k"))["verifyAndLog"]["action"] == "ALLOW"
    space.state(price("6k"), stance="CHANGES")
    space.state(price("7k"), by=source(author="Eli"))
    space.state(price("1k"), by=source("AGENT"))
    space.state(claim("Jon", "works_at", "Borealis"))
    sending.sweep()
    sending.restarted().sweep()

    assert [alert["type"] for alert in receiver.received] == [
        "clearance.overtaken",
        "contradiction.opened",
        "review.waiting",
        "entity.changed",
    ]
    cleared, disputed, waiting, changed = (alert["data"] for alert in receiver.received)
    assert (cleared["agent"], cleared["outcome"]) == ("billing-bot", "REVISED")
    assert "5k" in cleared["memory"]["content"] and "6k" in cleared["replacement"]["content"]
    assert {side["author"] for side in disputed["sides"]} == {"Dana", "Eli"}
    assert "1k" in waiting["items"][0]["content"] and changed["entity"] == "Borealis"
    for heard in receiver.attempts:
        exec(RECEIVING, names := {"secret": receiver.secret, **vars(heard)})
        assert names["alert"] == heard.json
        with pytest.raises(WebhookVerificationError):
            Webhook(receiver.secret).verify(heard.body + b" ", heard.headers)


def test_a_cleared_fact_that_ends_by_its_date_is_told(space, receiver, courier, monkeypatch):
    sending, end = courier(), datetime.now(UTC) + timedelta(days=2)
    space.state(price("5k"), validTo=end.isoformat())
    space.call(LOG, c=price("5k"))
    sending.sweep()
    assert not receiver.attempts
    monkeypatch.setattr("memory.view.datetime", SimpleNamespace(now=lambda _: end))
    sending.sweep()
    assert datetime.fromisoformat(receiver.received[0]["timestamp"]) == end


def test_a_failure_holds_the_rest_back_and_a_restart_loses_nothing(space, receiver, courier):
    sending = courier(watch=["Atlas", "Nova"])
    space.state(price("5k"))
    space.state(price("9k", "Nova"))
    receiver.answers += [(500, {}), (429, {"Retry-After": "900"})]
    sending.sweep()
    sending.sweep()
    assert len(receiver.attempts) == 1 and "status 500" in outbox_of(sending).error
    sending.restarted().sweep()
    assert outbox_of(sending).retry_at > datetime.now(UTC) + timedelta(seconds=800)
    sending.restarted().sweep()
    assert ["5k" in text for text in contents(receiver)] == [True, False]
    ids = [heard.headers["webhook-id"] for heard in receiver.attempts]
    assert len(ids) == 4 and len(set(ids[:3])) == 1 and ids[3] != ids[0]
    assert (outbox_of(sending).failures, outbox_of(sending).delivered) == (0, 2)


def test_silence_and_a_redirect_are_failures_and_the_wait_grows(
    space, receiver, courier, monkeypatch
):
    sending, waits = courier(watch=["Atlas"]), []
    space.state(price("5k"))
    receiver.answers += [(307, {"Location": receiver.url}), (None, {})]
    for cause, timeout in (("redirect", 15), ("silent", 0.2)):
        monkeypatch.setattr(webhooks, "TIMEOUT_SECONDS", timeout)
        sending.restarted().sweep()
        outbox = outbox_of(sending)
        assert cause in outbox.error
        waits.append((outbox.retry_at - outbox.failing_since).total_seconds())
    assert not receiver.received and 5 <= waits[0] < 10 <= waits[1]


def test_more_than_a_queue_holds_is_still_told_in_order(space, receiver, courier, monkeypatch):
    monkeypatch.setattr(events, "MOST_QUEUED", 2)
    sending = courier(watch=["Atlas"])
    for name in ("Ann", "Bo", "Cy"):
        space.state(claim(name, "uses", "Atlas"))
    sending.sweep()
    assert len(receiver.received) == 2
    sending.sweep()
    assert [text.split()[0] for text in contents(receiver)] == ["Ann", "Bo", "Cy"]


def test_only_one_service_sends_at_a_time(database, space, receiver, courier):
    sending = courier(watch=["Atlas"])
    space.state(price("5k"))
    assert outboxes.hold(database, outbox_of(sending), "other", delivery.LEASE)
    sending.sweep()
    assert not receiver.attempts
    outboxes.hold(database, outbox_of(sending), "other", timedelta(0))  # as if it had died
    sending.sweep()
    assert len(receiver.received) == 1


def test_a_slow_look_keeps_its_turn(database, space, receiver, courier, monkeypatch):
    def held_until():
        cypher = "MATCH (o:Outbox {uid: $uid}) RETURN o.held_until"
        return database.read(cypher, uid=outbox_of(slow).uid)

    def refilled(*given):
        first = held_until()
        until(lambda: held_until() > first)
        return real(*given)

    slow, real = courier(watch=["Atlas"]), delivery.refilled
    monkeypatch.setattr(delivery, "LEASE", timedelta(seconds=0.3))
    monkeypatch.setattr(delivery, "refilled", refilled)
    space.state(price("5k"))
    slow.sweep()
    assert len(receiver.received) == 1


def test_a_second_service_heeds_the_wait_that_the_first_was_told(space, receiver, courier):
    first = courier(watch=["Atlas"])
    second = first.restarted()
    receiver.answers.append((429, {"Retry-After": "600"}))
    space.state(price("5k"))
    first.sweep()
    second.sweep()
    assert len(receiver.attempts) == 1


def test_what_is_personal_goes_only_to_its_owner(space, receiver, courier):
    me = space.call("{ system { caller { user } } }")["system"]["caller"]["user"]
    shared, other, own = (courier(watch=["Atlas"], user=user) for user in (None, "bob", me))
    space.state(price("5k"), by=source(visibility="PERSONAL"))
    space.call(LOG, c=price("5k"))
    space.state(price("6k"), by=source(visibility="PERSONAL"), stance="CHANGES")
    space.state(price("7k"), by=source(author="Eli", visibility="PERSONAL"))
    space.state(price("1k"), by=source("AGENT", visibility="PERSONAL"))
    shared.sweep()
    other.sweep()
    assert not receiver.attempts
    own.sweep()
    assert len({alert["type"] for alert in receiver.received}) == 4


def test_what_is_erased_while_it_waits_is_not_sent(space, receiver, courier):
    sending = courier(watch=["Atlas"])
    space.state(claim("Jon", "uses", "Atlas"))
    receipt = space.state(price("5k"))
    receiver.answers.append((503, {}))
    sending.sweep()
    space.call("mutation ($s: ID!) { eraseSource(id: $s) { id } }", s=receipt["sources"][0]["id"])
    sending.restarted().sweep()
    assert contents(receiver) == ["Jon uses Atlas."] and not outbox_of(sending).queue


def test_a_sources_words_are_only_text_in_slack(space, receiver, courier):
    sending = courier(watch=["Atlas"], format="slack", secret_env=None)
    space.state(claim("Atlas", "motto", value="<!channel> & co"))
    sending.sweep()
    [message] = receiver.received
    assert "&lt;!channel&gt; &amp; co" in message["text"] and message["mrkdwn"] is False


def test_the_service_sends_and_shows_a_failure_until_an_admin_skips_it(
    service, keys, space, receiver, alerts_file
):
    path = alerts_file(url=receiver.url, workspaces=[space.name], watch=["Atlas"])
    receiver.answers.append((400, {"Retry-After": "900"}))
    admin = keys.add("dana", "ADMIN")
    with serving(create_app(service, Settings(alerts_file=path), keys)) as url:

        def alerts(*words):
            given = {"ERSTWHILE_URL": url, "ERSTWHILE_KEY": admin}
            return CliRunner().invoke(main, ["alerts", *words, "-w", space.name], env=given)

        space.state(price("5k"))
        space.state(claim("Jon", "uses", "Atlas"))
        until(lambda: alerts("list").exit_code == 1)
        assert "status 400" in alerts("list").stdout
        shown = alerts("list", "--json").stdout
        assert "hidden" not in shown
        with pytest.raises(Refused, match="admin"):
            Space(url, space.name, keys.add("bo")).call("mutation { retryAlerts { name } }")
        until(lambda: alerts("retry", json.loads(shown)[0]["name"], "--skip").exit_code == 0)
        until(lambda: "OK" in alerts("list").stdout and receiver.received)
    assert contents(receiver) == ["Jon uses Atlas."]
