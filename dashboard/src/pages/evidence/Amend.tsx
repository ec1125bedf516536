import { PencilIcon, SquareFillIcon, XIcon } from "@primer/octicons-react";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import type { AmendableFragment } from "../../../generated/graphql";
import { useRefresh } from "../../api/hooks";
import { Differences } from "../../ui/Differences";
import { Field, Form, type Values } from "../../ui/forms";
import { useKept } from "../../ui/kept";
import { Panel } from "../../ui/layout";
import { effects, tally } from "../../ui/receipts";
import { Loading, Notice, Refused } from "../../ui/states";
import { useWorkspace } from "../../workspace";
import { type Amendment, amendment, type Kind } from "./amendments";

const KINDS = {
  correct: { name: "Correct", icon: PencilIcon, about: "It was wrong, or it has changed." },
  end: { name: "End", icon: SquareFillIcon, about: "It was true, and is over." },
  retract: { name: "Never true", icon: XIcon, about: "It never held. History still shows it." },
};
const LABELS = {
  subject: "About",
  value: "Right answer",
  object: "Right answer",
  text: "Right wording",
  validFrom: "Changed on",
  validTo: "Last day",
  reason: "Why (optional)",
};

export function Amend({ memory }: { memory: AmendableFragment }) {
  const [kind, setKind] = useState<Kind>();
  const refresh = useRefresh();
  const apply = useMutation({
    mutationFn: (change: Amendment) => change.apply(),
    onSuccess: () => setKind(undefined),
    onSettled: refresh,
  });
  const pick = (next?: Kind) => {
    apply.reset();
    setKind(next);
  };
  return (
    <>
      {!memory.revised && (
        <div className="row">
          {Object.entries(KINDS).map(([each, { name, icon: Icon }]) => (
            <button
              key={each}
              type="button"
              aria-expanded={each === kind}
              onClick={() => pick(each as Kind)}
            >
              <Icon /> {name}
            </button>
          ))}
        </div>
      )}
      {kind && !memory.revised && (
        // A preview is of one version, so it goes if somebody else changes the fact meanwhile.
        <Editor
          key={`${kind} ${memory.latestVersion}`}
          kind={kind}
          memory={memory}
          busy={apply.isPending}
          onApply={apply.mutate}
          onCancel={() => pick(undefined)}
        />
      )}
      <Refused error={apply.error} />
      {apply.data && !apply.data.applied && (
        <Notice tone="doubt">
          It was recorded, but has not taken effect. {effects(tally(apply.data.receipt))}
        </Notice>
      )}
    </>
  );
}

type EditorProps = {
  kind: Kind;
  memory: AmendableFragment;
  busy: boolean;
  onApply: (change: Amendment, then: { onSuccess: () => void }) => void;
  onCancel: () => void;
};

function Editor({ kind, memory, busy, onApply, onCancel }: EditorProps) {
  const workspace = useWorkspace();
  const [typed, setTyped] = useKept<Values>(`${kind} ${memory.id}`, {});
  const look = useMutation({
    mutationFn: async (values: Values) => {
      const change = amendment(kind, memory, values, workspace);
      return { change, ...(await change.preview()) };
    },
  });
  const cancel = () => {
    setTyped({});
    onCancel();
  };
  return (
    <Panel title={KINDS[kind].name} about={KINDS[kind].about}>
      <Form
        className="padded stack"
        onSend={look.mutate}
        onChange={look.reset}
        error={look.error}
        labels={labelsOf(kind, memory)}
      >
        <Fields kind={kind} memory={memory} typed={typed} onType={setTyped} />
        <div className="row">
          <button
            type="submit"
            className={look.data ? undefined : "primary"}
            disabled={look.isPending}
          >
            Show what will change
          </button>
          <button type="button" onClick={cancel}>
            Cancel
          </button>
        </div>
      </Form>
      {look.isPending && <Loading />}
      {look.data && (
        <section className="preview" aria-label="What will change">
          {!look.data.applied && (
            <Notice tone="doubt">
              This would not take effect: it would wait for review, or lose to a better source.
            </Notice>
          )}
          {look.data.differences.length > 0 ? (
            <Differences of={look.data.differences} />
          ) : (
            <p className="padded soft">No fact would change.</p>
          )}
          <div className="panel-foot">
            <button
              type="button"
              className="primary"
              disabled={busy}
              onClick={() => onApply(look.data.change, { onSuccess: () => setTyped({}) })}
            >
              Make this change
            </button>
          </div>
        </section>
      )}
    </Panel>
  );
}

type Name = keyof typeof LABELS;

function namesOf(kind: Kind, { claim }: AmendableFragment): Name[] {
  if (kind !== "correct") return kind === "end" ? ["validTo", "reason"] : ["reason"];
  if (!claim?.subject) return ["text", "validFrom"];
  return ["subject", claim.object ? "object" : "value", "validFrom", "reason"];
}

function labelsOf(kind: Kind, memory: AmendableFragment) {
  return Object.fromEntries(namesOf(kind, memory).map((name) => [name, LABELS[name]]));
}

const HINTS: Partial<Record<Name, string>> = {
  validFrom: "Leave “Changed on” empty if it was wrong all along.",
  validTo: "Leave “Last day” empty to end it now.",
};

type FieldsProps = {
  kind: Kind;
  memory: AmendableFragment;
  typed: Values;
  onType: (typed: Values) => void;
};

function Fields({ kind, memory, typed, onType }: FieldsProps) {
  const names = namesOf(kind, memory);
  const present: Record<string, string | null | undefined> = {
    ...memory.claim,
    text: memory.content,
  };
  function control(name: Name) {
    const bound = {
      name,
      value: typed[name] ?? present[name] ?? "",
      required: name in present,
      autoFocus: name === names.find((each) => each !== "subject"),
      onChange: ({ target }: { target: { value: string } }) =>
        onType({ ...typed, [name]: target.value }),
    };
    if (name === "text") return <textarea {...bound} />;
    return name in HINTS ? (
      <input {...bound} type="date" max="2999-12-31" />
    ) : (
      <input {...bound} autoComplete="off" />
    );
  }
  return (
    <>
      <div className="fields">
        {names.map((name) => (
          <Field key={name} label={LABELS[name]}>
            {control(name)}
          </Field>
        ))}
      </div>
      <small>
        {names.map((name) => HINTS[name])} It is recorded in your name, and can be undone.
      </small>
    </>
  );
}
