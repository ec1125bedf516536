"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import graphql
import pytest

from api.cli import COMMANDS
from api.graphql.schema import schema

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text() for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def examples(pattern):
    return [
        pytest.param(found, id=f"{path.name}-{number}")
        for path, text in PAGES.items()
        for number, found in enumerate(re.findall(pattern, text, re.MULTILINE))
    ]


@pytest.mark.parametrize("example", examples(r"^\$ erstwhile (verify -w demo .+)\n(\w+)"))
def test_a_verdict_is_as_shown(cli, demo, example):
    command, verdict = example
    assert cli(*shlex.split(command), "-w", demo.name).stdout.startswith(verdict)


@pytest.mark.parametrize("document", examples(r"^```graphql\n((?:.*\n)+?)```"))
def test_a_graphql_example_fits_the_schema(document):
    assert graphql.validate(schema._schema, graphql.parse(document)) == []


@pytest.mark.parametrize("page", ["clocks.md", "policy.md"])
def test_the_queries_on_the_demo_answer(demo, page):
    (query,) = re.findall(r"```graphql\n(\{\n(?:.*\n)+?)```", PAGES[ROOT / "docs" / page])
    expected = {"clocks.md": ("200 ms", "150 ms", "100 ms"), "policy.md": ("'verdict': 'STALE'",)}
    answer = str(demo.call(query))
    assert [part for part in expected[page] if part not in answer] == []


def test_links_lead_somewhere_and_the_index_lists_every_page():
    links = {
        path: {
            (path.parent / target).resolve() for target in re.findall(r"\]\(([\w./-]+)[#)]", text)
        }
        for path, text in PAGES.items()
    }
    assert [target for targets in links.values() for target in targets if not target.exists()] == []
    index = ROOT / "docs" / "README.md"
    assert PAGES.keys() - links[index] == {ROOT / "README.md", index}


def test_links_to_a_section_find_it():
    def sections(path):
        headings = re.findall(r"^#+ (.+)", PAGES[path], re.MULTILINE)
        return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}

    links = [
        ((path.parent / page).resolve() if page else path, section)
        for path, text in PAGES.items()
        for page, section in re.findall(r"\]\(([\w./-]*)#([\w-]+)\)", text)
    ]
    assert links and [link for link in links if link[1] not in sections(link[0])] == []


def test_every_command_is_listed():
    listed = PAGES[ROOT / "docs" / "api.md"]
    assert [name for name in COMMANDS if f"`{name}`" not in listed] == []
