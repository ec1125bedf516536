import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from api.cli import main
from graph.errors import BadInput
from memory.alerts.destinations import load_destinations

URL = "https://ops.example/hidden"


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({}, "exactly one of url and url_env"),
        ({"url": "ops.example/hidden"}, "must begin with https://"),
        ({"url_env": "NOT_SET_ANYWHERE"}, "NOT_SET_ANYWHERE is not set"),
        ({"url_env": URL}, "not its value"),
        ({"url": URL, "secret_env": None}, "Give secret_env"),
        ({"url": URL, "secret_env": "PATH"}, "24 to 64 bytes"),
        ({"url": URL, "event": ["review.waiting"]}, "destination 1 event: Extra"),
        ({"url": URL, "events": ["review.waiting"], "watch": ["Atlas"]}, "watch needs"),
    ],
)
def test_a_fault_is_named_without_the_address(alerts_file, fields, cause):
    with pytest.raises(BadInput, match=cause) as refused:
        load_destinations(alerts_file(**fields))
    assert "hidden" not in str(refused.value)


def test_a_file_that_cannot_be_used(alerts_file, tmp_path):
    path = alerts_file(url=URL)
    for text, cause in ((f"{path.read_text()}\n" * 2, "Two destinations"), ("[[", "not TOML")):
        path.write_text(text)
        with pytest.raises(BadInput, match=cause):
            load_destinations(path)
    with pytest.raises(BadInput, match="cannot be read"):
        load_destinations(tmp_path / "absent.toml")


def test_the_manuals_file_loads_with_a_new_secret(tmp_path, monkeypatch):
    page = (Path(__file__).parents[3] / "docs/alerts.md").read_text()
    (path := tmp_path / "alerts.toml").write_text(re.findall(r"```toml\n(.*?)```", page, re.S)[0])
    monkeypatch.setenv("OPS_SECRET", CliRunner().invoke(main, ["alerts", "secret"]).stdout)
    monkeypatch.setenv("SLACK_WEBHOOK", URL)
    ops, channel = load_destinations(path)
    assert (len(ops.secrets[0]), channel.url, channel.secrets) == (32, URL, ())
    assert "hidden" not in repr(channel)
