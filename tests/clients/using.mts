// Follows the manual's example, and prints what it saw as JSON.
import { BadInput, Blocked, type ErstwhileError } from "erstwhile-client";

declare const process: { argv: string[] };
const [workspace, faulty, closed, ...faults] = process.argv.slice(2);
const JOB = "Noor Haddad works at Acme.";
const failure = (call: Promise<unknown>) =>
  call.then(
    () => Promise.reject(new Error("It did not fail.")),
    (error: ErstwhileError) => error,
  );

const own = new Erstwhile({ workspace });
const asOf = new Date("2025-01-06T00:00:00Z");
const report = await own.importFiles({ "note.txt": "The Acme fee is $500." }, { asOf });
await own.remember(JOB, { kind: "PERSON", author: "Dana", asOf: "2025-02-03" });
const january = { asOf: "2025-01-31" };
const stale = await failure(placeOrder({ system: "Atlas" }));
const down = await failure(guard(new Erstwhile({ url: closed }), "go", () => "Went.")({}));
const bad = await failure(own.verify(JOB, { asOf: "soon" }));

const errors: string[] = [];
for (const key of faults) {
  const timeoutMs = key === "silent" ? 300 : undefined;
  const client = new Erstwhile({ url: faulty, key, retries: 1, timeoutMs });
  errors.push((await failure(client.verify(JOB))).name, (await failure(client.remember(JOB))).name);
}

console.log(
  JSON.stringify({
    then: then.verdict,
    stale: stale instanceof Blocked && stale.replacement,
    placed: await placeOrder({ system: "Nova" }),
    down: down instanceof Blocked && (down.cause as ErstwhileError).undone,
    bad: bad instanceof BadInput && [bad.code, bad.argument],
    imported: report.recordedAt?.slice(0, 10),
    verdicts: [(await own.verify(JOB, january)).verdict, (await own.verify(JOB, { agent: "a" })).verdict],
    recalled: (await own.recall("Acme", january)).map((hit) => hit.text),
    timeline: (await own.timeline(january))?.counts?.recorded,
    changes: (await own.changes(january)).nodes.map((change) => change.step),
    errors,
  }),
);
