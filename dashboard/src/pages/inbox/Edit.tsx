import { useMutation } from "@tanstack/react-query";
import type { HeldFragment, InboxEditInput } from "../../../generated/graphql";
import { addDays } from "../../calendar";
import { STANCES } from "../../ui/badges";
import { Field, Form, type Values, valuesOf } from "../../ui/forms";
import { refusal } from "../../ui/refusals";
import { plain } from "../../words";
import { useCalendar } from "../../workspace";

type Props = {
  item: HeldFragment;
  /** The fields as they were last left, if they have been touched. */
  typed?: Values;
  onType: (typed: Values) => void;
  onSave: (edit?: InboxEditInput) => Promise<unknown>;
  onCancel: () => void;
};

function focus(input: HTMLElement | null) {
  input?.focus();
  if (input instanceof HTMLInputElement) input.select();
}

export function Edit({ item, typed, onType, onSave, onCancel }: Props) {
  const calendar = useCalendar();
  const { subject, predicate, object, value } = item.claim ?? {};
  const target = object ? "object" : "value";
  // A statement in its source's own words has no parts to edit.
  const parts = subject && {
    subject,
    predicate: plain(predicate),
    [target]: object ?? value ?? undefined,
  };
  const before: Values = {
    ...parts,
    stance: item.stance ?? "HOLDS",
    validFrom: item.validFrom ? calendar.dayOf(item.validFrom) : undefined,
    validTo: item.validTo ? calendar.lastDay(item.validTo) : undefined,
  };

  /** Sends only what changed: a date that was left alone keeps its time of day. */
  async function save(after: Values) {
    if (after.validFrom && after.validTo && after.validTo < after.validFrom) {
      throw refusal("validTo", "It is before the first day.");
    }
    const stored: Values = {
      ...after,
      predicate: after.predicate?.toLowerCase().replace(/\s+/g, "_"),
      validTo: after.validTo && addDays(after.validTo, 1),
    };
    const changed = Object.keys(before).filter((name) => after[name] !== before[name]);
    await onSave(
      changed.length
        ? Object.fromEntries(changed.map((name) => [name, stored[name] ?? null]))
        : undefined,
    );
  }

  const shown = typed ?? before;
  const saving = useMutation({ mutationFn: save });
  const labels = {
    subject: "About",
    predicate: object ? "Relationship" : "Attribute",
    [target]: object ? "With" : "Value",
    validFrom: "First day",
    validTo: "Last day",
  };
  return (
    <Form
      className="stack"
      aria-label="Edit the claim"
      onSend={saving.mutate}
      onChange={({ currentTarget }) => onType(valuesOf(currentTarget))}
      error={saving.error}
      labels={labels}
    >
      <div className="fields">
        {parts && (
          <>
            <Field label="About">
              <input name="subject" required defaultValue={shown.subject} />
            </Field>
            <Field label={object ? "Relationship" : "Attribute"}>
              <input name="predicate" required defaultValue={shown.predicate} />
            </Field>
            <Field label={object ? "With" : "Value"}>
              <input ref={focus} name={target} required defaultValue={shown[target]} />
            </Field>
          </>
        )}
        <Field label="The claim">
          <select ref={parts ? undefined : focus} name="stance" defaultValue={shown.stance}>
            {Object.entries(STANCES).map(([stance, words]) => (
              <option key={stance} value={stance}>
                {words}
              </option>
            ))}
          </select>
        </Field>
        <Field label="First day">
          <input name="validFrom" type="date" max="2999-12-31" defaultValue={shown.validFrom} />
        </Field>
        <Field label="Last day">
          <input name="validTo" type="date" max="2999-12-31" defaultValue={shown.validTo} />
        </Field>
      </div>
      <div className="row">
        <button type="submit" className="primary" disabled={saving.isPending}>
          Save and approve
        </button>
        <button type="button" onClick={onCancel}>
          Cancel
        </button>
      </div>
    </Form>
  );
}
