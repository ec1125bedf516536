import { InboxIcon } from "@primer/octicons-react";
import { useEffect, useRef, useState } from "react";
import { graphql } from "../../api/graphql";
import { usePages } from "../../api/hooks";
import { Panel } from "../../ui/layout";
import { effects, tally } from "../../ui/receipts";
import { Empty, Loaded, Loading, More, Notice, Refused } from "../../ui/states";
import { count } from "../../words";
import { useMay } from "../../workspace";
import { type Decision, useDecisions } from "./decisions";
import { Item } from "./Item";

graphql(`
  fragment Held on InboxItem {
    id reason content stance validFrom validTo byModel
    claim { subject predicate object value }
    judged { ...Change }
    span { text }
    source { ...Said }
    against { span { text } source { ...Said } }
  }
`);

const Waiting = graphql(`
  query Queue($after: String, $asOf: Moment, $validAt: Moment) {
    inbox(first: 30, after: $after, asOf: $asOf, validAt: $validAt) {
      nodes { ...Held }
      pageInfo { hasNextPage endCursor }
    }
  }
`);

function isTyping(target: EventTarget | null): boolean {
  return (
    target instanceof Element && target.matches("textarea, select, input:not([type=checkbox])")
  );
}

/** J and K move the focus through the list, and U undoes, from anywhere on the page. */
function usePageKeys(rows: () => HTMLElement[], undo: () => void) {
  useEffect(() => {
    function onKey(event: KeyboardEvent) {
      if (isTyping(event.target) || event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key === "u" && !event.repeat) undo();
      const step = { j: 1, k: -1 }[event.key];
      if (!step) return;
      const here = rows().findIndex((row) => row.contains(document.activeElement));
      rows()[Math.max(here + step, 0)]?.focus();
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });
}

/** Some rows are about to go, so the focus moves on to the next that stays. */
function focusPast(rows: HTMLElement[], ids: string[]) {
  const goes = (row: HTMLElement) => ids.includes(row.dataset.id ?? "");
  [...rows.slice(rows.findIndex(goes)), ...rows.toReversed()].find((row) => !goes(row))?.focus();
}

export function Queue() {
  const may = useMay("REVIEW");
  const list = useRef<HTMLOListElement>(null);
  const [ticked, setTicked] = useState<string[]>([]);
  const { query, items: listed } = usePages(Waiting, {}, (data) => data.inbox);
  const { gone, last, error, busy, undo, ...decisions } = useDecisions();
  // A pinned page shows what waited then, whatever has been decided since.
  const items = may ? listed.filter(({ id }) => !gone.includes(id ?? "")) : listed;
  const all = items.map(({ id }) => id ?? "");
  const chosen = ticked.filter((id) => all.includes(id));
  const rows = () => [...(list.current?.children ?? [])] as HTMLElement[];
  usePageKeys(rows, () => may && undo());

  async function decide(decision: Decision) {
    const shown = rows();
    const taken = decisions.decide(decision);
    if (decision.edit) await taken;
    focusPast(shown, decision.ids);
  }
  const tick = (id: string) =>
    setTicked(chosen.includes(id) ? chosen.filter((each) => each !== id) : [...chosen, id]);

  const tools = may && items.length > 1 && (
    <>
      <label className="check">
        <input
          type="checkbox"
          checked={chosen.length === all.length}
          onChange={({ target }) => setTicked(target.checked ? all : [])}
        />
        Select all
      </label>
      <button
        type="button"
        disabled={!chosen.length}
        onClick={() => decide({ approve: true, ids: chosen })}
      >
        Approve {chosen.length || ""} selected
      </button>
      <button
        type="button"
        disabled={!chosen.length}
        onClick={() => decide({ approve: false, ids: chosen })}
      >
        Reject {chosen.length || ""} selected
      </button>
    </>
  );
  return (
    <Panel
      title="Waiting for review"
      about="Until it is approved, no agent may act on it."
      tools={tools}
    >
      <Loaded query={query}>
        {() =>
          items.length === 0 && (busy || query.hasNextPage) ? (
            <Loading />
          ) : items.length === 0 ? (
            <Empty icon={InboxIcon} title="Nothing is waiting">
              Doubtful readings, and the names, dates and figures that agents give, wait here for a
              person.
            </Empty>
          ) : (
            <ol ref={list} className="rows queue" aria-label="Waiting for review" aria-busy={busy}>
              {items.map((item) => (
                <Item
                  key={item.id}
                  item={item}
                  ticked={chosen.includes(item.id ?? "")}
                  onTick={() => tick(item.id ?? "")}
                  onDecide={
                    may
                      ? (approve, edit) => decide({ approve, edit, ids: [item.id ?? ""] })
                      : undefined
                  }
                />
              ))}
            </ol>
          )
        }
      </Loaded>
      <More query={query} />
      <div className="outcome">
        <Refused error={error} />
        {last && may && (
          <Notice tone="good">
            <span>
              {last.approve ? "Approved" : "Rejected"} {count(last.ids.length, "claim")}.{" "}
              {effects(tally(last.receipt))}
            </span>
            <button type="button" disabled={busy} onClick={undo}>
              Undo
            </button>
          </Notice>
        )}
      </div>
      {may && items.length > 0 && (
        <p className="panel-foot keys">
          <span>
            <kbd>J</kbd> <kbd>K</kbd> move
          </span>
          <span>
            <kbd>A</kbd> approve
          </span>
          <span>
            <kbd>E</kbd> edit
          </span>
          <span>
            <kbd>R</kbd> reject
          </span>
          <span>
            <kbd>X</kbd> select
          </span>
          <span>
            <kbd>U</kbd> undo
          </span>
        </p>
      )}
    </Panel>
  );
}
