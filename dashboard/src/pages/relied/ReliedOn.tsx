import { DependabotIcon, XIcon } from "@primer/octicons-react";
import type { ClearanceOutcome, ClearedFragment } from "../../../generated/graphql";
import { graphql } from "../../api/graphql";
import { usePages } from "../../api/hooks";
import { go, usePlace } from "../../place";
import { Badge, type Tone } from "../../ui/badges";
import { Choice } from "../../ui/forms";
import { Link } from "../../ui/Link";
import { Meta, Page } from "../../ui/layout";
import { Empty, Loaded, More } from "../../ui/states";
import { Side } from "../../ui/verdicts";
import { useCalendar } from "../../workspace";

graphql(`
  fragment Cleared on Clearance {
    id agent user clearedAt statement outcome overtakenAt heldThen
    memory { ...Proven }
    replacement { ...Proven }
  }
`);

const Clearances = graphql(`
  query Clearances(
    $agent: String, $overtaken: Boolean!, $after: String, $asOf: Moment, $validAt: Moment
  ) {
    clearances(
      agent: $agent, overtaken: $overtaken, first: 30, after: $after,
      asOf: $asOf, validAt: $validAt
    ) {
      nodes { ...Cleared }
      pageInfo { hasNextPage endCursor }
    }
  }
`);

const OUTCOMES: Record<ClearanceOutcome, [string, Tone]> = {
  STANDS: ["Still stands", "good"],
  ENDED: ["Since ended", "ended"],
  REVISED: ["Since revised", "bad"],
  RESUMED: ["Holds again", "doubt"],
};

export function ReliedOn() {
  const { agent, tab } = usePlace();
  const overtaken = tab !== "all";
  const { query, items } = usePages(Clearances, { agent, overtaken }, (data) => data.clearances);
  const tools = (
    <>
      {agent && (
        <button type="button" title="Remove this filter" onClick={() => go({ agent: undefined })}>
          Only {agent} <XIcon />
        </button>
      )}
      <Choice
        label="Which"
        value={overtaken ? "" : "all"}
        options={[
          ["", "Changed since"],
          ["all", "All"],
        ]}
        onPick={(tab) => go({ tab })}
      />
    </>
  );
  return (
    <Page
      title="Relied on"
      about="What agents were cleared to act on, and what has become of it."
      tools={tools}
    >
      <Loaded query={query}>
        {() =>
          items.length === 0 && !query.hasNextPage ? (
            <Empty
              icon={DependabotIcon}
              title={
                overtaken
                  ? "No agent relied on a fact that has changed"
                  : "No check has been logged"
              }
            >
              A check is kept here when the agent gives its name, as with <code>verifyAndLog</code>.
            </Empty>
          ) : (
            <ol className="card rows" aria-label="Checks">
              {items.map((cleared) => (
                <Clearance key={cleared.id} cleared={cleared} />
              ))}
            </ol>
          )
        }
      </Loaded>
      <More query={query} />
    </Page>
  );
}

function Clearance({ cleared }: { cleared: ClearedFragment }) {
  const calendar = useCalendar();
  const { agent, memory, replacement, overtakenAt } = cleared;
  const [outcome, tone] = OUTCOMES[cleared.outcome ?? "STANDS"];
  return (
    <li className="stack">
      <div className="fact">
        <p className="statement">
          <Badge tone={tone}>{outcome}</Badge> <span className="sentence">{cleared.statement}</span>
        </p>
        <Meta
          parts={[
            <Link key="agent" to={{ agent: agent ?? "" }}>
              {agent}
            </Link>,
            `Cleared ${calendar.dateAndTime(cleared.clearedAt)} for ${cleared.user}`,
            overtakenAt && `No longer allowed from ${calendar.dateAndTime(overtakenAt)}`,
            overtakenAt &&
              (cleared.heldThen
                ? "It was true when it was cleared"
                : "It was already untrue when it was cleared"),
            overtakenAt && memory && (
              <Link key="why" to={{ page: "guard", q: memory.content ?? "" }}>
                See why in the Guard
              </Link>
            ),
          ]}
        />
      </div>
      {overtakenAt && (
        <div className="sides">
          {memory && <Side title="Relied on" fact={memory} />}
          {replacement && <Side title="Holds now" fact={replacement} good />}
        </div>
      )}
    </li>
  );
}
