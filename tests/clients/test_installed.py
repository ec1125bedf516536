"""Each client is built, installed outside the checkout, and run against the real service."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.harness import closed_port

CLIENTS = Path(__file__).parents[2] / "clients"


def run(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.skipif(not shutil.which("uv"), reason="It needs uv.")
def test_the_python_client(example, tmp_path):
    run(tmp_path, "uv", "build", "--quiet", "--wheel", "--out-dir", ".", CLIENTS / "python")
    run(tmp_path, "uv", "venv", "--quiet", "--python", sys.executable, "env")
    run(tmp_path, "uv", "pip", "install", "--quiet", "--python", "env", *tmp_path.glob("*.whl"))
    installed = run(tmp_path, "uv", "pip", "freeze", "--python", "env")
    assert "httpx" in installed and "spacy" not in installed and "neo4j" not in installed
    python = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin") / "python"
    code = f"{example('Python')}\n{example('A function')}\n"
    code += "print(check['verdict'], place_order('Nova', 'K-1'))"
    assert run(tmp_path, python, "-I", "-c", code) == "CURRENT Ordered K-1 through Nova.\n"


@pytest.mark.skipif(not shutil.which("npm"), reason="It needs Node.js.")
def test_the_typescript_client(example, space, faulty, tmp_path):
    source, app, npm = tmp_path / "source", tmp_path / "app", shutil.which("npm")
    built = shutil.ignore_patterns("node_modules", "dist", "*.tgz")
    shutil.copytree(CLIENTS / "typescript", source, ignore=built)
    quietly = ("--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline")
    run(source, npm, "install", *quietly)
    run(source, npm, "pack")
    app.mkdir()
    (app / "package.json").write_text("{}")
    run(app, npm, "install", *quietly, *source.glob("*.tgz"))
    program = example("TypeScript") + Path(__file__).with_name("using.mts").read_text()
    (app / "main.mts").write_text(program)
    compiler = source / "node_modules/typescript/bin/tsc"
    run(app, "node", compiler, "--strict", "--module", "nodenext", "--target", "es2022", "main.mts")
    with closed_port() as closed:
        printed = run(app, "node", "main.mjs", space.name, faulty.url, closed, *faulty.attempts)

    seen = json.loads(printed)
    assert "Nova" in seen.pop("stale")
    assert seen == {
        "then": "CURRENT",
        "placed": "Sent to Nova.",
        "down": True,
        "bad": ["BAD_MOMENT", "asOf"],
        "imported": "2025-01-06",
        "verdicts": ["UNSUPPORTED", "CURRENT"],
        "recalled": ["The Acme fee is $500."],
        "timeline": 1,
        "changes": ["RECORDED"],
        "errors": [kind for kind, *_ in faulty.attempts.values() for _ in range(2)],
    }
    for fault, (_, of_read, of_write) in faulty.attempts.items():
        assert faulty.heard.count(fault) == of_read + of_write, fault
