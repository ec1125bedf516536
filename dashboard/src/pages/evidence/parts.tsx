// What the page of a memory and the page of a source have in common.
import { QuoteIcon } from "@primer/octicons-react";
import { type ReactNode, useState } from "react";
import type { Bearing, OriginalFragment, Rule, RuledFragment } from "../../../generated/graphql";
import { graphql } from "../../api/graphql";
import { Badge, StanceBadge, type Tone } from "../../ui/badges";
import { Quote } from "../../ui/facts";
import { Link, OutsideLink } from "../../ui/Link";
import { Details, Page, Panel } from "../../ui/layout";
import { type Mark, Marked } from "../../ui/Marked";
import { Empty } from "../../ui/states";
import { Reading } from "../../ui/Why";
import { capital, count, plain } from "../../words";
import { useCalendar, usePinned } from "../../workspace";

graphql(`
  fragment Original on Source { ...Said text sha256 url externalId recordedAt supersededAt }
`);

graphql(`
  fragment Ruled on Ruling {
    rule reason bearing repeats lastStatedAt
    assertion { id content stance reviewer judged { ...Change } span { start end text } source { ...Said } }
  }
`);

const LONG = 1200;

type TextProps = { source: OriginalFragment; marks: Mark[]; excerpt?: boolean };

export function OriginalText({ source, marks, excerpt }: TextProps) {
  const calendar = useCalendar();
  const [whole, setWhole] = useState(false);
  const text = source.text ?? "";
  const long = excerpt && marks.length > 0 && text.length > LONG;
  const tools = long && (
    <button type="button" onClick={() => setWhole(!whole)}>
      {whole ? "Show less" : "Show all of it"}
    </button>
  );
  return (
    <Panel title="Original text" tools={tools}>
      <div className="padded stack">
        <p className="prose" dir="auto">
          <Marked text={text} marks={marks} around={long && !whole ? LONG / 3 : undefined} />
        </p>
        <Details
          of={{
            "Said by": `${source.author} (${plain(source.kind)})`,
            System: source.system,
            Said: calendar.dateAndTime(source.statedAt),
            Recorded: calendar.dateAndTime(source.recordedAt),
            "Counted until": calendar.dateAndTime(source.supersededAt),
            Record: source.externalId,
            Link: source.url && <OutsideLink url={source.url} />,
            Fingerprint: <code title="SHA-256 of the text">{source.sha256}</code>,
          }}
        />
      </div>
    </Panel>
  );
}

const BEARINGS: Record<Bearing, [string, Tone] | undefined> = {
  SUPPORTS: ["Supports it", "good"],
  CLOSES: ["Closes it", "ended"],
  OPPOSES: ["Opposes it", "doubt"],
  NONE: undefined,
};

function ruleName(rule?: Rule | null): string {
  return rule ? `Rule: ${plain(rule)}` : "No rule";
}

type RulingProps = {
  ruling: RuledFragment;
  /** Which page this is: a source's page need not quote that source again. */
  of: "memory" | "source";
  children?: ReactNode;
};

export function Ruling({ ruling, of, children }: RulingProps) {
  const calendar = useCalendar();
  const { assertion, repeats } = ruling;
  const [bearing, tone] = BEARINGS[ruling.bearing ?? "NONE"] ?? [];
  return (
    <li className="stack tight">
      {of === "memory" ? (
        <Quote source={assertion?.source}>{assertion?.span?.text}</Quote>
      ) : (
        <p className="statement">
          <span className="sentence">{assertion?.content}</span>
          <StanceBadge stance={assertion?.stance} />
        </p>
      )}
      <p className="statement small">
        {of === "memory" && bearing && <Badge tone={tone}>{bearing}</Badge>}
        <Badge>{ruleName(ruling.rule)}</Badge>
        <span className="soft">
          {capital(ruling.reason ?? "")}
          {assertion?.reviewer && ` Approved by ${assertion.reviewer}.`}
          {repeats
            ? ` Said again ${count(repeats, "time")}, last on ${calendar.date(ruling.lastStatedAt)}.`
            : ""}
        </span>
      </p>
      {assertion?.judged && <Reading of={assertion.judged} />}
      {children}
    </li>
  );
}

export function Missing() {
  const all = (
    <Link className="button" to={{ page: "evidence" }}>
      See all sources
    </Link>
  );
  return (
    <Page title="Evidence">
      <Empty icon={QuoteIcon} title="This is not in the record" action={all}>
        {usePinned()
          ? "It had not arrived by the pinned day. Pick a later day, or go back to now."
          : "It may have been erased, or belong to another workspace."}
      </Empty>
    </Page>
  );
}
