// The page, the workspace, the dates and what is being looked at all live in the URL.
import { useMemo, useSyncExternalStore } from "react";
import { isDay } from "./calendar";

export type PageName =
  | "timeline"
  | "explorer"
  | "search"
  | "evidence"
  | "guard"
  | "agent"
  | "whatif"
  | "inbox"
  | "contradictions"
  | "status";

type Detail =
  | "entity"
  | "memory"
  | "source"
  | "q"
  | "days"
  | "from"
  | "to"
  | "hops"
  | "hide"
  | "tab"
  | "type"
  | "order"
  | "suppose"
  | "without";
export type Place = { page?: PageName } & {
  [name in Detail | "workspace" | "asOf" | "validAt"]?: string;
};

const DATES = ["asOf", "validAt", "from", "to"];

/** A date that is not a day is dropped, and the controls then show what is used in its place. */
function current(search = location.search): Place {
  const usable = ([name, value]: [string, string]) => (DATES.includes(name) ? isDay(value) : value);
  return Object.fromEntries([...new URLSearchParams(search)].filter(usable));
}

function onMove(notify: () => void): () => void {
  addEventListener("popstate", notify);
  return () => removeEventListener("popstate", notify);
}

export function usePlace(): Place {
  const search = useSyncExternalStore(onMove, () => location.search);
  return useMemo(() => current(search), [search]);
}

/** Naming a page starts afresh there, keeping only the workspace and the dates. */
export function href(change: Place, here = current()): string {
  const { workspace, asOf, validAt } = here;
  const next = {
    ...(change.page ? { workspace, page: change.page, asOf, validAt } : here),
    ...change,
  };
  const pairs = Object.entries(next).filter((pair): pair is [string, string] => Boolean(pair[1]));
  return `?${new URLSearchParams(pairs)}`;
}

export function go(change: Place, { replace = false } = {}): void {
  const target = href(change);
  if (target === location.search) return;
  history[replace ? "replaceState" : "pushState"](null, "", target);
  dispatchEvent(new PopStateEvent("popstate"));
  if (change.page) scrollTo(0, 0);
}
