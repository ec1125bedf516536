import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from api.cli import main
from api.settings import Settings, load_settings, variable_for
from graph.errors import BadInput

ROOT = Path(__file__).parents[3]
EXAMPLE = dict(re.findall(r"^#([A-Z0-9_]+)=(.*)$", (ROOT / ".env.example").read_text(), re.M))


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    for name in EXAMPLE:
        monkeypatch.setenv(name, "")  # so that whatever a test leaves there is undone
        monkeypatch.delenv(name)


def test_the_example_lists_every_setting_and_no_other():
    sources = (
        f for p in ("api", "memory", "extraction", "graph") for f in (ROOT / p).rglob("*.py")
    )
    named = {name for f in sources for name in re.findall(r"ERSTWHILE_\w+", f.read_text())}
    assert EXAMPLE.keys() == named | set(map(variable_for, Settings.model_fields))


def test_the_example_gives_the_defaults(monkeypatch):
    defaults = Settings()
    for name, value in EXAMPLE.items():
        monkeypatch.setenv(name, value)
    assert Settings() == defaults


def test_a_flag_comes_before_the_environment(monkeypatch):
    monkeypatch.setenv("ERSTWHILE_PORT", "9000")
    assert (load_settings(port=None).port, load_settings(port=0).port) == (9000, 0)


def test_origins_are_read_as_people_write_them(monkeypatch):
    monkeypatch.setenv("ERSTWHILE_CORS_ORIGINS", "https://App.example/, http://localhost:3000")
    assert load_settings().cors_origins == ["https://app.example", "http://localhost:3000"]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ERSTWHILE_PORT", "eighty"),
        ("ERSTWHILE_NEO4J_HEAP", "1 gigabyte"),
        ("ERSTWHILE_CORS_ORIGINS", "*"),
        ("ERSTWHILE_CORS_ORIGINS", "app.example"),
        ("ERSTWHILE_LOG_LEVEL", "loud"),
    ],
)
def test_a_bad_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(BadInput, match=name):
        load_settings()


def test_dot_env_is_read_and_a_bad_address_is_not_repeated(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".env").write_text("NEO4J_URI=postgres://user:hunter22@db\r\n", "utf-8-sig")
    result = CliRunner().invoke(main, ["keys", "list"])
    assert result.exit_code == 2
    assert "NEO4J_URI: It must be like bolt://" in result.output
    assert "hunter22" not in result.output


def test_compose_points_every_model_at_the_host_and_not_at_the_container():
    compose = (ROOT / "docker-compose.yml").read_text()
    fields = Settings.model_fields.items()
    local = [variable_for(n) for n, f in fields if "//127.0.0.1" in str(f.default)]
    assert local
    for name in local:
        assert f"{name}: ${{{name}:-http://host.docker.internal:" in compose
