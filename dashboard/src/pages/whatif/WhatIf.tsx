import { GitBranchIcon } from "@primer/octicons-react";
import type { FactFragment, Verdict } from "../../../generated/graphql";
import { graphql } from "../../api/graphql";
import { useRead } from "../../api/hooks";
import { showDays } from "../../calendar";
import { go, usePlace } from "../../place";
import { VerdictBadge } from "../../ui/badges";
import { Fact } from "../../ui/facts";
import { Form, useDraft } from "../../ui/forms";
import { Page, Panel } from "../../ui/layout";
import { Empty, Loaded } from "../../ui/states";
import { count } from "../../words";
import { useWorkspace } from "../../workspace";
import { Suppose, Withhold } from "./Builder";
import { useBranch } from "./branch";

const Differences = graphql(`
  query Differences($messages: [MessageInput!], $withhold: [ID!], $asOf: Moment, $validAt: Moment) {
    whatIf(messages: $messages, withhold: $withhold, asOf: $asOf, validAt: $validAt) {
      differences { verdictBefore verdictAfter before { ...Fact } after { ...Fact } }
    }
  }
`);

const BothWays = graphql(`
  query BothWays(
    $statement: String!, $messages: [MessageInput!], $withhold: [ID!],
    $asOf: Moment, $validAt: Moment
  ) {
    verify(statement: $statement, asOf: $asOf, validAt: $validAt) { verdict reason }
    whatIf(messages: $messages, withhold: $withhold, asOf: $asOf, validAt: $validAt) {
      branch { verify(statement: $statement) { verdict reason } }
    }
  }
`);

const DEMO_BRANCH = {
  suppose: "Wren Adeyemi has left Larkspur Logistics.",
  q: "Wren Adeyemi leads the Dispatch team.",
};

export function WhatIf() {
  const { empty } = useBranch();
  const clear = !empty && (
    <button type="button" onClick={() => go({ page: "whatif" })}>
      Start again
    </button>
  );
  const example = useWorkspace().demo && (
    <button type="button" onClick={() => go(DEMO_BRANCH)}>
      What if Wren left?
    </button>
  );
  return (
    <Page
      title="What-if"
      about="Build a branch and see it beside reality. Nothing is written."
      tools={clear}
    >
      <div className="halves even">
        <Suppose />
        <Withhold />
      </div>
      {empty ? (
        <Empty icon={GitBranchIcon} title="The branch is the same as reality" action={example}>
          Suppose that something was said, or that a source never arrived, to see what would follow.
        </Empty>
      ) : (
        <>
          <Beside />
          <CheckBoth />
        </>
      )}
    </Page>
  );
}

function Heads() {
  return (
    <thead>
      <tr>
        <th scope="col">Reality</th>
        <th scope="col">
          <GitBranchIcon /> The branch
        </th>
      </tr>
    </thead>
  );
}

function Beside() {
  const query = useRead(Differences, useBranch().variables);
  const number = query.data?.whatIf.differences.length;
  return (
    <Panel title="What would differ" about={number ? count(number, "fact") : undefined}>
      <Loaded query={query}>
        {({ whatIf: { differences } }) =>
          differences.length === 0 ? (
            <p className="padded soft">
              Nothing. It is already known, other sources still support it, or no claim could be
              read: try a plainer sentence.
            </p>
          ) : (
            <table className="beside">
              <Heads />
              <tbody>
                {differences.map(({ before, after, verdictBefore, verdictAfter }) => (
                  <tr key={`${before?.id} ${after?.id}`}>
                    <Cell fact={before} verdict={verdictBefore} />
                    <Cell fact={after} verdict={verdictAfter} unsaved />
                  </tr>
                ))}
              </tbody>
            </table>
          )
        }
      </Loaded>
    </Panel>
  );
}

type CellProps = { fact?: FactFragment | null; verdict?: Verdict | null; unsaved?: boolean };

function Cell({ fact, verdict, unsaved }: CellProps) {
  return (
    <td>
      <div className="labelled">
        <span>
          <VerdictBadge verdict={verdict} />
        </span>
        {fact ? <Fact fact={fact} unsaved={unsaved} /> : <span className="soft">Not known</span>}
      </div>
    </td>
  );
}

function CheckBoth() {
  const { q = "" } = usePlace();
  const [draft, setDraft] = useDraft(q);
  const query = useRead(
    BothWays,
    { ...useBranch().variables, statement: q },
    { enabled: Boolean(q) },
  );
  return (
    <Panel title="Check a statement in both">
      <Form className="padded row ask" onSend={(values) => go({ q: values.q })}>
        <input
          name="q"
          aria-label="Statement"
          placeholder="Something an agent might act on"
          maxLength={500}
          value={draft}
          onChange={({ target }) => setDraft(target.value)}
        />
        <button type="submit">Check</button>
      </Form>
      {q && (
        <Loaded query={query}>
          {({ verify, whatIf }) => (
            <table className="beside">
              <Heads />
              <tbody>
                <tr>
                  {Object.entries({ real: verify, branch: whatIf.branch.verify }).map(
                    ([side, { verdict, reason }]) => (
                      <td key={side}>
                        <div className="labelled">
                          <span>
                            <VerdictBadge verdict={verdict} />
                          </span>
                          <p>{showDays(reason)}</p>
                        </div>
                      </td>
                    ),
                  )}
                </tr>
              </tbody>
            </table>
          )}
        </Loaded>
      )}
    </Panel>
  );
}
