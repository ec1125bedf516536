"""`erstwhile verify`."""

from typing import Any

import click

from api.cli import operations as ops
from api.cli.client import Client
from api.cli.options import reads, say, say_json

EXIT_CODES = {"CURRENT": 0, "STALE": 1, "CONFLICTED": 3, "UNSUPPORTED": 4}


@click.command()
@click.argument("statement")
@reads
def verify(
    statement: str, workspace: str | None, as_json: bool, as_of: str | None, valid_at: str | None
) -> None:
    """Check a statement before acting on it.

    Exits 0 for CURRENT, 1 for STALE, 3 for CONFLICTED and 4 for UNSUPPORTED; 2 on an error.
    """
    result = Client(workspace).run(ops.verify(statement=statement, as_of=as_of, valid_at=valid_at))
    if as_json:
        say_json(result)
    else:
        _show(result)
    raise SystemExit(EXIT_CODES[result["verdict"]])


def _show(result: dict[str, Any]) -> None:
    say(f"{result['verdict']}: {result['reason']}")
    quoted = []
    if memory := result["memory"]:
        say(f"  Matched  {memory['content']} {memory['tag']}")
        quoted.append(_quote(memory["wording"], memory["source"], shown=memory["content"]))
        if closer := memory["closedBy"]:
            quoted.append(_quote(closer["span"]["text"], closer["source"]))
    if replacement := result["replacement"]:
        say(f"  Instead  {replacement['content']} {replacement['tag']}")
    for judged in filter(None, (result["support"], result["opposition"])):
        say(f"  Judged   {judged['label']} {judged['score']:.2f} by {judged['model']}")
        if judged["span"]["text"] not in quoted:
            _quote(judged["span"]["text"], judged["source"])
    if len(result["claims"]) > 1:
        for claim in result["claims"]:
            say(f"  {claim['verdict']:<12} {claim['span']['text']}")
    for span in result["unread"]:
        say(f"  Not read     {span['text']}")


def _quote(words: str, source: dict[str, Any], shown: str = "") -> str:
    """Words that have just been shown get only their origin."""
    origin = f"{source['author']}, {source['system']}, {source['statedAt'][:10]}"
    quote = "" if words == shown else f'"{" ".join(words.split())}" '
    say(f"           {quote}({origin})")
    return words
