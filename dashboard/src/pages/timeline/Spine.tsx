import { ArrowDownIcon, ArrowUpIcon, XIcon } from "@primer/octicons-react";
import type { UseInfiniteQueryResult } from "@tanstack/react-query";
import { useWindowVirtualizer } from "@tanstack/react-virtual";
import { type CSSProperties, useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import type { EntryFragment, Standing } from "../../../generated/graphql";
import { graphql } from "../../api/graphql";
import { showDay } from "../../calendar";
import { Badge, Ended, Revised } from "../../ui/badges";
import { speaker } from "../../ui/facts";
import { Link } from "../../ui/Link";
import { Meta } from "../../ui/layout";
import { Loading } from "../../ui/states";
import { useCalendar } from "../../workspace";
import { type Join, type Piece, piecesByRow } from "./lanes";

graphql(`
  fragment Entry on TimelineEntry {
    id at content standing recordedAt validFrom validTo endedAt revisedAt
    memory { id }
    source { ...Said }
    changedBy { ...Said }
    replacedBy { id content inWindow }
    chain { id startsBeforeWindow continuesAfterWindow }
  }
`);

const LOOK_AHEAD = 30;

export function Marker({ standing }: { standing?: Standing | null }) {
  return (
    <i className="marker" data-standing={standing}>
      {standing === "REVISED" && <XIcon size={12} />}
    </i>
  );
}

function layOut(entries: EntryFragment[]) {
  const rowOf = new Map(entries.map(({ id }, row) => [id, row]));
  const joins = entries.flatMap(({ replacedBy, standing }, from): Join[] => {
    if (!replacedBy?.inWindow) return [];
    // A replacement on a page that is still to come lies somewhere below the last row.
    const to = rowOf.get(replacedBy.id) ?? entries.length;
    return [{ from, to, revised: standing === "REVISED" }];
  });
  const pieces = piecesByRow(joins);
  const lanes = [...pieces.values()].flat().reduce((most, { lane }) => Math.max(most, lane + 1), 1);
  return { rowOf, pieces, lanes, chains: Map.groupBy(entries, ({ chain }) => chain?.id) };
}

type Props = { entries: EntryFragment[]; query: UseInfiniteQueryResult };

export function Spine({ entries, query }: Props) {
  const calendar = useCalendar();
  const list = useRef<HTMLOListElement>(null);
  const [scrollMargin, setScrollMargin] = useState(0);
  const [lit, setLit] = useState<string | null>();
  const { rowOf, pieces, lanes, chains } = useMemo(() => layOut(entries), [entries]);
  const rows = useWindowVirtualizer({
    count: entries.length,
    estimateSize: () => 64,
    overscan: 10,
    scrollMargin,
    useFlushSync: false,
  });
  const shown = rows.getVirtualItems();
  const nearEnd = (shown.at(-1)?.index ?? 0) >= entries.length - LOOK_AHEAD;
  const { hasNextPage, isFetching, isError, fetchNextPage } = query;

  useLayoutEffect(() => setScrollMargin(list.current?.offsetTop ?? 0));
  useEffect(() => {
    if (nearEnd && hasNextPage && !isFetching && !isError) fetchNextPage();
  }, [nearEnd, hasNextPage, isFetching, isError, fetchNextPage]);

  return (
    <div className="card spine" style={{ "--lanes": lanes } as CSSProperties}>
      <ol ref={list} aria-label="Statements" style={{ height: rows.getTotalSize() }}>
        {shown.map(({ index, start, key }) => {
          const entry = entries[index] as EntryFragment;
          const day = calendar.date(entry.at);
          const target = rowOf.get(entry.replacedBy?.id);
          return (
            <li
              key={key}
              ref={rows.measureElement}
              data-index={index}
              data-standing={entry.standing}
              data-lit={entry.chain?.id === lit}
              aria-posinset={index + 1}
              aria-setsize={hasNextPage ? -1 : entries.length}
              style={{ translate: `0 ${start - scrollMargin}px` }}
              onMouseMove={() => setLit(entry.chain?.id)}
              onFocus={() => setLit(entry.chain?.id)}
            >
              <time
                dateTime={entry.at ?? ""}
                data-again={day === calendar.date(entries[index - 1]?.at)}
              >
                {day}
              </time>
              <Rail pieces={pieces.get(index) ?? []} standing={entry.standing} />
              <Row
                entry={entry}
                links={chains.get(entry.chain?.id) ?? []}
                onJump={
                  target === undefined
                    ? undefined
                    : () => rows.scrollToIndex(target, { align: "center" })
                }
              />
            </li>
          );
        })}
      </ol>
      {query.isFetchingNextPage && <Loading />}
    </div>
  );
}

function Rail({ pieces, standing }: { pieces: Piece[]; standing?: Standing | null }) {
  return (
    <div className="rail" aria-hidden="true">
      {pieces.map(({ lane, part, arrives, revised }) => (
        <b
          key={`${lane} ${part}`}
          data-part={part}
          data-arrives={arrives}
          data-revised={revised}
          style={{ "--lane": lane } as CSSProperties}
        />
      ))}
      <Marker standing={standing} />
    </div>
  );
}

type RowProps = {
  entry: EntryFragment;
  /** The rows of its chain. The first and the last say whether it runs past the window. */
  links: EntryFragment[];
  onJump?: () => void;
};

function Row({ entry, links, onJump }: RowProps) {
  const calendar = useCalendar();
  const { standing, replacedBy, changedBy, chain, validTo } = entry;
  const period = (entry.validFrom || standing !== "ENDED") && calendar.period(entry);
  const closedAt = standing === "REVISED" ? entry.revisedAt : entry.endedAt;
  return (
    <div className="entry">
      <div className="fact">
        <p className="statement" data-revised={standing === "REVISED"}>
          <Link className="sentence" to={{ page: "evidence", memory: entry.memory?.id ?? "" }}>
            {entry.content}
          </Link>
          {standing === "ENDED" && (
            <Ended>Ended {validTo && showDay(calendar.lastDay(validTo))}</Ended>
          )}
          {standing === "REVISED" && <Revised>Revised {calendar.date(entry.revisedAt)}</Revised>}
          {chain?.startsBeforeWindow && entry === links[0] && (
            <Badge icon={ArrowUpIcon}>Starts before this window</Badge>
          )}
          {chain?.continuesAfterWindow && entry === links.at(-1) && (
            <Badge icon={ArrowDownIcon}>Goes on after this window</Badge>
          )}
        </p>
        <Meta
          parts={[
            entry.source && speaker(entry.source),
            entry.recordedAt !== entry.at && `Recorded ${calendar.date(entry.recordedAt)}`,
            period && `True ${period}`,
          ]}
        />
      </div>
      {standing !== "BELIEVED" && (replacedBy || changedBy) && (
        <div className="sequel">
          {!replacedBy && (
            <p>
              <span className="eyebrow">Closed by</span>
            </p>
          )}
          {replacedBy && (
            <p>
              <span className="eyebrow">Replaced by </span>
              {onJump ? (
                <button type="button" className="text" onClick={onJump}>
                  {replacedBy.content}
                </button>
              ) : (
                replacedBy.content
              )}
            </p>
          )}
          <Meta parts={[changedBy && speaker(changedBy), calendar.date(closedAt)]} />
        </div>
      )}
    </div>
  );
}
