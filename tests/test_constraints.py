import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]


def _for_this_machine(lines):
    found = map(Requirement, lines)
    return {canonicalize_name(r.name): r for r in found if not r.marker or r.marker.evaluate()}


def test_every_dependency_has_a_pin_that_it_allows():
    """To mend a failure, run the command at the top of constraints.txt."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    text = (ROOT / "constraints.txt").read_text()
    pins = _for_this_machine(line for line in text.splitlines() if not line.startswith("#"))
    extras = [line for lines in project["optional-dependencies"].values() for line in lines]
    for name, wanted in _for_this_machine(project["dependencies"] + extras).items():
        [pin] = pins[name].specifier
        assert pin.operator == "==" and pin.version in wanted.specifier, name
    assert "://" not in text
