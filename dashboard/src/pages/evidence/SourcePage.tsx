import { ShieldCheckIcon } from "@primer/octicons-react";
import { useEffect } from "react";
import type { OneSourceQuery, ReadFragment } from "../../../generated/graphql";
import { graphql } from "../../api/graphql";
import { usePages, useRead } from "../../api/hooks";
import { go, usePlace } from "../../place";
import { ClosedBy, Fact, speaker } from "../../ui/facts";
import { Link } from "../../ui/Link";
import { Page, Panel } from "../../ui/layout";
import { Loaded, Loading, More } from "../../ui/states";
import { useCalendar, useMay } from "../../workspace";
import { Editions, ToEditions } from "./Editions";
import { Erase } from "./Erase";
import { denies, factIn, marksFor } from "./fates";
import { Missing, OriginalText, Ruling } from "./parts";
import { Undo } from "./Undo";

const OneSource = graphql(`
  query OneSource($id: ID!, $asOf: Moment, $validAt: Moment) {
    source(id: $id, asOf: $asOf, validAt: $validAt) { ...Original undoable recordedBy }
  }
`);

const Read = graphql(`
  query SourceRulings($id: ID!, $after: String, $asOf: Moment, $validAt: Moment) {
    source(id: $id, asOf: $asOf, validAt: $validAt) {
      rulings(first: 100, after: $after) {
        nodes { ...Read }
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

function Source({ id, source }: { id: string; source: NonNullable<OneSourceQuery["source"]> }) {
  const calendar = useCalendar();
  const admin = useMay("ADMIN");
  const { query, items } = usePages(Read, { id }, (data) => data.source?.rulings);
  const { hasNextPage, isFetching, isError, fetchNextPage } = query;
  // The whole text is on show, and a statement without its mark would pass for no statement.
  useEffect(() => {
    if (hasNextPage && !isFetching && !isError) fetchNextPage();
  }, [hasNextPage, isFetching, isError, fetchNextPage]);
  const { passage } = usePlace();
  const read = query.isSuccess && !hasNextPage;
  const meant = passage && read ? factIn(passage, items) : undefined;
  useEffect(() => {
    if (meant) go({ page: "evidence", memory: meant }, { replace: true });
  }, [meant]);
  if (meant || (passage && !read && !isError)) return <Loading />;
  return (
    <Page
      title={speaker(source)}
      about={`A source from ${calendar.date(source.statedAt)}. Each statement is marked with what became of it. Its mark opens the fact.`}
      tools={
        <>
          {source.kind === "DOCUMENT" && (
            <Link className="button" to={{ page: "guard", tab: "document", source: id }}>
              <ShieldCheckIcon /> Check every sentence
            </Link>
          )}
          <ToEditions id={id} />
          {admin && <Erase id={id} />}
        </>
      }
    >
      <Undo change={source}>This changed a fact by hand.</Undo>
      <div className="halves">
        <OriginalText source={source} marks={marksFor(items)} />
        <div className="stack">
          <Panel title="What was read, and the rule for each">
            <Loaded query={query}>
              {() => (
                <ol className="rows">
                  {items.length === 0 && (
                    <li className="soft">No claim from it counts. Search still finds its words.</li>
                  )}
                  {items.map((ruling) => (
                    <Ruling key={ruling.assertion?.id} ruling={ruling} of="source">
                      <Sequel ruling={ruling} />
                    </Ruling>
                  ))}
                </ol>
              )}
            </Loaded>
            {hasNextPage && !isError && <Loading />}
          </Panel>
          <Resting id={id} />
        </div>
      </div>
      <Editions id={id} />
    </Page>
  );
}

function Sequel({ ruling }: { ruling: ReadFragment }) {
  const memory = ruling.assertion?.memory;
  if (denies(ruling) || !(memory?.ended || memory?.revised)) return null;
  const { replacedBy: next, closedBy } = memory;
  if (!next) return closedBy && <ClosedBy closer={closedBy} />;
  return (
    <small>
      Replaced by <Link to={{ page: "evidence", memory: next.id ?? "" }}>{next.content}</Link>
    </small>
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
