import json
from concurrent.futures import ThreadPoolExecutor

from tests.harness import Space, claim, source


def test_interleaved_writes_to_two_workspaces_stay_apart(url):
    spaces = {"North": Space.new(url), "South": Space.new(url)}

    def write(number, side):
        job = claim(f"Worker {number}", "works_at", "Acme")
        spaces[side].state(job, by=source(author=side), text=f"{side} says so of {number}.")

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(write, [n // 2 for n in range(100)], [*spaces] * 50))

    for side, space in spaces.items():
        found = space.call("""{ entity(name: "Acme") { relationships(first: 200) { nodes {
            subject { name } memory { sources { text } } } } } }""")
        seen = [
            (edge["subject"]["name"], *(each["text"] for each in edge["memory"]["sources"]))
            for edge in found["entity"]["relationships"]["nodes"]
        ]
        assert sorted(seen) == sorted((f"Worker {n}", f"{side} says so of {n}.") for n in range(50))


def test_the_command_makes_and_lists_a_workspace(cli, space):
    name = f"{space.name}-2"
    made = cli("workspaces", "create", name, "--timezone", "America/New_York", "--month-first")
    assert made.exit_code == 0
    assert f"{name}  (America/New_York, empty)" in cli("workspaces", "list").output
    listed = {each["name"]: each for each in json.loads(cli("workspaces", "list", "--json").output)}
    assert listed[name]["dayFirst"] is False
    again = cli("workspaces", "create", name)
    assert again.exit_code == 2 and "exists" in again.output
