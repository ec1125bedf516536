import { AlertIcon, CheckCircleIcon, type Icon, InfoIcon } from "@primer/octicons-react";
import type { UseInfiniteQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { usePinned, useWorkspace } from "../workspace";
import { FirstSteps } from "./FirstSteps";
import { Link } from "./Link";
import { sentenceFor } from "./refusals";

type Asked<Data> = { data: Data | undefined; error: Error | null; refetch: () => unknown };

export function Loaded<Data>(props: { query: Asked<Data>; children: (data: Data) => ReactNode }) {
  const { query, children } = props;
  if (query.data === undefined) return query.error ? <Failure query={query} /> : <Loading />;
  // What was read before stays up, so that a failed refresh loses nobody's place.
  return (
    <>
      {query.error && <Failure query={query} />}
      {children(query.data)}
    </>
  );
}

export function Loading() {
  return (
    <div className="loading" role="status" aria-busy="true">
      <span className="unseen">Loading</span>
      <i />
      <i />
      <i />
    </div>
  );
}

export function Failure({ query }: { query: Asked<unknown> }) {
  return (
    <Notice tone="bad">
      <span>{query.error && sentenceFor(query.error)}</span>
      <button type="button" onClick={() => query.refetch()}>
        Try again
      </button>
    </Notice>
  );
}

export function Refused({ error }: { error: Error | null }) {
  return error && <Notice tone="bad">{sentenceFor(error)}</Notice>;
}

const NOTICE_ICONS = { plain: InfoIcon, good: CheckCircleIcon, doubt: AlertIcon, bad: AlertIcon };

export function Notice(props: { tone?: keyof typeof NOTICE_ICONS; children: ReactNode }) {
  const { tone = "plain", children } = props;
  const Icon = NOTICE_ICONS[tone];
  return (
    <div className="notice" data-tone={tone} role={tone === "bad" ? "alert" : "status"}>
      <Icon />
      <div className="row spread">{children}</div>
    </div>
  );
}

type EmptyProps = { icon: Icon; title: string; children: ReactNode; action?: ReactNode };

export function Empty({ icon: Icon, title, children, action }: EmptyProps) {
  return (
    <div className="empty">
      <Icon size={24} />
      <h2>{title}</h2>
      <p>{children}</p>
      {action}
    </div>
  );
}

/** For a workspace that holds nothing at the moment asked. */
export function NothingYet({ icon }: { icon: Icon }) {
  const { firstWrite, calendar } = useWorkspace();
  if (usePinned() && firstWrite) {
    return (
      <Empty icon={icon} title="Nothing was known yet">
        This workspace’s record begins on {calendar.date(firstWrite)}. Pick a later day.
      </Empty>
    );
  }
  if (!firstWrite) return <FirstSteps />;
  return (
    <Empty icon={icon} title="Nothing to show yet">
      What has been added gave nothing for this page, or waits for review in the{" "}
      <Link to={{ page: "inbox" }}>inbox</Link>.
    </Empty>
  );
}

export function More({ query }: { query: UseInfiniteQueryResult }) {
  if (!query.hasNextPage) return null;
  return (
    <button
      type="button"
      className="more"
      disabled={query.isFetchingNextPage}
      onClick={() => query.fetchNextPage()}
    >
      Show more
    </button>
  );
}
