import { SyncIcon } from "@primer/octicons-react";
import { useInfiniteQuery } from "@tanstack/react-query";
import { useEffect, useMemo, useState } from "react";
import { send } from "../../api/client";
import { useClocks, useDoubtedAt } from "../../api/hooks";
import { VERDICTS } from "../../ui/badges";
import { Panel } from "../../ui/layout";
import { Failure, Notice } from "../../ui/states";
import { MarkedStatement, Proof, unreadOf, Verify } from "../../ui/verdicts";
import { Overrules } from "../../ui/Why";
import { count } from "../../words";
import { useCalendar, useWorkspace } from "../../workspace";
import { joined, type Marks, type Part, partsOf } from "./parts";

const FEW_PARTS = 3;

function useSentences(text: string) {
  const { name } = useWorkspace();
  const clocks = useClocks();
  const [attempt, setAttempt] = useState(0);
  const parts = useMemo(() => partsOf(text), [text]);
  const query = useInfiniteQuery({
    queryKey: [name, "sentences", text, clocks, attempt],
    queryFn: async ({ pageParam, signal }) => {
      const part = parts[pageParam] as Part;
      const at = new Date().toISOString();
      const answer = await send(Verify, { statement: part.text, ...clocks }, name, signal);
      return { part, at, checked: answer.verify, workspace: answer.workspace };
    },
    initialPageParam: 0,
    getNextPageParam: (_, pages) => (pages.length < parts.length ? pages.length : null),
    staleTime: 0,
    gcTime: 0,
    // A long one would take minutes each time, so it says when it was checked instead.
    refetchOnWindowFocus: parts.length <= FEW_PARTS,
  });
  const { data, hasNextPage, isFetching, isError, fetchNextPage } = query;
  const pages = data?.pages;
  useEffect(() => {
    if (hasNextPage && !isFetching && !isError) fetchNextPage();
  }, [pages, hasNextPage, isFetching, isError, fetchNextPage]);
  const withdrawn = query.isRefetchError;
  return {
    marks: useMemo(() => joined(text, (!withdrawn && pages) || []), [text, pages, withdrawn]),
    since: pages?.[0]?.at,
    doubted: useDoubtedAt(pages?.[0]) > 0,
    done: query.isRefetching ? undefined : pages?.length,
    total: parts.length,
    busy: !isError && (isFetching || hasNextPage),
    query,
    again: () => setAttempt(attempt + 1),
  };
}

/** A whole text with each sentence marked by its verdict, beside what replaced the stale ones. */
export function Sentences({ title, text }: { title: string; text: string }) {
  const { marks, since, doubted, done, total, busy, query, again } = useSentences(text);
  const calendar = useCalendar();
  const finished = !busy && !query.error;
  const stale = marks.claims.filter(({ verdict }) => verdict === "STALE");
  const doubtful = marks.claims.filter(
    ({ verdict, support, memory }) =>
      verdict === "CONFLICTED" || (verdict === "UNSUPPORTED" && (support || memory)),
  );
  const tools = finished && (
    <button type="button" onClick={again}>
      <SyncIcon /> Check again
    </button>
  );
  const resume = query.isFetchNextPageError ? query.fetchNextPage : again;
  return (
    <>
      {query.error && <Failure query={{ ...query, refetch: resume }} />}
      {finished && doubted && (
        <Notice tone="doubt">The memory may have changed since this check. Check again.</Notice>
      )}
      <section className="card summary" aria-label="Verdict" hidden={Boolean(query.error)}>
        {busy && <progress aria-label="Checking" aria-busy="true" value={done} max={total} />}
        {finished && <Summary marks={marks} />}
      </section>
      <div className="halves">
        <Panel
          title={title}
          about={finished && `Checked ${calendar.dateAndTime(since)}. Dotted: not established.`}
          tools={tools}
        >
          <div className="padded">
            <MarkedStatement checked={marks} quiet />
          </div>
        </Panel>
        <div className="stack">
          <Listed title="Out of date" claims={stale} />
          <Listed title="Needs review" claims={doubtful} />
          <Listed
            title="Current"
            claims={marks.claims.filter(({ verdict }) => verdict === "CURRENT")}
            folded
          />
          <Overrules overrules={marks.overrules} />
        </div>
      </div>
    </>
  );
}

function Summary({ marks }: { marks: Marks }) {
  const { claims } = marks;
  const number = (verdict: string) => claims.filter((claim) => claim.verdict === verdict).length;
  const [stale, conflicted] = [number("STALE"), number("CONFLICTED")];
  const unknown = number("UNSUPPORTED") + unreadOf(marks).length;
  const clear = claims.length > 0 && unknown === 0 ? "CURRENT" : "UNSUPPORTED";
  const { tone, icon: Icon } = VERDICTS[stale ? "STALE" : conflicted ? "CONFLICTED" : clear];
  return (
    <div className="banner" data-tone={tone} role="status">
      <Icon size={24} />
      <div>
        <h2>
          {stale
            ? `${count(stale, "statement is", "statements are")} out of date`
            : "Nothing in it is known to be out of date"}
        </h2>
        <p>
          {number("CURRENT")} current, {conflicted} conflicted, {unknown} not established.
        </p>
      </div>
    </div>
  );
}

type ListedProps = { title: string; claims: Marks["claims"]; folded?: boolean };

function Listed({ title, claims, folded }: ListedProps) {
  const [open, setOpen] = useState(!folded);
  if (claims.length === 0) return null;
  const tools = folded && (
    <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
      {open ? "Hide" : "Show"} the proof
    </button>
  );
  return (
    <Panel title={title} tools={tools}>
      <ol className="rows">
        {open &&
          claims.map((claim) => (
            <li key={JSON.stringify([claim.span, claim.claim])}>
              <Proof claim={claim} />
            </li>
          ))}
      </ol>
    </Panel>
  );
}
