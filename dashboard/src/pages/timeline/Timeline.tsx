import { HistoryIcon } from "@primer/octicons-react";
import { graphql } from "../../api/graphql";
import { usePages, useRead } from "../../api/hooks";
import { addDays, earlier, showDay } from "../../calendar";
import { go, usePlace } from "../../place";
import { BACKWARDS, DayRange } from "../../ui/DayRange";
import { EntityFilter } from "../../ui/entities";
import { Choice } from "../../ui/forms";
import { Page } from "../../ui/layout";
import { Empty, Loaded, NothingYet, Notice } from "../../ui/states";
import { useBelievedOn, useWorkspace } from "../../workspace";
import { Marker, Spine } from "./Spine";

const Entries = graphql(`
  query Entries(
    $entity: String, $since: Moment, $until: Moment, $after: String,
    $asOf: Moment, $validAt: Moment
  ) {
    timeline(entity: $entity, since: $since, until: $until, asOf: $asOf, validAt: $validAt) {
      entries(first: 100, after: $after) {
        nodes { ...Entry }
        pageInfo { hasNextPage endCursor }
      }
    }
  }
`);

const Counts = graphql(`
  query Counts($entity: String, $since: Moment, $until: Moment, $asOf: Moment, $validAt: Moment) {
    timeline(entity: $entity, since: $since, until: $until, asOf: $asOf, validAt: $validAt) {
      counts { recorded withdrawn finished }
    }
  }
`);

const SPANS = ["7", "30", "90"];
type Window = { entity?: string; since?: string; until?: string };

function useWindow(): Window & { span: string } {
  const { entity, days, from, to } = usePlace();
  const { demo, lastWrite, calendar } = useWorkspace();
  const end = useBelievedOn();
  // Nothing was learned after the day believed on, so both ends stop there.
  const until = earlier(to, end);
  if (from || to) return { entity, span: "dates", since: from && earlier(from, until), until };
  const quiet = !lastWrite || calendar.dayOf(lastWrite) < addDays(calendar.today(), -89);
  const span = days ?? (demo || quiet ? "all" : "90");
  if (!SPANS.includes(span)) return { entity, span: "all" };
  return { entity, span, since: addDays(end, 1 - Number(span)) };
}

export function Timeline() {
  const { span, ...window } = useWindow();
  const { firstWrite, calendar } = useWorkspace();
  const { from, to } = usePlace();
  const end = useBelievedOn();
  const until = window.until ?? end;
  const firstDay = firstWrite ? calendar.dayOf(firstWrite) : until;
  const since = window.since ?? earlier(firstDay, until);
  const backwards = from && to && from > to;

  function pick(days: string) {
    if (days === "dates") go({ days: undefined, from: since, to: until });
    else go({ days, from: undefined, to: undefined });
  }

  const tools = (
    <>
      <EntityFilter entity={window.entity} onChange={(entity) => go({ entity })} />
      <Choice
        label="Window"
        value={span}
        onPick={pick}
        options={[
          ...SPANS.map((days): [string, string] => [days, `${days} days`]),
          ["all", "All"],
          ["dates", "Dates"],
        ]}
      />
    </>
  );
  const about = `What was learned from ${showDay(since)} to ${showDay(until)}, oldest first.`;
  return (
    <Page title="Timeline" about={about} tools={tools}>
      {span === "dates" && (
        <div className="row end">
          <DayRange from={from ?? since} to={to ?? until} />
        </div>
      )}
      {backwards ? (
        <Notice tone="doubt">{BACKWARDS}</Notice>
      ) : (
        <Learned window={window} span={span} />
      )}
    </Page>
  );
}

function Learned({ window, span }: { window: Window; span: string }) {
  const { firstWrite, calendar } = useWorkspace();
  const { from = "", to = "" } = usePlace();
  const end = useBelievedOn();
  const { query, items } = usePages(Entries, window, (data) => data.timeline?.entries);
  return (
    <>
      {(from > end || to > end) && (
        <Notice>The window stops at {showDay(end)}, the day set as “Believed on”.</Notice>
      )}
      <Totals window={window} />
      <Loaded query={query}>
        {() => {
          if (items.length > 0)
            return <Spine key={JSON.stringify([window, end])} entries={items} query={query} />;
          if (!firstWrite || end < calendar.dayOf(firstWrite))
            return <NothingYet icon={HistoryIcon} />;
          return <Quiet filtered={span !== "all" || Boolean(window.entity)} />;
        }}
      </Loaded>
    </>
  );
}

function Quiet({ filtered }: { filtered: boolean }) {
  const all = (
    <button type="button" onClick={() => go({ page: "timeline", days: "all" })}>
      Show the whole history
    </button>
  );
  return (
    <Empty icon={HistoryIcon} title="Nothing changed in this window" action={filtered && all}>
      No statement was recorded, withdrawn or finished.{" "}
      {filtered ? "Try a longer window." : "What waits for review is in the inbox."}
    </Empty>
  );
}

function Totals({ window }: { window: Window }) {
  const counts = useRead(Counts, window, { steady: true }).data?.timeline?.counts;
  const totals = [
    ["BELIEVED", "Recorded", counts?.recorded, "New statements"],
    ["REVISED", "Withdrawn", counts?.withdrawn, "Revised: no longer believed"],
    ["ENDED", "Finished", counts?.finished, "Ended: was true, and is over"],
  ] as const;
  return (
    <dl className="totals card">
      {totals.map(([standing, name, number, meaning]) => (
        <div key={name}>
          <dt>
            <Marker standing={standing} /> {name}
          </dt>
          <dd>
            <strong>{number?.toLocaleString("en") ?? "–"}</strong> <small>{meaning}</small>
          </dd>
        </div>
      ))}
    </dl>
  );
}
