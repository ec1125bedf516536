"""Random changes by id: the readings of history must agree with one another, and with `check`."""

import random

from tests.harness import Refused, assert_clean, claim, source
from tests.memory.history.stories import AGENT, FEED, OMAR, remember, versions, write

READINGS = """query ($t: Moment) {
  timeline(asOf: $t) {
    counts { recorded }
    entries(first: 200) {
      nodes { id content standing replacedBy { id } replaces { id } chain { id size } }
    }
  }
  changes(first: 200, asOf: $t) { nodes { step at } }
  memories(first: 200, asOf: $t) { nodes { id content } }
}"""


def act(space, rng, day, ids):
    by, name = (
        rng.choice([source(), source(), OMAR, FEED, AGENT]),
        rng.choice(["Ash", "Elm", "Oak"]),
    )
    start = rng.choice([None, None, f"2025-{rng.randint(1, 12):02}-01", "2026-06-01"])
    move = rng.choice(["state", "note", "update", "update", "update", "end", "retract", "fold"])
    if move == "state" or len(ids) < 2:
        what = claim("Mara", rng.choice(["works_at", "uses"]), name)
        space.state(what, day, by, validFrom=start)
    elif move == "note":
        remember(space, f"Mara works at {name}.", by, recordedAt=day)
    elif move == "fold":
        write(space, "consolidate", by, ids=rng.sample(ids, 2), text=f"See {name}.", recordedAt=day)
    else:
        id_ = rng.choice(ids)
        new = rng.choice([{"value": name}, {"text": f"Mara works at {name}."}]) | {
            "validFrom": start
        }
        before = versions(space, id_)[-1]["number"]
        given = {"id": id_, "recordedAt": day, "expectedVersion": before}
        done = write(space, f"{move}Memory", by, **given | (new if move == "update" else {}))
        assert done["applied"] or done["receipt"]["held"] or by in (FEED, AGENT)


def test_the_readings_agree_and_the_past_stays(space):
    rng, then, ids = random.Random(10), {}, []
    for day in (f"2026-01-{number:02}" for number in range(1, 21)):
        try:
            act(space, rng, day, ids)
        except Refused as refusal:
            assert refusal.code in ("BAD_INPUT", "CONFLICT"), refusal
            assert refusal.argument != "expectedVersion"
        then[day] = found = space.call(READINGS, t=day)
        entries = {entry["id"]: entry for entry in found["timeline"]["entries"]["nodes"]}
        memories = sorted(found["memories"]["nodes"], key=lambda memory: memory["content"])
        ids = [memory["id"] for memory in memories]
        believed = [e["content"] for e in entries.values() if e["standing"] != "REVISED"]
        assert sorted(believed) == [memory["content"] for memory in memories]
        opened = [c for c in found["changes"]["nodes"] if c["step"] in ("RECORDED", "UPDATED")]
        assert len(entries) == len(opened) == found["timeline"]["counts"]["recorded"]
        for entry in entries.values():
            if entry["replacedBy"]:
                following = entries[entry["replacedBy"]["id"]]
                assert following["chain"] == entry["chain"]
                assert {"id": entry["id"]} in following["replaces"]
    for day in list(then)[::5]:
        assert space.call(READINGS, t=day) == then[day]
    assert_clean(space)
