import { ShieldCheckIcon } from "@primer/octicons-react";
import type { CheckedFragment } from "../../../generated/graphql";
import { graphql } from "../../api/graphql";
import { useCheck, useRead } from "../../api/hooks";
import { go, usePlace } from "../../place";
import { Badge } from "../../ui/badges";
import { FirstSteps } from "../../ui/FirstSteps";
import { Fact, Quote } from "../../ui/facts";
import { Field, Form, submitOnControlEnter } from "../../ui/forms";
import { useTyped } from "../../ui/kept";
import { Panel } from "../../ui/layout";
import { Empty, Loaded, Notice } from "../../ui/states";
import { MarkedStatement, Proof, unreadOf, VerdictBanner, Verify } from "../../ui/verdicts";
import { Overrules } from "../../ui/Why";
import { useWorkspace } from "../../workspace";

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

export function Draft() {
  const { q = "" } = usePlace();
  const draft = useTyped("guard", q);
  const query = useCheck(Verify, { statement: q }, Boolean(q));
  const { demo, firstWrite } = useWorkspace();

  function check(text = "") {
    draft.settle();
    go({ q: text });
    query.refetch();
  }

  return (
    <>
      <Form className="card padded stack" onSend={({ text }) => check(text)}>
        <Field label="Statement or draft">
          <textarea
            name="text"
            rows={3}
            required
            value={draft.text}
            placeholder="Paste an email, a plan or an agent’s answer"
            onChange={({ target }) => draft.type(target.value)}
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
      {q ? (
        <Loaded query={query}>
          {({ verify }) => <Result checked={verify} outdated={draft.edited} />}
        </Loaded>
      ) : !firstWrite ? (
        <FirstSteps />
      ) : (
        <Empty icon={ShieldCheckIcon} title="Nothing checked yet">
          Each claim is compared with the memory, and marked current, stale, conflicted or
          unsupported.
        </Empty>
      )}
    </>
  );
}

/** While the text is being mended its marks stay up as a guide, but its verdict does not. */
function Result({ checked, outdated }: { checked: CheckedFragment; outdated: boolean }) {
  return (
    <>
      {outdated && (
        <Notice tone="doubt">
          The text above has not been checked. What follows is about the earlier text.
        </Notice>
      )}
      <section className="card" aria-label="Verdict">
        {!outdated && <VerdictBanner checked={checked} />}
        <div className="padded">
          <MarkedStatement checked={checked} />
        </div>
      </section>
      <Claims checked={checked} />
      <Overrules overrules={checked.overrules} />
      {checked.verdict === "UNSUPPORTED" && <RelatedEvidence statement={checked.statement} />}
    </>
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
        {unreadOf(checked).map((span) => (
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
