// The page, the workspace, the dates and what is being looked at all live in the URL.
import { useMemo, useSyncExternalStore } from "react";
import { isDay } from "./calendar";
import { noteScroll } from "./scrolling";

export type PageName =
  | "timeline"
  | "explorer"
  | "search"
  | "evidence"
  | "guard"
  | "agent"
  | "whatif"
  | "relied"
  | "inbox"
  | "contradictions"
  | "entities"
  | "settings"
  | "status";

type Detail =
  | "entity"
  | "memory"
  | "source"
  | "passage"
  | "file"
  | "against"
  | "agent"
  | "q"
  | "shown"
  | "days"
  | "from"
  | "to"
  | "clock"
  | "hops"
  | "hide"
  | "via"
  | "tab"
  | "type"
  | "order"
  | "suppose"
  | "without";
export type Place = { page?: PageName } & {
  [name in Detail | "workspace" | "asOf" | "validAt"]?: string;
};
type Pair = [name: string, value: string];

const DATES = ["asOf", "validAt", "from", "to"];
// Servers refuse very long addresses, so a long value stays in the history entry instead. There it
// survives a reload and Back, but is no part of a link.
const LONGEST_IN_URL = 1500;

const read = () => `${location.search}&${history.state?.long ?? ""}`;
let address = read();
addEventListener("popstate", () => {
  address = read();
});

function onMove(notify: () => void): () => void {
  addEventListener("popstate", notify);
  return () => removeEventListener("popstate", notify);
}

function usePairs(): Pair[] {
  const now = useSyncExternalStore(onMove, () => address);
  return useMemo(() => [...new URLSearchParams(now)].filter(([, value]) => value), [now]);
}

const isMisdated = ([name, value]: Pair) => DATES.includes(name) && !isDay(value);

/** Without any date that is not a day. */
export function usePlace(): Place {
  const pairs = usePairs();
  return useMemo(() => Object.fromEntries(pairs.filter((pair) => !isMisdated(pair))), [pairs]);
}

/** The dates that `usePlace` leaves out. */
export function useMisdated(): Place {
  return Object.fromEntries(usePairs().filter(isMisdated));
}

/** Naming a page starts afresh there, keeping only the workspace and the dates. */
function moved(change: Place, here: Place): { short: string; long: string } {
  const { workspace, asOf, validAt } = here;
  const next = {
    ...(change.page ? { workspace, page: change.page, asOf, validAt } : here),
    ...change,
  };
  const pairs = Object.entries(next).filter((pair): pair is Pair => Boolean(pair[1]));
  const written = (some: Pair[]) => `${new URLSearchParams(some)}`;
  const long = pairs.filter((pair) => written([pair]).length > LONGEST_IN_URL);
  return { short: written(pairs.filter((pair) => !long.includes(pair))), long: written(long) };
}

export function href(change: Place, here: Place): string {
  return `?${moved(change, here).short}`;
}

export function go(change: Place, { replace = false } = {}): void {
  const { short, long } = moved(change, Object.fromEntries(new URLSearchParams(address)));
  if (`?${short}&${long}` === address) return;
  if (!replace) noteScroll();
  history[replace ? "replaceState" : "pushState"]({ long }, "", `?${short}`);
  dispatchEvent(new PopStateEvent("popstate"));
  if (change.page) scrollTo(0, 0);
}
