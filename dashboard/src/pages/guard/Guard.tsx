import { ShieldCheckIcon } from "@primer/octicons-react";
import type { CheckedFragment } from "../../../generated/graphql";
import { graphql } from "../../api/graphql";
import { useRead } from "../../api/hooks";
import { go, usePlace } from "../../place";
import { Badge } from "../../ui/badges";
import { Fact, Quote } from "../../ui/facts";
import { Field, Form, submitOnControlEnter, useDraft } from "../../ui/forms";
import { Page, Panel } from "../../ui/layout";
import { Empty, Loaded } from "../../ui/states";
import { MarkedStatement, Proof, VerdictBanner } from "../../ui/verdicts";
import { useWorkspace } from "../../workspace";

const Verify = graphql(`
  query Verify($statement: String!, $asOf: Moment, $validAt: Moment) {
    verify(statement: $statement, asOf: $asOf, validAt: $validAt) { ...Checked }
  }
`);

const Related = graphql(`
  query Related($statement: String!, $asOf: Moment, $validAt: Moment) {
    verify(statement: $statement, asOf: $asOf, validAt: $validAt) {
      related(first: 4) { text memory { ...Fact } source { ...Said } }
    }
  }
`);

const DEMO_DRAFTS = {
  "A stale plan": "Proceed with Atlas for warehouse operations.",
  "A whole draft":
    "Wren Adeyemi leads the Dispatch team. The Tidewater Foods renewal is in July. " +
    "The Tidewater Foods discount is 12%. The tracking API latency is 40 ms.",
};
// Servers refuse very long addresses, so a long draft is checked without going into the URL.
const LONGEST_IN_URL = 1500;

export function Guard() {
  const { q = "" } = usePlace();
  const [draft, setDraft] = useDraft(q);
  const [statement, setStatement] = useDraft(q);
  const { demo } = useWorkspace();

  function check(text = "") {
    setDraft(text);
    setStatement(text);
    if (text.length <= LONGEST_IN_URL) go({ q: text });
  }

  return (
    <Page title="Guard" about="Check a statement or a whole draft before anyone acts on it.">
      <Form className="card padded stack" onSend={({ text }) => check(text)}>
        <Field label="Statement or draft">
          <textarea
            name="text"
            rows={3}
            required
            value={draft}
            placeholder="Paste an email, a plan or an agent’s answer"
            onChange={({ target }) => setDraft(target.value)}
            onKeyDown={submitOnControlEnter}
          />
        </Field>
        <div className="row">
          <button type="submit" className="primary">
            <ShieldCheckIcon /> Check
          </button>
          {demo && <span className="soft small">or try</span>}
          {demo &&
            Object.entries(DEMO_DRAFTS).map(([name, text]) => (
              <button key={name} type="button" onClick={() => check(text)}>
                {name}
              </button>
            ))}
        </div>
      </Form>
      {statement ? (
        <Result statement={statement} />
      ) : (
        <Empty icon={ShieldCheckIcon} title="Nothing checked yet">
          Each claim is compared with the memory, and marked current, stale, conflicted or
          unsupported.
        </Empty>
      )}
    </Page>
  );
}

function Result({ statement }: { statement: string }) {
  const query = useRead(Verify, { statement });
  return (
    <Loaded query={query}>
      {({ verify }) => (
        <>
          <section className="card" aria-label="Verdict">
            <VerdictBanner checked={verify} />
            <div className="padded">
              <MarkedStatement checked={verify} />
            </div>
          </section>
          <Claims checked={verify} />
          {verify.verdict === "UNSUPPORTED" && <RelatedEvidence statement={statement} />}
        </>
      )}
    </Loaded>
  );
}

function Claims({ checked }: { checked: CheckedFragment }) {
  return (
    <Panel title="Claim by claim">
      <ol className="rows">
        {checked.claims.map((claim) => (
          <li key={JSON.stringify([claim.span, claim.claim])}>
            <Proof claim={claim} />
          </li>
        ))}
        {checked.unread.map((span) => (
          <li key={span.start} className="stack tight">
            <p className="statement">
              <Badge>Not read</Badge> <span className="sentence">{span.text}</span>
            </p>
            <p className="soft">
              No claim could be read here, so it does not pass. Say it more plainly, or check it
              yourself.
            </p>
          </li>
        ))}
        {checked.claims.length + checked.unread.length === 0 && (
          <li className="soft">This makes no claim. Try a sentence that states a fact.</li>
        )}
      </ol>
    </Panel>
  );
}

function RelatedEvidence({ statement }: { statement: string }) {
  const related = useRead(Related, { statement }).data?.verify.related ?? [];
  if (related.length === 0) return null;
  return (
    <Panel title="Related evidence" about="Found by likeness. It decides nothing.">
      <ul className="rows">
        {related.map(({ memory, source, text }) => (
          <li key={memory?.id ?? `${source?.id} ${text}`}>
            {memory ? <Fact fact={memory} /> : <Quote source={source}>{text}</Quote>}
          </li>
        ))}
      </ul>
    </Panel>
  );
}
