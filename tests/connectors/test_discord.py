import pytest

from connectors.discord import Discord
from graph.errors import Forbidden
from tests.connectors import stand_ins
from tests.connectors.linking import NOTHING
from tests.connectors.test_folder import FEE, NEW_FEE


@pytest.fixture
def discord(stand_in):
    return stand_in(stand_ins.Discord())


def channels(discord, *ids):
    return Discord(channels=ids or ("10",), api_url=discord.url)


def test_channels_and_their_public_threads(link, discord):
    said = discord.post(FEE, 3)
    discord.post("Deployed.", 3, bot=True, global_name=None, username="ci")
    last = discord.post("Hello.", 2)
    threads = [discord.thread(days, archived=True) for days in (30, 20, 10)] + [discord.thread(1)]
    for number, id_ in enumerate([*threads, discord.thread(1, type_=12)]):
        discord.post(f"In thread {number}.", 5, id_)
    chat = link(channels(discord))
    assert chat.sync() == (7, 0, 0)
    assert set(chat.sources("kind", "author")) == {("AGENT", "ci"), ("PERSON", "Dana Holt")}
    chat.assert_idle()

    said["content"] = NEW_FEE
    discord.messages["10"].remove(last)
    discord.channels[threads[0]]["thread_metadata"]["archived"] = False
    discord.post("A late reply.", 0, threads[0])
    assert chat.sync() == (1, 1, 1)
    del discord.channels[threads[1]]
    discord.messages[threads[2]] = []
    assert chat.sync(thorough=True) == (0, 0, 2)


def test_what_everyone_cannot_view_is_personal_or_refused(link, discord):
    closed = ["11", discord.thread(1, parent="11"), discord.thread(1, type_=12)]
    for id_ in closed:
        discord.post(f"Said in {id_}.", 1, id_)
        with pytest.raises(Forbidden, match="--user"):
            link(channels(discord, id_))
    chat = link(channels(discord, closed[0], closed[2]), user="ann")
    assert (chat.sync(), set(chat.sources("scope"))) == ((3, 0, 0), {"user:ann"})


def test_a_bot_that_is_shown_nothing_withdraws_nothing(link, discord):
    discord.post(FEE, 1)
    chat = link(channels(discord))
    chat.sync()
    discord.may_read_history = False
    assert chat.failure()[1].startswith("#general: Discord does not let the token read it")
    discord.flags = 0
    assert "Message Content" in chat.failure()[1]
    discord.token = "another"
    assert (chat.failure()[0], chat.sources()) == ("UNAUTHENTICATED", [FEE])


def test_rate_limits_and_faults(link, discord, waits):
    chat, spent = link(channels(discord)), {"X-RateLimit-Remaining": "0"}
    discord.mishaps = [
        ("@me", 200, {"flags": 1 << 18}, spent | {"X-RateLimit-Reset-After": "4.2"}),
        ("messages", 429, {"retry_after": 11.8, "global": True}, {}),
        ("messages", 429, "<html>Slow down</html>", {"Retry-After": "20"}),
    ]
    assert (chat.sync(), waits) == (NOTHING, [4, 12, 20])
    discord.mishaps = [("messages", 503, "", {})] * 5
    assert chat.failure() == ("UNAVAILABLE", "Discord does not answer as it should (HTTP 503).")
    assert waits[3:] == [1, 2, 4, 8]
