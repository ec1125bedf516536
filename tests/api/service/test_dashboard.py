"""How the dashboard is built and served. dashboard/tests walks it in a browser."""

import json
import os
import sys

import httpx
import pytest
from starlette.applications import Starlette
from starlette.testclient import TestClient

from api.http import dashboard
from dashboard import hatch_build

BROWSER = {"Accept": "text/html,*/*"}


def serving(bundle):
    return TestClient(Starlette(routes=dashboard.routes(bundle)))


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "dashboard"
    (folder / "public" / "assets").mkdir(parents=True)
    (folder / "src").mkdir()
    (folder / "public" / "index.html").write_text("the dashboard")
    (folder / "public" / "graphiql.html").write_text("the editor")
    (folder / "public" / "assets" / "dashboard.js").write_text("first()")
    (folder / "package.json").write_text(json.dumps({"devDependencies": {"linter": "1"}}))
    return folder


@pytest.fixture
def tools(tmp_path, monkeypatch):
    """Stand-ins for node and npm. npm's runs are logged, and a file named `offline` fails them."""
    if sys.platform == "win32":
        pytest.skip("The stand-ins are shell scripts.")
    folder = tmp_path / "tools"
    folder.mkdir()
    scripts = {
        "node": 'cp -R public "$3"',
        "npm": f'cd "{folder}"; cat "$OLDPWD/package.json" >> log\n'
        'if [ -e offline ]; then echo "no route to the registry" >&2; exit 1; fi',
    }
    for name, body in scripts.items():
        version = 'if [ "$1" = --version ]; then echo v22.1.0; exit; fi'
        (folder / name).write_text(f"#!/bin/sh\n{version}\n{body}\n")
        (folder / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    return folder


def test_the_bundle_is_built_once_for_each_change_and_without_test_tools(project, tools):
    bundle = project.parent / "static"
    for _ in range(2):
        assert hatch_build.ensure_bundle(project, bundle) is None
    assert (tools / "log").read_text() == "{}"

    (project / "public" / "assets" / "dashboard.js").write_text("second()")
    hatch_build.ensure_bundle(project, bundle)
    assert serving(bundle).get("/assets/dashboard.js").text == "second()"


def test_a_failed_build_is_explained_at_the_root_and_tried_again(project, tools):
    bundle = project.parent / "static"
    (tools / "offline").touch()
    assert "npm install" in hatch_build.ensure_bundle(project, bundle)
    answer = serving(bundle).get("/")
    assert answer.status_code == 503
    assert "no route to the registry" in answer.text
    assert serving(bundle).get("/assets/dashboard.js").status_code == 404

    (tools / "offline").unlink()
    hatch_build.ensure_bundle(project, bundle)
    assert serving(bundle).get("/").text == "the dashboard"


@pytest.mark.parametrize(("path", "text"), [("/", "the dashboard"), ("/graphql", "the editor")])
def test_pages_may_load_only_from_this_host(project, path, text):
    answer = serving(project / "public").get(path, headers=BROWSER)
    policy = answer.headers["content-security-policy"].split("; ")
    assert answer.text == text
    assert {"default-src 'none'", "script-src 'self'", "connect-src 'self'"} <= set(policy)


def test_only_a_browsers_visit_is_taken_from_the_api(url):
    visit = httpx.get(f"{url}/graphql", headers=BROWSER)
    assert "script-src 'self'" in visit.headers["content-security-policy"]
    query = {"query": "{ __typename }"}
    for answer in (
        httpx.get(f"{url}/graphql", params=query, headers=BROWSER),
        httpx.post(f"{url}/graphql", json=query, headers=BROWSER),
    ):
        assert answer.json()["data"] == {"__typename": "Query"}
