import { CheckIcon, InboxIcon, PencilIcon, XIcon } from "@primer/octicons-react";
import { useMutation } from "@tanstack/react-query";
import { type KeyboardEvent, useEffect, useRef, useState } from "react";
import type { HeldFragment, InboxEditInput } from "../../../generated/graphql";
import { send } from "../../api/client";
import { graphql } from "../../api/graphql";
import { usePages, useRefresh } from "../../api/hooks";
import { Badge, StanceBadge } from "../../ui/badges";
import { Quote } from "../../ui/facts";
import { Meta, Panel } from "../../ui/layout";
import { effects, tally } from "../../ui/receipts";
import { Empty, Loaded, More, Notice, Refused } from "../../ui/states";
import { count } from "../../words";
import { useCalendar, useMay, useWorkspace } from "../../workspace";
import { Edit } from "./Edit";

graphql(`
  fragment Held on InboxItem {
    id reason content stance validFrom validTo byModel
    claim { subject predicate object value }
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

const Approve = graphql(`
  mutation Approve($ids: [ID!]!, $edit: InboxEditInput) {
    receipt: approve(ids: $ids, edit: $edit) { ...Outcome }
  }
`);

const Reject = graphql(`
  mutation Reject($ids: [ID!]!) { receipt: reject(ids: $ids) { ...Outcome } }
`);

type Decision = { approve: boolean; ids: string[]; edit?: InboxEditInput };

function isTyping(target: EventTarget | null): boolean {
  return (
    target instanceof Element && target.matches("textarea, select, input:not([type=checkbox])")
  );
}

/** J and K move the focus through the list, from anywhere on the page. */
function useRowKeys(rows: () => HTMLElement[]) {
  useEffect(() => {
    function move(event: globalThis.KeyboardEvent) {
      const step = { j: 1, k: -1 }[event.key];
      if (!step || isTyping(event.target) || event.ctrlKey || event.metaKey || event.altKey) return;
      const here = rows().findIndex((row) => row.contains(document.activeElement));
      rows()[Math.max(here + step, 0)]?.focus();
    }
    addEventListener("keydown", move);
    return () => removeEventListener("keydown", move);
  });
}

export function Queue() {
  const { name } = useWorkspace();
  const may = useMay("REVIEW");
  const refresh = useRefresh();
  const list = useRef<HTMLOListElement>(null);
  const [ticked, setTicked] = useState<string[]>([]);
  const { query, items } = usePages(Waiting, {}, (data) => data.inbox);
  const all = items.map(({ id }) => id ?? "");
  const chosen = ticked.filter((id) => all.includes(id));
  const rows = () => [...(list.current?.children ?? [])] as HTMLElement[];
  useRowKeys(rows);

  const review = useMutation({
    mutationFn: ({ approve, ids, edit }: Decision) =>
      approve ? send(Approve, { ids, edit }, name) : send(Reject, { ids }, name),
    onSuccess: (_, { ids }) => {
      // The row is about to go, so the focus moves on to the next that stays.
      const here = all.indexOf(ids[0] ?? "");
      const next = [...all.slice(here), ...all.toReversed()].find((id) => !ids.includes(id));
      rows()[all.indexOf(next ?? "")]?.focus();
    },
    onSettled: refresh,
  });
  const decide = (decision: Decision) => review.isPending || review.mutate(decision);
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
      <Refused error={review.error} />
      {review.data && may && (
        <Notice tone="good">
          {review.variables.approve ? "Approved" : "Rejected"}{" "}
          {count(review.variables.ids.length, "claim")}. {effects(tally(review.data.receipt))}
        </Notice>
      )}
      <Loaded query={query}>
        {() =>
          items.length === 0 ? (
            <Empty icon={InboxIcon} title="Nothing is waiting">
              Doubtful readings, and what agents say, wait here for a person.
            </Empty>
          ) : (
            <ol
              ref={list}
              className="rows queue"
              aria-label="Waiting for review"
              aria-busy={review.isPending}
            >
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
        </p>
      )}
    </Panel>
  );
}

type ItemProps = {
  item: HeldFragment;
  ticked: boolean;
  onTick: () => void;
  onDecide?: (approve: boolean, edit?: InboxEditInput) => void;
};

function Item({ item, ticked, onTick, onDecide }: ItemProps) {
  const period = useCalendar().period(item);
  const row = useRef<HTMLLIElement>(null);
  const [editing, setEditing] = useState(false);

  function stopEditing() {
    setEditing(false);
    row.current?.focus();
  }

  function onKey(event: KeyboardEvent) {
    if (editing && event.key === "Escape") stopEditing();
    // A key that is held down must not decide one claim after another.
    if (!onDecide || editing || event.repeat || event.ctrlKey || event.metaKey || event.altKey)
      return;
    const action = {
      a: () => onDecide(true),
      r: () => onDecide(false),
      e: () => setEditing(true),
      x: onTick,
    }[event.key.toLowerCase()];
    if (action) event.preventDefault();
    action?.();
  }

  return (
    <li ref={row} tabIndex={-1} onKeyDown={onKey}>
      {onDecide && (
        <input
          type="checkbox"
          aria-label={`Select: ${item.content}`}
          checked={ticked}
          onChange={onTick}
        />
      )}
      <div className="stack">
        <div className="row spread top">
          <div className="fact">
            <p className="statement">
              <span className="sentence">{item.content}</span>
              <StanceBadge stance={item.stance} />
              {item.byModel && <Badge>Proposed by a model</Badge>}
            </p>
            <Meta parts={[item.reason, period && `True ${period}`]} />
          </div>
          {onDecide && !editing && (
            <div className="row">
              <button type="button" onClick={() => onDecide(true)}>
                <CheckIcon /> Approve
              </button>
              <button type="button" onClick={() => setEditing(true)}>
                <PencilIcon /> Edit
              </button>
              <button type="button" onClick={() => onDecide(false)}>
                <XIcon /> Reject
              </button>
            </div>
          )}
        </div>
        <div className="sides">
          <div className="side">
            <p className="eyebrow">What was said</p>
            <Quote source={item.source}>{item.span?.text}</Quote>
          </div>
          {item.against && (
            <div className="side">
              <p className="eyebrow">What it goes against</p>
              <Quote source={item.against.source}>{item.against.span?.text}</Quote>
            </div>
          )}
        </div>
        {editing && onDecide && (
          <Edit item={item} onSave={(edit) => onDecide(true, edit)} onCancel={stopEditing} />
        )}
      </div>
    </li>
  );
}
