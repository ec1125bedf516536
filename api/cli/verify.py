"""`erstwhile verify`."""

from typing import Any

import click

from api.cli.client import Client
from api.cli.options import reads, say, say_json

EXIT_CODES = {"CURRENT": 0, "STALE": 1, "CONFLICTED": 3, "UNSUPPORTED": 4}

_QUERY = """
query ($statement: String!, $asOf: Moment, $validAt: Moment) {
  verify(statement: $statement, asOf: $asOf, validAt: $validAt) {
    verdict action reason reader
    support { ...judged } opposition { ...judged }
    memory { ...proof } replacement { ...proof } chain { id content }
    claims { verdict reason span { start end text } }
    unread { start end text } claimless { start end text }
  }
}
fragment judged on Judgement {
  label score model span { start end text } source { id author system statedAt sha256 url }
}
fragment proof on Memory {
  id content tag wording validFrom validTo
  source { id author system statedAt sha256 url }
  closedBy { span { text } source { id author system statedAt sha256 url } }
}"""


@click.command()
@click.argument("statement")
@reads
def verify(
    statement: str, workspace: str | None, as_json: bool, as_of: str | None, valid_at: str | None
) -> None:
    """Check a statement before acting on it.

    Exits 0 for CURRENT, 1 for STALE, 3 for CONFLICTED and 4 for UNSUPPORTED; 2 on an error.
    """
    found = Client(workspace).graphql(_QUERY, statement=statement, asOf=as_of, validAt=valid_at)
    result = found["verify"]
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
        quoted.append(_quote(memory["wording"], memory["source"]))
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


def _quote(words: str, source: dict[str, Any]) -> str:
    origin = f"{source['author']}, {source['system']}, {source['statedAt'][:10]}"
    say(f'           "{" ".join(words.split())}" ({origin})')
    return words
