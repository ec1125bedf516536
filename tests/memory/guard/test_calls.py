import json
import re
from pathlib import Path

import pytest

from tests.api.agents.doors import mcp_tools
from tests.harness import Refused, claim

FIELDS = """action verdict advice replacement { content }
    arguments { path verdict action statement }"""
GIVEN = "tool: $tool, arguments: $arguments, description: $about, template: $template, strict: $s"
DECLARED = "$tool: String!, $arguments: String!, $about: String, $template: String, $s: Boolean"
ORDER = "Places an order with the warehouse."
TIDEWATER = {"customer": "Tidewater Foods"}


def check(space, tool, arguments, about=None, *, template=None, strict=False, as_of=None):
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    query = f"query ({DECLARED}, $t: Moment) {{ verifyCall({GIVEN}, asOf: $t) {{ {FIELDS} }} }}"
    given = {"tool": tool, "arguments": text, "about": about, "template": template}
    return space.call(query, **given, s=strict, t=as_of)["verifyCall"]


def logged(space, tool, arguments, strict=False):
    query = f'mutation ({DECLARED}) {{ c: verifyCallAndLog(agent: "bot", {GIVEN}) {{ action }} }}'
    return space.call(query, tool=tool, arguments=json.dumps(arguments), s=strict)["c"]["action"]


def held(found):
    return {a["path"]: a["verdict"] for a in found["arguments"] if a["action"] != "ALLOW"}


def test_an_order_through_atlas_is_blocked_and_nova_is_named(demo):
    order = {"system": "Atlas", "sku": "K-204", "page_size": 200, "urgent": True}
    found = check(demo, "place_order", order, ORDER)
    assert (found["action"], held(found)) == ("BLOCK", {"system": "STALE"})
    assert "Nova" in found["replacement"]["content"] and "Nova" in found["advice"]
    assert check(demo, "place_order", order, ORDER, as_of="2026-03-01")["action"] == "ALLOW"
    mended = check(demo, "place_order", order | {"system": "Nova"}, ORDER)
    assert (mended["action"], mended["verdict"]) == ("ALLOW", "CURRENT")


@pytest.mark.parametrize(
    ("tool", "arguments", "expected"),
    [
        (
            "send_mail",
            {"to": "kit@ex.example", "body": "Hi Kit,\nJoss Pemberton leads the Dispatch team."},
            {"body": "STALE"},
        ),
        ("send_mail", {"html": "<p>Hello.</p><p>Use <b>Atlas</b> for warehouse operations.</p>"},
         {"html": "STALE"}),
        ("Bash", {"command": "wms sync --warehouse-system atlas --all"}, {"command": "STALE"}),
        ("plan_renewal", {**TIDEWATER, "renewal": "2026-08-14"}, {"renewal": "STALE"}),
        ("setSlo", {"apis": [{"name": "tracking", "latency": 150}]}, {"apis[0].latency": "STALE"}),
        ("mail_lead", {"team": "Dispatch", "to": "joss.pemberton@ex.example"}, {"to": "STALE"}),
        ("apply_discount", {**TIDEWATER, "rate": 0.12}, {"rate": "CONFLICTED"}),
        ("approve_order", {**TIDEWATER, "credit_limit": 50000}, {"credit_limit": "UNSUPPORTED"}),
        ("approve_order", {**TIDEWATER, "credit_limit": 5000, "lines": 150}, {}),
        ("plan_renewal", {"customer": "Harbour Mills", "renewal": "2026-08-14"}, {}),
        ("send_mail", {"body": "Hi Kit,\nThe lift is being serviced this afternoon.\nThanks"}, {}),
        ("mcp__wms__search_warehouse_orders", {"system": "Atlas"}, {}),
        ("decommission_warehouse_system", {"system": "Atlas"}, {}),
        ("copy_warehouse_stock", {"from": "Atlas", "to": "Nova"}, {}),
        ("get_and_ship_warehouse_order", {"system": "Atlas"}, {"system": "STALE"}),
    ],
)  # fmt: skip
def test_only_the_part_that_is_in_doubt_is_held(demo, tool, arguments, expected):
    found = check(demo, tool, arguments)
    assert held(found) == expected
    action = "BLOCK" if "STALE" in expected.values() else "REVIEW" if expected else "ALLOW"
    assert found["action"] == action


def test_the_manuals_examples(demo):
    page = (Path(__file__).parents[3] / "docs/tool-calls.md").read_text()
    found = (demo.call(query) for query in re.findall(r"```graphql\n(.*?)```", page, re.S))
    assert [each["verifyCall"]["action"] for each in found] == ["BLOCK", "REVIEW"]


def test_strict_holds_what_memory_has_nothing_on(demo):
    found = check(demo, "place_order", {"system": "Nova", "sku": "K-204"}, ORDER, strict=True)
    assert (found["action"], held(found)) == ("REVIEW", {"sku": "UNSUPPORTED"})
    assert check(demo, "get_warehouse_stock", {"system": "Atlas"}, strict=True)["action"] == "BLOCK"


def test_a_template_is_verified_in_place_of_the_arguments(demo):
    def action(system):
        given, template = {"via": {"x": system}, "n": 1}, "Use {via.x} for warehouse operations."
        found = check(demo, "get", given, template=template)
        assert [argument["path"] for argument in found["arguments"]] == ["via.x"]
        return found["action"]

    assert list(map(action, ("Atlas", "Nova", "Zephyr"))) == ["BLOCK", "ALLOW", "REVIEW"]


@pytest.mark.parametrize(
    ("arguments", "template", "cause"),
    [
        ("{system: 1}", None, "arguments: It is not JSON"),
        ("[" * 5000, None, "arguments: It is not JSON"),
        ('["Atlas"]', None, "arguments: Give a JSON object"),
        ('{"a": "Atlas", "a": "Nova"}', None, "same key twice"),
        ('{"a": "\\ud800"}', None, "surrogate"),
        ('{"a": null}', "Use {a}.", "template: The call has no text or number at {a}"),
    ],
    ids=range(6),
)
def test_bad_input_is_named(demo, arguments, template, cause):
    with pytest.raises(Refused, match=cause):
        check(demo, "ship", arguments, template=template)


def test_what_is_too_long_to_check_does_not_pass(demo):
    found = check(demo, "post", {"text": "word " * 4001})
    assert (found["action"], held(found)) == ("REVIEW", {"text": "UNSUPPORTED"})


def test_only_an_allowed_call_is_a_clearance(space):
    space.state(claim("Acme", "discount", value="15%"), "2025-01-06")
    call = {"customer": "Acme", "discount": 15, "invoice": "N-77"}
    assert logged(space, "quote_strictly", call, strict=True) == "REVIEW"
    assert logged(space, "quote", call) == "ALLOW"
    space.state(claim("Acme", "discount", value="10%"), stance="CHANGES")
    with mcp_tools(space) as tools:
        found = tools("verify_call", tool="quote_late", arguments=call, agent="bot")
    assert found["action"] == "BLOCK" and "10%" in found["arguments"][-1]["replacement"]["text"]
    listed = "{ clearances { nodes { agent statement replacement { content } } } }"
    [cleared] = space.call(listed)["clearances"]["nodes"]
    assert (cleared["agent"], cleared["statement"]) == ("bot", "quote(discount: 15)")
    assert "10%" in cleared["replacement"]["content"]


def test_news_in_other_words_holds_a_call_back_too(space):
    space.say("The corporate rate for Vantor is $129.", "2026-01-21")
    space.say("Vantor re-signed at $145 a night.", "2026-03-11")
    found = check(space, "create_booking", {"company": "Vantor", "nightly_rate": 129})
    assert held(found).keys() == {"nightly_rate"} and "$145" in found["advice"]
    mended = {"company": "Vantor", "nightly_rate": 145, "room": 129}
    assert check(space, "create_booking", mended)["action"] == "ALLOW"


def test_a_figure_is_stale_only_for_the_thing_that_it_was_of(space):
    space.say("The rent for Suite 8 is $900. A jar of plum chutney costs $6.", "2026-01-21")
    space.say("The rent for Suite 8 is now $950. A jar of plum chutney now costs $7.", "2026-03-11")
    rents = [{"unit": unit, "rent": 900} for unit in ("Suite 8", "Suite 9")]
    jars = [{"product": product, "cost_per_jar": 6} for product in ("plum chutney", "honey")]
    actions = [check(space, "charge", call)["action"] for call in (*rents, *jars)]
    assert actions == ["BLOCK", "ALLOW", "BLOCK", "ALLOW"]


def test_a_name_is_stale_only_for_the_thing_that_it_was_of(space):
    space.say("Bo Lindahl leads the harbour project.", "2026-01-21")
    space.say("Cy Ekwueme now leads the harbour project instead of Bo Lindahl.", "2026-03-11")
    calls = [{"project": project, "lead": "Bo Lindahl"} for project in ("harbour", "orchard")]
    assert [check(space, "assign", call)["action"] for call in calls] == ["BLOCK", "ALLOW"]
