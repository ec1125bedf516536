import type { ChangedFragment } from "../../../generated/graphql";
import { graphql } from "../../api/graphql";
import { usePages } from "../../api/hooks";
import { addDays, earlier, showDay } from "../../calendar";
import { go, usePlace } from "../../place";
import { Statement } from "../../ui/facts";
import { DayInput } from "../../ui/forms";
import { Panel } from "../../ui/layout";
import { Loaded, More } from "../../ui/states";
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
    $id: String!, $since: Moment!, $until: Moment, $after: String,
    $asOf: Moment, $validAt: Moment
  ) {
    diff(entity: $id, since: $since, until: $until, asOf: $asOf, validAt: $validAt) {
      changes(first: 30, after: $after) {
        nodes { ...Changed }
        pageInfo { hasNextPage endCursor }
      }
    }
  }
`);

export function Compare({ id }: { id: string }) {
  const { from, to } = usePlace();
  const { lastWrite, calendar } = useWorkspace();
  const end = useBelievedOn();
  const until = earlier(to, end);
  const lastNews = earlier(calendar.dayOf(lastWrite ?? until), until);
  const since = from && from <= until ? from : addDays(lastNews, -90);
  const { query, items } = usePages(Difference, { id, since, until }, (data) => data.diff?.changes);
  const tools = (
    <>
      <DayInput label="From" value={since} max={until} onDay={(day) => go({ from: day })} />
      <DayInput label="To" value={until} min={since} max={end} onDay={(day) => go({ to: day })} />
    </>
  );
  return (
    <Panel title="Compare two dates" about="What differs between them." tools={tools}>
      <Loaded query={query}>
        {() => (
          <ul className="rows">
            {items.length === 0 && (
              <li className="soft">
                Nothing changed from {showDay(since)} to {showDay(until)}. Try an earlier start.
              </li>
            )}
            {items.map((change) => (
              <Change key={`${change.memory?.id} ${change.step} ${change.at}`} change={change} />
            ))}
          </ul>
        )}
      </Loaded>
      <More query={query} />
    </Panel>
  );
}

function Change({ change: { step, at, memory, before, replacedBy } }: { change: ChangedFragment }) {
  const calendar = useCalendar();
  return (
    <li className="labelled">
      <p>
        <strong>{STEPS[step ?? "RECORDED"]}</strong> <small>{calendar.date(at)}</small>
      </p>
      <div className="fact">
        {memory && <Statement fact={memory} />}
        {before && before.content !== memory?.content && <small>Was: {before.content}</small>}
        {replacedBy && <small>Replaced by: {replacedBy.content}</small>}
      </div>
    </li>
  );
}
