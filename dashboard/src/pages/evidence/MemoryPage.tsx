import type { StateFragment } from "../../../generated/graphql";
import { graphql } from "../../api/graphql";
import { usePages, useRead } from "../../api/hooks";
import { go } from "../../place";
import { About, Standing } from "../../ui/facts";
import { Link } from "../../ui/Link";
import { Page, Panel } from "../../ui/layout";
import { Loaded, More, Notice } from "../../ui/states";
import { Overrules } from "../../ui/Why";
import { count } from "../../words";
import { useCalendar, useMay } from "../../workspace";
import { Amend } from "./Amend";
import { Ending } from "./Ending";
import { Missing, OriginalText, Ruling } from "./parts";
import { Undo } from "./Undo";
import { byTime, Versions } from "./Versions";

const OneMemory = graphql(`
  query OneMemory($id: ID!, $asOf: Moment, $validAt: Moment) {
    memory(id: $id, asOf: $asOf, validAt: $validAt) {
      ...Fact
      ...Amendable
      source { ...Original }
      assertion { span { start end } }
      replacedBy { id content }
      closedBy { ...Closer }
      overrules { ...Overruled }
    }
    versions(id: $id, everyState: true, asOf: $asOf, validAt: $validAt) { ...State }
  }
`);

const Rulings = graphql(`
  query Rulings($id: ID!, $after: String, $asOf: Moment, $validAt: Moment) {
    evidence(id: $id, asOf: $asOf, validAt: $validAt) {
      rulings(first: 30, after: $after) {
        nodes { ...Ruled }
        pageInfo { hasNextPage endCursor }
      }
    }
  }
`);

export function MemoryPage({ id }: { id: string }) {
  const calendar = useCalendar();
  const may = useMay("WRITE");
  const query = useRead(OneMemory, { id });
  return (
    <Loaded query={query}>
      {({ memory, versions }) => {
        if (!memory) return <Missing />;
        const period = calendar.period(memory);
        const about = (
          <span className="statement">
            <Standing fact={memory} />
            <span>
              {period && `True ${period}. `}
              {memory.independentSources
                ? `Rests on ${count(memory.independentSources, "independent source")}.`
                : ""}
            </span>
          </span>
        );
        const span = memory.assertion?.span;
        return (
          <Page title={memory.content} about={about} tools={<About fact={memory} />}>
            {may && <Amend memory={memory} />}
            <LastChange id={id} states={versions} />
            {memory.replacedBy && (
              <Notice>
                <span>
                  Replaced by{" "}
                  <Link to={{ page: "evidence", memory: memory.replacedBy.id ?? "" }}>
                    {memory.replacedBy.content}
                  </Link>
                </span>
              </Notice>
            )}
            {memory.closedBy && <Ending closer={memory.closedBy} />}
            <Overrules overrules={memory.overrules ?? []} />
            <div className="halves">
              {memory.source && (
                <OriginalText source={memory.source} marks={span ? [span] : []} excerpt />
              )}
              <Assertions id={id} />
            </div>
            <Versions id={id} states={versions} />
          </Page>
        );
      }}
    </Loaded>
  );
}

function LastChange({ id, states }: { id: string; states: StateFragment[] }) {
  const calendar = useCalendar();
  const byHand = states.filter(({ step, changedBy }) => step && changedBy?.undoable);
  const last = byHand.toSorted(byTime).at(-1);
  const change = last?.changedBy;
  // A correction took this page's id, and left the statement that returns under another.
  const same = byHand.filter(({ changedBy }) => changedBy?.id === change?.id);
  const corrected = same.some(({ step, memory }) => step === "UPDATED" && memory?.id === id);
  const returning = corrected && same.find(({ memory }) => memory?.id !== id)?.memory?.id;
  return (
    <Undo
      change={change}
      onUndone={() => returning && go({ memory: returning }, { replace: true })}
    >
      <Link to={{ page: "evidence", source: change?.id ?? "" }}>Changed by {change?.author}</Link>{" "}
      on {calendar.dateAndTime(last?.recordedAt)}.
    </Undo>
  );
}

function Assertions({ id }: { id: string }) {
  const { query, items } = usePages(Rulings, { id }, (data) => data.evidence?.rulings);
  return (
    <Panel title="What was said, and the rule for each">
      <Loaded query={query}>
        {() => (
          <ol className="rows">
            {items.map((ruling) => (
              <Ruling key={ruling.assertion?.id} ruling={ruling} of="memory" />
            ))}
          </ol>
        )}
      </Loaded>
      <More query={query} />
    </Panel>
  );
}
