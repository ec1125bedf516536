import { GitBranchIcon } from "@primer/octicons-react";
import type { ReactNode } from "react";
import { graphql } from "../../api/graphql";
import { useCheck } from "../../api/hooks";
import { showDays } from "../../calendar";
import { go, usePlace } from "../../place";
import { VerdictBadge } from "../../ui/badges";
import { Beside, Differences } from "../../ui/Differences";
import { Form } from "../../ui/forms";
import { useTyped } from "../../ui/kept";
import { Page, Panel } from "../../ui/layout";
import { Empty, Loaded } from "../../ui/states";
import { count } from "../../words";
import { useWorkspace } from "../../workspace";
import { Suppose, Withhold } from "./Builder";
import { useBranch } from "./branch";

const Differing = graphql(`
  query Differences($messages: [MessageInput!], $withhold: [ID!], $asOf: Moment, $validAt: Moment) {
    whatIf(messages: $messages, withhold: $withhold, asOf: $asOf, validAt: $validAt) {
      differences { ...Differs }
    }
    workspace { lastWrite }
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
    workspace { lastWrite }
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
          <WhatDiffers />
          <CheckBoth />
        </>
      )}
    </Page>
  );
}

const HEADS: [ReactNode, ReactNode] = [
  "Reality",
  <span key="branch">
    <GitBranchIcon /> The branch
  </span>,
];

function WhatDiffers() {
  const query = useCheck(Differing, useBranch().variables, true);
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
            <Differences of={differences} heads={HEADS} />
          )
        }
      </Loaded>
    </Panel>
  );
}

function CheckBoth() {
  const { q = "" } = usePlace();
  const draft = useTyped("whatif", q);
  const query = useCheck(BothWays, { ...useBranch().variables, statement: q }, Boolean(q));

  function check(text?: string) {
    draft.settle();
    go({ q: text });
    query.refetch();
  }

  return (
    <Panel title="Check a statement in both">
      <Form className="padded row ask" onSend={(values) => check(values.q)}>
        <input
          name="q"
          aria-label="Statement"
          placeholder="Something an agent might act on"
          value={draft.text}
          onChange={({ target }) => draft.type(target.value)}
        />
        <button type="submit">Check</button>
      </Form>
      {q && !draft.edited && (
        <Loaded query={query}>
          {({ verify, whatIf }) => (
            <Beside heads={HEADS}>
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
            </Beside>
          )}
        </Loaded>
      )}
    </Panel>
  );
}
