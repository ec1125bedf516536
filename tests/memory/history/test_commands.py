import json

from tests.harness import Space, claim
from tests.memory.history.stories import (
    AT_ACME,
    AT_BOREALIS,
    FEED,
    OMAR,
    added,
    state_all,
    three_latencies,
)


def printed(result):
    assert result.exit_code == 0, result.output
    return result.stdout


def data(cli, *arguments):
    return json.loads(printed(cli(*arguments, "--json")))


def test_a_note_from_remember_to_retract(cli):
    made = data(cli, "remember", "Tea comes first.", "--type", "preference", "--about", "Reviews")
    id_ = made["memory"]["id"]
    updated = printed(cli("update", id_, "Coffee comes\x1b[2J first.", "--expected-version", 1))
    assert updated.startswith(f"{id_}  version 2  Coffee") and "\x1b" not in updated
    lost = cli("update", id_, "Water.", "--expected-version", 1)
    assert lost.exit_code == 2 and "at version 2, not 1" in lost.stderr
    held = cli("retract", id_, "--kind", "agent")
    assert held.exit_code == 3 and "waits for review" in held.stdout
    assert "ENDED" in printed(cli("end", id_))
    printed(cli("retract", id_, "--reason", "Never so."))
    steps = [line.split()[2] for line in printed(cli("versions", id_)).splitlines()]
    assert steps == ["RECORDED", "UPDATED", "ENDED", "REVISED"]


def test_timeline_diff_and_changes(cli, space):
    three_latencies(space)
    text = printed(cli("timeline", "Search API", "--since", "2026-03-01", "--until", "2026-03-31"))
    assert text.startswith("1 recorded, 1 withdrawn, 0 finished\n2026-03-10  REVISED")
    assert "Replaced by: The latency of Search API is 100 ms." in text
    assert "starts before the window" in text and "goes on after the window" in text
    assert len(data(cli, "timeline", "--as-of", "2026-04-01")["entries"]) == 2
    assert "more than these 1" in cli("timeline", "--first", 1).stderr
    assert "Nothing is known of 'Nobody'" in cli("timeline", "Nobody").stderr
    assert [c["step"] for c in data(cli, "diff", "2026-02-01")] == ["REVISED", "RECORDED"]
    assert printed(cli("diff", "2026-02-01", "2026-02-28")) == "Nothing changed.\n"
    cursor = data(cli, "changes")["cursor"]
    space.state(AT_ACME)
    (line,) = printed(cli("changes", "--after", cursor)).splitlines()
    assert "RECORDED  Mara works at Acme." in line


def test_days_are_the_workspaces(cli, url):
    tokyo = Space.new(url, "Asia/Tokyo")
    tokyo.state(AT_ACME, "2026-01-10", validFrom="2026-01-01", validTo="2026-07-01")
    line = printed(cli("timeline", "-w", tokyo.name)).splitlines()[1]
    assert line.startswith("2026-01-10") and "(from 2026-01-01 through 2026-06-30)" in line


def test_explore_marks_what_is_ended_and_states_a_cut(cli, space):
    space.state(AT_ACME, "2026-01-10")
    state_all(space, [AT_BOREALIS, claim("Mara", "uses", "Nova")], "2026-02-10")
    assert printed(cli("explore", "Mara", "--as-of", "2026-01-31")) == "Mara -works_at-> Acme\n"
    ended = printed(cli("explore", "Mara", "--include-ended", "--predicate", "works_at"))
    assert "Acme (through 2026-02-09)  ENDED" in ended and "Nova" not in ended
    assert "Cut at 1" in cli("explore", "Mara", "--limit", 1).stderr


def test_evidence_both_ways_and_stale_feeds(cli, space):
    first = space.state(AT_ACME, "2026-01-10", FEED)
    space.state(AT_ACME, "2026-02-10", OMAR, stance="ENDS", text="She left.")
    space.state(AT_ACME, "2026-03-10", FEED)
    text = printed(cli("evidence", added(first)))
    assert 'END       "She left."' in text and "SHA-256" in text and "REPEAT" in text
    assert "(its only source)" in printed(cli("evidence", "--source", first["sources"][0]["id"]))
    assert printed(cli("evidence", "--stale-feeds")).startswith("HR feed (hr): 1 in all")
    assert cli("evidence").exit_code == cli("evidence", "nothing").exit_code == 2


def test_contradictions_and_settle(cli, space):
    space.state(AT_ACME, text="She is with Acme.")
    winner = added(space.state(AT_BOREALIS, by=OMAR))
    assert '"She is with Acme." (Dana, chat' in printed(cli("contradictions"))
    (found,) = data(cli, "contradictions")
    assert cli("settle", found["id"]).exit_code == 2
    settled = printed(cli("settle", found["id"], "--winner", winner, "--author", "Lena"))
    assert "by Lena: Mara works at Borealis." in settled
    assert printed(cli("contradictions")) == "There are none.\n"
    assert printed(cli("contradictions", "--status", "settled")) == settled
