import { CheckIcon, PencilIcon, XIcon } from "@primer/octicons-react";
import { type KeyboardEvent, useRef, useState } from "react";
import type { HeldFragment, InboxEditInput } from "../../../generated/graphql";
import { Badge, StanceBadge } from "../../ui/badges";
import { Quote } from "../../ui/facts";
import { once, type Values } from "../../ui/forms";
import { useKept } from "../../ui/kept";
import { Meta } from "../../ui/layout";
import { Reading } from "../../ui/Why";
import { useCalendar } from "../../workspace";
import { Edit } from "./Edit";

type ItemProps = {
  item: HeldFragment;
  ticked: boolean;
  onTick: () => void;
  onDecide?: (approve: boolean, edit?: InboxEditInput) => Promise<unknown>;
};

export function Item({ item, ticked, onTick, onDecide }: ItemProps) {
  const period = useCalendar().period(item);
  const row = useRef<HTMLLIElement>(null);
  const [typed, setTyped] = useKept<Values | null>(`edit ${item.id}`, null);
  const [editing, setEditing] = useState(Boolean(typed));

  function stopEditing() {
    setTyped(null);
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
    <li ref={row} data-id={item.id} tabIndex={-1} onKeyDown={onKey}>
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
              <button type="button" onClick={once(() => onDecide(true))}>
                <CheckIcon /> Approve
              </button>
              <button type="button" onClick={() => setEditing(true)}>
                <PencilIcon /> Edit
              </button>
              <button type="button" onClick={once(() => onDecide(false))}>
                <XIcon /> Reject
              </button>
            </div>
          )}
        </div>
        <div className="sides">
          <div className="side">
            <p className="eyebrow">What was said</p>
            <Quote source={item.source}>{item.span?.text}</Quote>
            {item.judged && <Reading of={item.judged} />}
          </div>
          {item.against && (
            <div className="side">
              <p className="eyebrow">What it goes against</p>
              <Quote source={item.against.source}>{item.against.span?.text}</Quote>
            </div>
          )}
        </div>
        {editing && onDecide && (
          <Edit
            item={item}
            typed={typed ?? undefined}
            onType={setTyped}
            onSave={(edit) => onDecide(true, edit).then(() => setTyped(null))}
            onCancel={stopEditing}
          />
        )}
      </div>
    </li>
  );
}
