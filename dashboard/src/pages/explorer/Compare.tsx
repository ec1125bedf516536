import type { ChangedFragment, Clock } from "../../../generated/graphql";
import { graphql } from "../../api/graphql";
import { usePages } from "../../api/hooks";
import { addDays, earlier, showDay } from "../../calendar";
import { go, usePlace } from "../../place";
import { BACKWARDS, DayRange } from "../../ui/DayRange";
import { Statement } from "../../ui/facts";
import { Choice } from "../../ui/forms";
import { Panel } from "../../ui/layout";
import { Loaded, More, Notice } from "../../ui/states";
import { STEPS } from "../../ui/steps";
import { useBelievedOn, useCalendar, useWorkspace } from "../../workspace";

graphql(`
  fragment Changed on Change {
    step at
    memory { ...Fact }
    before { content validFrom validTo }
    replacedBy { content }
  }
`);

const Difference = graphql(`
  query Comparison(
    $id: String!, $since: Moment!, $until: Moment, $after: String, $clock: Clock!,
    $asOf: Moment, $validAt: Moment
  ) {
    diff(
      entity: $id, since: $since, until: $until, clock: $clock, asOf: $asOf, validAt: $validAt
    ) {
      changes(first: 30, after: $after) {
        nodes { ...Changed }
        pageInfo { hasNextPage endCursor }
      }
    }
  }
`);

const CLOCKS: [Clock, string][] = [
  ["BELIEF", "What was believed"],
  ["WORLD", "What was true"],
];

const pickClock = (clock: Clock) => go({ clock: clock === "WORLD" ? "world" : undefined });

export function Compare({ id }: { id: string }) {
  const place = usePlace();
  const { lastWrite, calendar } = useWorkspace();
  const end = useBelievedOn();
  const clock = place.clock === "world" ? "WORLD" : "BELIEF";
  const to = place.to ?? end;
  const from = place.from ?? addDays(earlier(calendar.dayOf(lastWrite ?? to), to), -90);
  const until = clock === "WORLD" ? to : earlier(to, end);
  const tools = (
    <>
      <Choice label="Compare" value={clock} options={CLOCKS} onPick={pickClock} />
      <DayRange from={from} to={to} />
    </>
  );
  return (
    <Panel title="Compare two dates" about="What differs between them." tools={tools}>
      {from > to ? (
        <Notice tone="doubt">{BACKWARDS}</Notice>
      ) : (
        <Changes id={id} clock={clock} since={earlier(from, until)} until={until} />
      )}
    </Panel>
  );
}

function Changes(asked: { id: string; clock: Clock; since: string; until: string }) {
  const { query, items } = usePages(Difference, asked, (data) => data.diff?.changes);
  const days = `from ${showDay(asked.since)} to ${showDay(asked.until)}`;
  return (
    <>
      <Loaded query={query}>
        {() => (
          <ul className="rows">
            {items.length === 0 && (
              <li className="soft">
                {asked.clock === "WORLD"
                  ? `Nothing began or ended ${days}.`
                  : `Nothing was learned ${days}. History that was imported later shows under “What was true”.`}
              </li>
            )}
            {items.map((change) => (
              <Change key={`${change.memory?.id} ${change.step} ${change.at}`} change={change} />
            ))}
          </ul>
        )}
      </Loaded>
      <More query={query} />
    </>
  );
}

function Change({ change: { step, at, memory, before, replacedBy } }: { change: ChangedFragment }) {
  const calendar = useCalendar();
  // An end that was known all along has only come, and the badge gives its day.
  const came = step === "ENDED" && before?.validTo === memory?.validTo;
  return (
    <li className="labelled">
      <p>
        <strong>{STEPS[step ?? "RECORDED"]}</strong>{" "}
        {!came && (
          <small>
            {step !== "BEGAN" && "Learned "}
            {calendar.date(at)}
          </small>
        )}
      </p>
      <div className="fact">
        {memory && <Statement fact={memory} />}
        {before && before.content !== memory?.content && <small>Was: {before.content}</small>}
        {replacedBy && <small>Replaced by: {replacedBy.content}</small>}
      </div>
    </li>
  );
}
