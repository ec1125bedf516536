import re
from pathlib import Path

from connectors import TYPES
from tests.connectors.stand_ins import StandIn
from tests.connectors.test_folder import FEE, NEW_FEE

ROOT = Path(__file__).parents[2]
GUIDE = (ROOT / "CONTRIBUTING.md").read_text()
exec(re.search(r"```python\n(.+?)```", GUIDE, re.DOTALL)[1], EXAMPLE := {"__name__": __name__})
Example = EXAMPLE["Wiki"]


class Wiki(StandIn):
    scheme = "Bearer"

    def answer(self, path, query, headers):
        return 200, self.pages if path == "pages" else self.pages[0], {}


def test_the_example_connector_works(cli, operator, registry, stand_in, monkeypatch):
    monkeypatch.setitem(TYPES, "wiki", f"{__name__}:Example")
    wiki, page = stand_in(Wiki()), {"id": "1", "editor": "Dana", "at": "2026-01-05T09:00:00Z"}
    wiki.pages = [page | {"version": 1, "markdown": FEE}]
    assert FEE in cli("connect", "wiki", wiki.url, "--yes").stdout
    assert "1 new" in cli("connectors", "sync").stdout
    wiki.pages = [page | {"version": 2, "markdown": NEW_FEE}]
    assert "0 new, 1 edited" in cli("connectors", "sync").stdout
    wiki.pages = []
    assert "0 edited, 1 withdrawn" in cli("connectors", "sync").stdout


def test_the_paths_that_it_names_exist():
    paths = re.findall(r"[`(]((?:[a-z]+/)+[\w.]*)[`)]", GUIDE)
    assert len(paths) > 20 and [path for path in paths if not (ROOT / path).exists()] == []
