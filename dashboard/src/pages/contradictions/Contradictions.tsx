import { ArrowSwitchIcon, CheckIcon } from "@primer/octicons-react";
import { useState } from "react";
import type { DisputeFragment, SettleMutationVariables } from "../../../generated/graphql";
import { graphql } from "../../api/graphql";
import { usePages, useWrite } from "../../api/hooks";
import { go, usePlace } from "../../place";
import { Badge } from "../../ui/badges";
import { Quote, Sourced, speaker } from "../../ui/facts";
import { Choice, Field, Form, once, type Values, valuesOf } from "../../ui/forms";
import { useKept } from "../../ui/kept";
import { Page, Panel } from "../../ui/layout";
import { Empty, Loaded, More, Notice, Refused } from "../../ui/states";
import { plain, shorten } from "../../words";
import { useCalendar, useMay } from "../../workspace";

graphql(`
  fragment Dispute on Contradiction {
    id status openedAt settledAt outcome
    sides { ...Proven claim { subject predicate object value } }
    upheld { id content }
    settledBy { ...Said text }
  }
`);

const Disputes = graphql(`
  query Disputes($status: ContradictionStatus, $after: String, $asOf: Moment, $validAt: Moment) {
    contradictions(status: $status, first: 20, after: $after, asOf: $asOf, validAt: $validAt) {
      nodes { ...Dispute }
      pageInfo { hasNextPage endCursor }
    }
  }
`);

const Settle = graphql(`
  mutation Settle(
    $id: ID!, $winner: ID, $claim: ClaimInput, $bothHold: Boolean! = false, $reason: String
  ) {
    settle(id: $id, winner: $winner, claim: $claim, bothHold: $bothHold, reason: $reason) {
      contradiction { ...Dispute }
    }
  }
`);

type Ruling = Omit<SettleMutationVariables, "id">;

export function Contradictions() {
  const status = usePlace().tab === "settled" ? "SETTLED" : "OPEN";
  const { query, items } = usePages(Disputes, { status }, (data) => data.contradictions);
  const settle = useWrite(Settle);
  const may = useMay("REVIEW");
  const settled = settle.data?.settle.contradiction;
  const tools = (
    <Choice
      label="Which"
      value={status}
      options={[
        ["OPEN", "Open"],
        ["SETTLED", "Settled"],
      ]}
      onPick={(each) => go({ tab: each === "SETTLED" ? "settled" : undefined })}
    />
  );
  return (
    <Page
      title="Contradictions"
      about="Where trusted sources disagree. Agents may act on neither side until it is settled."
      tools={tools}
    >
      <Refused error={settle.error} />
      {settled && may && status === "OPEN" && (
        <Notice tone={settled.status === "OPEN" ? "doubt" : "good"}>
          {settled.status === "OPEN"
            ? "Your answer was recorded, but it is still open."
            : `Settled. ${outcome(settled)}`}
        </Notice>
      )}
      <Loaded query={query}>
        {() => (
          <>
            {items.length === 0 && (
              <Empty icon={ArrowSwitchIcon} title={`No ${plain(status)} contradictions`}>
                {status === "OPEN"
                  ? "There is nothing to do. When two sources disagree, both appear here with their words."
                  : "Once you settle an open one, it is kept here with the decision."}
              </Empty>
            )}
            {items.map((dispute) => (
              <Dispute
                key={dispute.id}
                dispute={dispute}
                busy={settle.isPending}
                onSettle={
                  may && status === "OPEN"
                    ? (ruling) => settle.mutate({ id: dispute.id ?? "", ...ruling })
                    : undefined
                }
              />
            ))}
          </>
        )}
      </Loaded>
      <More query={query} />
    </Page>
  );
}

function outcome(dispute: DisputeFragment): string {
  const upheld = dispute.upheld?.map(({ content }) => content).join(" ");
  return upheld ? `What stands: ${upheld}` : "Neither side stands.";
}

type Props = { dispute: DisputeFragment; busy: boolean; onSettle?: (ruling: Ruling) => void };

function Dispute({ dispute, busy, onSettle }: Props) {
  const calendar = useCalendar();
  const [typed, setTyped] = useKept<Values>(`settle ${dispute.id}`, {});
  const [neither, setNeither] = useState(Boolean(typed.text));
  const sides = dispute.sides ?? [];
  const { subject, predicate, object } = sides[0]?.claim ?? {};
  // Some relationships take one subject for each object: two people are said to lead one team.
  const aboutSubject = sides.some(({ claim }) => claim?.subject !== subject);
  const title = aboutSubject
    ? `Who ${plain(predicate)} ${object}?`
    : `${subject}: ${plain(predicate)}`;
  const by = dispute.settledBy ? ` by ${speaker(dispute.settledBy)}` : "";
  const closed = dispute.settledAt
    ? ` Settled ${calendar.date(dispute.settledAt)}${by}. ${outcome(dispute)}`
    : "";

  const decide = (ruling: Ruling) => onSettle?.({ ...ruling, reason: typed.reason });

  function answer(text = "") {
    const claim = { subject: subject ?? "", predicate: predicate ?? "", object };
    const part = aboutSubject ? "subject" : object ? "object" : "value";
    decide({ claim: { ...claim, [part]: text } });
  }

  return (
    <Panel title={title} about={`Opened ${calendar.date(dispute.openedAt)}.${closed}`}>
      <div className="padded sides">
        {sides.map((side) => (
          <div key={side.id} className="side">
            {/* A settled one's sides are as they stood just before, when all were disputed. */}
            <Sourced fact={{ ...side, disputed: side.disputed && !dispute.settledAt }} />
            {onSettle && (
              <button
                type="button"
                aria-label={`This is right: ${side.content}`}
                disabled={busy}
                onClick={once(() => decide({ winner: side.id }))}
              >
                <CheckIcon /> This is right
              </button>
            )}
            {dispute.upheld?.some(({ id }) => id === side.id) && (
              <Badge tone="good" icon={CheckIcon}>
                Upheld
              </Badge>
            )}
          </div>
        ))}
      </div>
      {dispute.settledBy && (
        <div className="panel-foot">
          <div className="stack tight">
            <p className="eyebrow">Why</p>
            <Quote source={dispute.settledBy}>{shorten(dispute.settledBy.text ?? "", 2000)}</Quote>
          </div>
        </div>
      )}
      {onSettle && (
        <Form
          className="panel-foot"
          onChange={({ currentTarget }) => setTyped({ ...typed, ...valuesOf(currentTarget) })}
          onSend={({ text }) => text && answer(text)}
        >
          <Field label="Why, for the record (optional)">
            <input name="reason" defaultValue={typed.reason} autoComplete="off" />
          </Field>
          <button type="button" disabled={busy} onClick={once(() => decide({ bothHold: true }))}>
            Both hold
          </button>
          <button type="button" aria-expanded={neither} onClick={() => setNeither(!neither)}>
            Neither is right
          </button>
          {neither && (
            <>
              <Field label="The right answer">
                <input name="text" defaultValue={typed.text} required autoComplete="off" />
              </Field>
              <button type="submit" className="primary" disabled={busy}>
                Settle
              </button>
            </>
          )}
        </Form>
      )}
    </Panel>
  );
}
