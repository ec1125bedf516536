"""Fills a workspace through every mutation and file format, in an order that a seed decides."""

from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import httpx

from connectors.folder import Folder
from memory.syncing.registry import Choices, Registry
from tests.api.service.walk import operation
from tests.harness import claim, source
from tests.memory.admin.files import FILES

PEOPLE, FIRMS = ("Ada Voss", "Bo Li", "Zoë Müller"), ("Elm", "Oak")
ODD_TEXTS = (
    "Café “Zoë”\u2028is 倉庫 🦓.",
    'A "record": \\n\r\nof\ttabs.',
    "Fee-wise: $48k, friends.",
)


class Workout:
    def __init__(self, service, space, chance):
        self.service, self.space, self.chance = service, space, chance
        self.driven, self._stamps, self._units = set(), set(), 0

    def run(self, files=FILES):
        steps = [getattr(self, name) for name in dir(self) if name.startswith("step_")]
        steps += [lambda name=name: self._import(name, files[name]) for name in files]
        self.chance.shuffle(steps)
        for step in steps:
            step()
            self._note_stamp()
        return self

    @property
    def stamps(self):
        return sorted(self._stamps - {None})

    def _note_stamp(self):
        self._stamps.add(self.space.call("{ workspace { lastWrite } }")["workspace"]["lastWrite"])

    def _do(self, mutation, **arguments):
        self.space.call(operation("mutation", mutation, arguments, deep=False), **arguments)
        self.driven.add(mutation)
        self._note_stamp()

    def _import(self, name, content):
        answer = httpx.post(
            f"{self.space.url}/import",
            files={"file": (name, content)},
            headers=self.space.headers,
            timeout=120,
        )
        assert answer.is_success and answer.json()["imported"], answer.text

    def _origin(self, **fields):
        extras = {"thread": "t", "url": "https://a.example/1", "statedAt": "2026-01-05"}
        some = dict(self.chance.sample(sorted(extras.items()), self.chance.randrange(4)))
        return source(author=self.chance.choice(PEOPLE), **some | fields)

    def _job(self):
        return claim(self.chance.choice(PEOPLE), "works_at", self.chance.choice(FIRMS))

    def _unit(self):
        self._units += 1
        return f"Unit {self._units}"

    def _fees(self, *origins):
        """The receipt of a different fee from each origin, for one new thing."""
        unit, origins = self._unit(), origins or [self._origin()]
        fees = [claim(unit, "fee", value=f"${n + 1},000") for n in range(len(origins))]
        said = [{"claim": c, "source": o} for c, o in zip(fees, origins, strict=True)]
        receipt = self.space.assert_claims(said)
        self._stamps.add(receipt["recordedAt"])
        return receipt

    def _memory(self):
        return self._fees()["added"][0]["id"]

    def _all(self, field):
        found = self.space.call(f"{{ list: {field} {{ nodes {{ id }} }} }}")
        return [node["id"] for node in found["list"]["nodes"]]

    def _entities(self, count):
        names = [self._unit() for _ in range(count)]
        uses = [claim(name, "uses", self.chance.choice(FIRMS)) for name in names]
        self._do("assertClaims", assertions=[{"claim": c, "source": self._origin()} for c in uses])
        found = "query ($n: String) { entity(name: $n) { id } }"
        return [self.space.call(found, n=name)["entity"]["id"] for name in names]

    def step_ingest_and_edit(self):
        for firm in FIRMS:
            text = f"{self.chance.choice(PEOPLE)} works at {firm}. {self.chance.choice(ODD_TEXTS)}"
            self._do("ingest", messages=[{"text": text, "source": source(externalId="page-7")}])

    def step_colliding_claims(self):
        stances = ("HOLDS", "HOLDS", "CHANGES", "CORRECTS", "ENDS", "DENIES")
        said = [
            {
                "claim": self._job(),
                "stance": stance,
                "source": self._origin(
                    kind=self.chance.choice(["PERSON", "DOCUMENT", "SYNC", "AGENT"]),
                    visibility=self.chance.choice(["SHARED", "SHARED", "PERSONAL"]),
                ),
            }
            for stance in stances
        ]
        self._do("assertClaims", assertions=said)

    def step_notes(self):
        about = [self.chance.choice(FIRMS)]
        self._do("remember", text=ODD_TEXTS[0], source=source(visibility="PERSONAL"), about=about)
        self._do("consolidate", ids=[self._memory(), self._memory()], source=source(), text="Both.")

    def step_edits_by_id(self):
        self._do("updateMemory", id=(id_ := self._memory()), source=source(), value="$9")
        self._do("endMemory", id=id_, source=source(), reason="Over.")
        self._do("retractMemory", id=self._memory(), source=source())

    def step_connector(self):
        with TemporaryDirectory() as folder:
            Path(folder, "fee.md").write_text(f"The fee of {self._unit()} is $3,000.")
            choices = Choices(review_first=self.chance.choice([True, False]))
            registry = Registry(self.service, self.space.name)
            registry.add(registry.preview("folder", Folder(path=folder), choices, 0).registration)
            assert registry.sync("folder").synced_at
            registry.remove("folder")

    def step_settle(self):
        self._fees(*(source(author=name, statedAt="2026-01-05") for name in PEOPLE[:2]))
        self._do("settle", id=self._all("contradictions(status: OPEN)")[0], bothHold=True)

    def step_review(self):
        reopened = self.chance.choice(["approve", "reject"])
        for decision in ("approve", "reject"):
            self._fees(source("AGENT"))
            self._do(decision, ids=(ids := self._all("inbox")[:1]))
            if decision == reopened:
                self._do("reopen", ids=ids)
        self._fees(source("AGENT"))

    def step_overrule(self):
        text = "Lock the yard at dusk."
        passage = {"source": self.space.say(text)["sources"][0]["id"], "start": 0, "end": len(text)}
        self._do("overrule", **passage, statement="Lock the shed.", label="UNRELATED")
        self._do("reopen", ids=self._all("reviews")[:1])

    def step_reread(self):
        with patch("memory.reading.new_sources.statements_of", return_value=()):
            self.space.say("Never leave the yard gate open overnight.")
        self._note_stamp()
        before = self.stamps[-1]
        self._do("reread", apply=True)
        assert self.stamps[-1] != before

    def step_undo(self):
        self._do("retractMemory", id=self._memory(), source=source())
        self._do("undoChange", source=self._all("sources")[0])

    def step_entities(self):
        one, other, third = self._entities(3)
        self._do("updateEntity", id=one, name="Renamed", addAliases=["Ünit One"])
        for id_ in (one, third):
            self._do("mergeEntities", id=id_, into=other, approve=True)
        self._do("unmergeEntity", id=one)

    def step_policy(self):
        self._do("setPolicy", review="EVERYTHING")
        self._fees()
        self._do("setPolicy", review="DOUBTFUL")
        self._do("setPolicy", ranks=[{"rank": self.chance.randrange(2, 6), "system": "feed"}])

    def step_erasures(self):
        [entity] = self._entities(1)
        self._do("eraseEntity", id=entity)
        self._do("eraseMemory", id=self._memory())
        self._do("eraseSource", id=self._fees(source(), source("SYNC"))["sources"][0]["id"])

    def step_agents(self):
        self._fees()
        fee = claim(f"Unit {self._units}", "fee", value="$1,000")
        self._do("verifyAndLog", agent="bot", claim=fee)
        call = f'{{"unit": "Unit {self._units}", "fee": 1000}}'
        self._do("verifyCallAndLog", agent="bot", tool="bill", arguments=call)
        self.space.call('{ recall(query: "fee") { text } }')
        self._do("retryPending")
        self._do("reread", apply=True)

    def step_paste(self):
        pasted = "Dana Holt: I lead Atlas.\nJon Ek: Bo Li works at Oak."
        answer = httpx.post(f"{self.space.url}/import", content=pasted, headers=self.space.headers)
        assert answer.is_success, answer.text
