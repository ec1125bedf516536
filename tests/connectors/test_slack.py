import pytest

from connectors import history
from connectors.slack import Slack
from graph.errors import BadInput, Forbidden
from tests.connectors import stand_ins
from tests.connectors.linking import NOTHING
from tests.connectors.stand_ins import TOKEN, ago
from tests.connectors.test_folder import FEE, NEW_FEE, fee
from tests.harness import claim, closed_port, everything_stored, exported, source


@pytest.fixture
def slack(stand_in):
    return stand_in(stand_ins.Slack())


def channels(slack, *names, **more):
    return Slack(channels=names or ("#general",), api_url=slack.url, **more)


def test_messages_late_replies_edits_and_deletions(link, space, slack):
    root, said = slack.post("Who knows the terms?", 20), slack.post(FEE, 19)
    slack.post("<@U01> has joined", 18, subtype="channel_join")
    slack.post("Build passed for <@U01>.", 17, user="U99", bot_id="B1", username="ci")
    chat = link(channels(slack))
    assert (chat.sync(thorough=True), chat.stored.place) == ((3, 0, 0), "#general")
    assert ("AGENT", "Build passed for Dana Holt.") in chat.sources("kind", "text")
    chat.assert_idle()

    reply = slack.post("Oak uses Atlas.", 1, under=root)
    slack.post("Elm uses Nova.", 1, under=root, subtype="thread_broadcast")
    said["text"] = NEW_FEE
    assert chat.sync() == (2, 1, 0)
    assert [space.verdict(fee(a)) for a in ("$5,000", "$6,000")] == ["STALE", "CURRENT"]
    assert (reply["text"], f"C01/{root['ts']}") in chat.sources("text", "thread")
    reply["text"] = "Oak uses Quill."
    assert chat.sync(thorough=True) == (0, 1, 0)
    slack.messages["C01"] = [m for m in slack.messages["C01"] if "thread_ts" not in m]
    assert chat.sync() == (0, 0, 2)
    slack.post("Fir uses Nova.", 1, under=root)
    chat.sync()
    slack.messages["C01"] = []
    assert (chat.sync(), chat.sources()) == ((0, 0, 4), [])


def test_most_syncs_read_only_the_latest_and_the_sweep_reads_all(link, slack, monkeypatch):
    monkeypatch.setattr(history, "AT_LEAST", 1)
    oldest, *_ = [slack.post(f"Note {days}.", days) for days in range(90, 0, -10)]
    chat = link(channels(slack, since=ago(95).date()))
    assert chat.sync() == (9, 0, 0)
    slack.post("Before it all.", 99)
    slack.post("A late reply.", 0, under=slack.messages["C01"][1])
    slack.messages["C01"].remove(oldest)
    slack.calls.clear()
    assert (chat.sync(), slack.calls.count("conversations.history")) == (NOTHING, 2)
    assert chat.sync(thorough=True) == (1, 0, 1)


def test_what_a_free_plan_hides_is_not_deleted(link, slack):
    slack.post(FEE, 100)
    later = slack.post("Hello.", 5)
    chat = link(channels(slack))
    chat.sync()
    slack.hidden_before = later["ts"]
    assert chat.sync(thorough=True) == NOTHING


def test_mending_a_typo_revives_nothing(link, space, slack):
    said, job = (
        slack.post("Mara Lind works at Acme. Helo.", 9),
        claim("Mara Lind", "works_at", "Acme"),
    )
    chat = link(channels(slack))
    chat.sync()
    space.state(job, by=source(author="Jon", statedAt=ago(5).isoformat()), stance="ENDS")
    said |= {"text": "Mara Lind works at Acme. Hello.", "edited": {"ts": f"{ago(0).timestamp()}"}}
    assert (chat.sync(), space.verdict(job)) == ((0, 1, 0), "STALE")


def test_closed_conversations(link, slack):
    for id_ in slack.channels:
        slack.post(f"Said in {id_}.", 1, id_)
    with pytest.raises(Forbidden, match=r"#board: .*private channel.*--shared"):
        link(channels(slack, "C02"))
    with pytest.raises(Forbidden, match="direct conversation"):
        link(channels(slack, "D01"), shared=True)
    chat = link(channels(slack, "C02", "C01", "D01"), user="ann", shared=True)
    del slack.channels["C02"]
    assert chat.failure()[0] == "NOT_FOUND"
    assert chat.sources("text", "scope") == [
        ("Said in C01.", "shared"),
        ("Said in D01.", "user:ann"),
    ]


def test_a_channel_that_turns_private_is_no_longer_shared(link, slack):
    slack.post(FEE, 1)
    chat = link(channels(slack), user="ann")
    chat.sync()
    slack.channels["C01"]["is_private"] = True
    assert (chat.sync(), chat.sources("scope")) == ((1, 0, 1), ["user:ann"])


def test_rate_limits_faults_and_an_expired_token(link, space, database, slack, waits, caplog):
    slack.post(FEE, 1)
    chat, limited = link(channels(slack)), {"ok": False, "error": "ratelimited"}
    slack.mishaps = [
        ("history", 429, limited, {"retry-after": "30"}),
        ("history", 502, "<html>Bad gateway</html>", {}),
        ("users", 200, {"ok": False, "error": "internal_error"}, {}),
    ]
    assert (chat.sync(), waits) == ((1, 0, 0), [30, 2, 1])
    slack.mishaps = [("history", 429, limited, {"Retry-After": "7200"})]
    assert chat.failure()[0] == "RATE_LIMITED"
    assert ago(-0.08) < chat.stored.due_at < ago(-0.09)
    slack.mishaps = [("history", 200, {"ok": False, "error": f"odd {TOKEN}"}, {})]
    assert chat.failure() == ("UNAVAILABLE", "Slack refused a request (odd [secret]).")
    slack.token = "another"
    code, message = chat.failure()
    assert code == "UNAUTHENTICATED" and "ERSTWHILE_SLACK_TOKEN" in message
    kept = (everything_stored(database, space.name), chat.stored, exported(space), caplog.text)
    assert TOKEN not in str(kept) and chat.sources() == [FEE]


def test_the_token_does_not_go_to_a_proxy_for_this_machine(link, slack, monkeypatch):
    with closed_port() as proxy:
        monkeypatch.setenv("http_proxy", proxy)
        link(channels(slack))
        monkeypatch.setenv("no_proxy", "elsewhere.example")
        with pytest.raises(BadInput, match="NO_PROXY"):
            link(channels(slack), name="other")
