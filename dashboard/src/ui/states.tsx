import { AlertIcon, CheckCircleIcon, type Icon, InfoIcon } from "@primer/octicons-react";
import type { UseInfiniteQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useMay, usePinned, useWorkspace } from "../workspace";
import { Link } from "./Link";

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
      <span>{query.error?.message}</span>
      <button type="button" onClick={() => query.refetch()}>
        Try again
      </button>
    </Notice>
  );
}

export function Refused({ error }: { error: Error | null }) {
  return error && <Notice tone="bad">{error.message}</Notice>;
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
  const mayWrite = useMay("WRITE");
  if (usePinned() && firstWrite) {
    return (
      <Empty icon={icon} title="Nothing was known yet">
        This workspace’s record begins on {calendar.date(firstWrite)}. Pick a later day.
      </Empty>
    );
  }
  const add = (
    <Link className="button primary" to={{ page: "inbox" }}>
      Add something
    </Link>
  );
  return (
    <Empty icon={icon} title="Nothing is remembered yet" action={mayWrite && add}>
      Facts appear here once someone pastes a conversation or drops a file in the inbox.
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
