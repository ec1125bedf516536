import type { OriginalFragment } from "../../../generated/graphql";
import { graphql } from "../../api/graphql";
import { usePages, useRead } from "../../api/hooks";
import { Fact, speaker } from "../../ui/facts";
import { Page, Panel } from "../../ui/layout";
import { Loaded, More } from "../../ui/states";
import { useCalendar } from "../../workspace";
import { Missing, OriginalText, Ruling } from "./parts";

const OneSource = graphql(`
  query OneSource($id: ID!, $asOf: Moment, $validAt: Moment) {
    source(id: $id, asOf: $asOf, validAt: $validAt) { ...Original }
  }
`);

const Read = graphql(`
  query SourceRulings($id: ID!, $after: String, $asOf: Moment, $validAt: Moment) {
    source(id: $id, asOf: $asOf, validAt: $validAt) {
      rulings(first: 50, after: $after) {
        nodes { ...Ruled }
        pageInfo { hasNextPage endCursor }
      }
    }
  }
`);

const Dependents = graphql(`
  query Dependents($id: ID!, $after: String, $asOf: Moment, $validAt: Moment) {
    source(id: $id, asOf: $asOf, validAt: $validAt) {
      dependents(first: 30, after: $after) {
        nodes { bearing sole memory { ...Fact } }
        pageInfo { hasNextPage endCursor }
      }
    }
  }
`);

export function SourcePage({ id }: { id: string }) {
  const query = useRead(OneSource, { id });
  return (
    <Loaded query={query}>
      {({ source }) => (source ? <Source id={id} source={source} /> : <Missing />)}
    </Loaded>
  );
}

function Source({ id, source }: { id: string; source: OriginalFragment }) {
  const calendar = useCalendar();
  const { query, items } = usePages(Read, { id }, (data) => data.source?.rulings);
  const marks = items.flatMap(({ assertion }) => assertion?.span ?? []);
  return (
    <Page
      title={speaker(source)}
      about={`A source from ${calendar.date(source.statedAt)}. The marked words gave claims.`}
    >
      <div className="halves">
        <OriginalText source={source} marks={marks} />
        <div className="stack">
          <Panel title="What was read, and the rule for each">
            <Loaded query={query}>
              {() => (
                <ol className="rows">
                  {items.length === 0 && (
                    <li className="soft">No claim from it counts. Search still finds its words.</li>
                  )}
                  {items.map((ruling) => (
                    <Ruling key={ruling.assertion?.id} ruling={ruling} of="source" />
                  ))}
                </ol>
              )}
            </Loaded>
            <More query={query} />
          </Panel>
          <Resting id={id} />
        </div>
      </div>
    </Page>
  );
}

function Resting({ id }: { id: string }) {
  const { query, items } = usePages(Dependents, { id }, (data) => data.source?.dependents);
  return (
    <Panel title="What rests on it">
      <Loaded query={query}>
        {() => (
          <ul className="rows">
            {items.length === 0 && <li className="soft">No fact rests on this source.</li>}
            {items.map(
              ({ memory, bearing, sole }) =>
                memory && (
                  <li key={`${memory.id} ${bearing}`}>
                    <Fact fact={memory}>
                      {bearing === "CLOSES" && <small>This source closed it.</small>}
                      {bearing === "SUPPORTS" && sole && (
                        <small>No other source supports it.</small>
                      )}
                    </Fact>
                  </li>
                ),
            )}
          </ul>
        )}
      </Loaded>
      <More query={query} />
    </Panel>
  );
}
