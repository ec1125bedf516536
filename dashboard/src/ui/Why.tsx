// What the judge read for a verdict, and a reviewer's way to read it otherwise.
import { type ReactNode, useState } from "react";
import type {
  ChangeFragment,
  CheckedFragment,
  JudgedFragment,
  Label,
} from "../../generated/graphql";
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

graphql(`
  fragment Overruled on Overrule {
    statement
    review { id label reviewer recordedAt content source { ...Said } }
  }
`);

graphql(`
  fragment Change on JudgedChange { label score model }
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

const EVERY_LABEL = Object.keys(LABELS) as Label[];

function LabelBadge({ label }: { label?: Label | null }) {
  const [words, tone] = LABELS[label ?? "UNRELATED"];
  return <Badge tone={tone}>{words}</Badge>;
}

/** The score is rounded down, so that none seems to reach a bar that it missed. */
export function Reading({ of: { label, score, model } }: { of: ChangeFragment }) {
  const shown = score != null && `Score ${(Math.floor(score * 100) / 100).toFixed(2)} of 1`;
  return (
    <div className="statement">
      <LabelBadge label={label} />
      <Meta parts={[shown, <code key="model">{model}</code>]} />
    </div>
  );
}

function useMayOverrule(): boolean {
  const { highestKind } = useWorkspace();
  return useMay("REVIEW") && highestKind === "PERSON";
}

export function Why({ claim }: { claim: CheckedFragment["claims"][number] }) {
  const { support, opposition, reader, span } = claim;
  const judged = reader === "JUDGE";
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
          {support && <Passage title="For it" judgement={support} />}
          {opposition && (
            <Passage title="Against it" judgement={opposition}>
              {(opposition.label === "SAYS" || opposition.label === "UNRELATED") && (
                <small>
                  It counts because its document has withdrawn or reworded the other passage.
                </small>
              )}
            </Passage>
          )}
        </div>
      </div>
    </details>
  );
}

type PassageProps = {
  title: string;
  judgement: JudgedFragment;
  /** The readings that a reviewer may pick from. */
  labels?: Label[];
  children?: ReactNode;
};

export function Passage({ title, judgement, labels = EVERY_LABEL, children }: PassageProps) {
  const { label, span, source, overrule } = judgement;
  const [open, setOpen] = useState(false);
  const may = useMayOverrule() && Boolean(span?.text);
  return (
    <section className="side" aria-label={title}>
      <p className="eyebrow">{title}</p>
      <Quote source={source}>{span?.text}</Quote>
      {overrule ? (
        <div className="statement">
          <LabelBadge label={label} />
          <Meta parts={[`Overruled by ${overrule.reviewer}`]} />
        </div>
      ) : (
        <Reading of={judgement} />
      )}
      {children}
      {may && !open && (
        <button type="button" onClick={() => setOpen(true)}>
          Overrule
        </button>
      )}
      {may && open && (
        <OverruleForm judgement={judgement} labels={labels} onClose={() => setOpen(false)} />
      )}
    </section>
  );
}

type FormProps = { judgement: JudgedFragment; labels: Label[]; onClose: () => void };

function OverruleForm({ judgement, labels, onClose }: FormProps) {
  const write = useWrite(Overrule);
  const { source, span, statement } = judgement;
  const passage = { source: source?.id ?? "", start: span?.start ?? 0, end: span?.end ?? 0 };
  const options = labels.map((label): [string, string] => [label, LABELS[label][0]]);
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
          Save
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
