// What the judge read for a verdict, and a reviewer's way to read it otherwise.
import { useState } from "react";
import type { CheckedFragment, JudgedFragment, Label } from "../../generated/graphql";
import { graphql } from "../api/graphql";
import { useWrite } from "../api/hooks";
import { useCalendar, useMay, useWorkspace } from "../workspace";
import { Badge, type Tone } from "./badges";
import { Quote } from "./facts";
import { Field, Form, once, Select } from "./forms";
import { Meta, Panel } from "./layout";
import { Refused } from "./states";

graphql(`
  fragment Judged on Judgement {
    label score model statement
    span { start end text }
    source { ...Said }
    overrule { reviewer }
  }
`);

const Overrule = graphql(`
  mutation Overrule($source: ID!, $start: Int!, $end: Int!, $statement: String!, $label: Label!) {
    overrule(source: $source, start: $start, end: $end, statement: $statement, label: $label) { id }
  }
`);

const UndoOverrule = graphql(`
  mutation UndoOverrule($id: ID!) { reopen(ids: [$id]) { duplicates } }
`);

const LABELS: Record<Label, [string, Tone]> = {
  SAYS: ["Says it", "good"],
  REPLACES: ["Replaces it", "bad"],
  ENDS: ["Ends it", "ended"],
  DENIES: ["Denies it", "doubt"],
  UNRELATED: ["Is about something else", "plain"],
};

export function LabelBadge({ label }: { label?: Label | null }) {
  const [words, tone] = LABELS[label ?? "UNRELATED"];
  return <Badge tone={tone}>{words}</Badge>;
}

/** Rounded down, so that no score seems to reach a bar that it missed. */
export function Score({ score, model }: { score?: number | null; model?: string | null }) {
  const shown = (Math.floor((score ?? 0) * 100) / 100).toFixed(2);
  return <Meta parts={[`Score ${shown} of 1`, <code key="model">{model}</code>]} />;
}

export function useMayOverrule(): boolean {
  const { highestKind } = useWorkspace();
  return useMay("REVIEW") && highestKind === "PERSON";
}

export function Why({ claim }: { claim: CheckedFragment["claims"][number] }) {
  const { support, opposition, reader, span } = claim;
  const judged = reader === "JUDGE";
  const may = useMayOverrule();
  const statement = (support ?? opposition)?.statement;
  if (!statement) return null;
  return (
    <details className="why">
      <summary className="small soft">Why</summary>
      <div className="stack">
        <p className="small soft">
          {judged
            ? "A model read each passage against the statement. The sources’ ranks and dates then gave the verdict."
            : "The rules matched a stored fact, and a model checked the passages behind it. If the fact itself is wrong, open it and correct it."}
          {statement !== span?.text && ` The statement was read as “${statement}”`}
        </p>
        <div className="sides">
          {support && <Passage title="For it" judgement={support} may={may} />}
          {opposition && <Passage title="Against it" judgement={opposition} may={may} against />}
        </div>
      </div>
    </details>
  );
}

type PassageProps = { title: string; judgement: JudgedFragment; may: boolean; against?: boolean };

function Passage({ title, judgement, may, against }: PassageProps) {
  const { label, span, source, overrule } = judgement;
  const [open, setOpen] = useState(false);
  return (
    <section className="side" aria-label={title}>
      <p className="eyebrow">{title}</p>
      <Quote source={source}>{span?.text}</Quote>
      <div className="statement">
        <LabelBadge label={label} />
        {overrule ? (
          <Meta parts={[`Overruled by ${overrule.reviewer}`]} />
        ) : (
          <Score {...judgement} />
        )}
      </div>
      {against && (label === "SAYS" || label === "UNRELATED") && (
        <small>It counts because its document has withdrawn or reworded the other passage.</small>
      )}
      {may && !open && (
        <button type="button" onClick={() => setOpen(true)}>
          Overrule
        </button>
      )}
      {may && open && <OverruleForm judgement={judgement} onClose={() => setOpen(false)} />}
    </section>
  );
}

function OverruleForm({ judgement, onClose }: { judgement: JudgedFragment; onClose: () => void }) {
  const write = useWrite(Overrule);
  const { source, span, statement } = judgement;
  const passage = { source: source?.id ?? "", start: span?.start ?? 0, end: span?.end ?? 0 };
  const options = Object.entries(LABELS).map(([label, [words]]): [string, string] => [
    label,
    words,
  ]);
  return (
    <Form
      className="stack tight"
      error={write.error}
      onKeyDown={({ key }) => key === "Escape" && onClose()}
      onSend={({ label }) =>
        write.mutate(
          { ...passage, statement: statement ?? "", label: label as Label },
          { onSuccess: onClose },
        )
      }
    >
      <Field label="What this passage does to the statement">
        <Select name="label" required autoFocus options={[["", "Choose…"], ...options]} />
      </Field>
      <small>
        It holds for this statement in these words. It is recorded in your name, and can be undone.
      </small>
      <div className="row">
        <button type="submit" className="primary" disabled={write.isPending}>
          Save and check again
        </button>
        <button type="button" onClick={onClose}>
          Cancel
        </button>
      </div>
    </Form>
  );
}

/** A passage that was ruled to be about something else is in no proof, so all are listed here. */
export function Overrules({ overrules }: Pick<CheckedFragment, "overrules">) {
  const calendar = useCalendar();
  const undo = useWrite(UndoOverrule);
  const may = useMayOverrule();
  if (overrules.length === 0) return null;
  return (
    <Panel title="Overruled by a reviewer" about="These readings took the place of the model’s.">
      <Refused error={undo.error} />
      <ul className="rows">
        {overrules.map(({ statement, review }) => (
          <li key={review?.id} className="with-action">
            <div className="stack tight">
              <p className="sentence">{statement}</p>
              <Quote source={review?.source}>{review?.content}</Quote>
              <div className="statement">
                <LabelBadge label={review?.label} />
                <Meta parts={[review?.reviewer, calendar.dateAndTime(review?.recordedAt)]} />
              </div>
            </div>
            {may && (
              <button
                type="button"
                disabled={undo.isPending}
                onClick={once(() => undo.mutate({ id: review?.id ?? "" }))}
              >
                Undo
              </button>
            )}
          </li>
        ))}
      </ul>
    </Panel>
  );
}
