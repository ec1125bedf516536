import {
  ArrowSwitchIcon,
  CircleSlashIcon,
  DependabotIcon,
  GoalIcon,
  type Icon,
  PencilIcon,
  PlayIcon,
  SearchIcon,
  ShieldCheckIcon,
} from "@primer/octicons-react";
import { useEffect, useState } from "react";
import type { RunOutcome, RunStage, RunSubscription } from "../../../generated/graphql";
import { subscribe } from "../../api/client";
import { graphql } from "../../api/graphql";
import { useClocks } from "../../api/hooks";
import { showDays } from "../../calendar";
import { go, usePlace } from "../../place";
import { Badge, type Tone } from "../../ui/badges";
import { Field, Form, submitOnControlEnter } from "../../ui/forms";
import { useTyped } from "../../ui/kept";
import { Link } from "../../ui/Link";
import { Page, Panel } from "../../ui/layout";
import { Empty, Loading, Refused } from "../../ui/states";
import { MarkedStatement, Side } from "../../ui/verdicts";
import { useWorkspace } from "../../workspace";

const Run = graphql(`
  subscription Run($task: String!, $useModel: Boolean!, $asOf: Moment, $validAt: Moment) {
    protectedRun(task: $task, useModel: $useModel, asOf: $asOf, validAt: $validAt) {
      number stage summary text model outcome
      context { text }
      verification { ...Checked }
      replacements { stale { ...Proven } current { ...Proven } }
    }
  }
`);

type Step = RunSubscription["protectedRun"];
type Order = { task: string; useModel: boolean };

const DEMO_TASKS = {
  "The Atlas task": "Use Atlas for warehouse operations.",
  "The Nova task": "Use Nova for warehouse operations.",
  "A disputed discount": "Give Tidewater Foods a 12% discount.",
};
const STAGES: Record<RunStage, [string, Icon]> = {
  RECALL: ["Recall", SearchIcon],
  DRAFT: ["Draft", PencilIcon],
  VERIFY: ["Verify", ShieldCheckIcon],
  BLOCK: ["Block", CircleSlashIcon],
  REPLACE: ["Replace", ArrowSwitchIcon],
  CORRECT: ["Correct", PencilIcon],
  FINISH: ["Finish", GoalIcon],
};
const OUTCOMES: Record<RunOutcome, [string, Tone]> = {
  PASSED: ["Passed", "good"],
  CORRECTED: ["Corrected", "good"],
  REVIEW: ["Stopped for review", "doubt"],
  BLOCKED: ["Blocked", "bad"],
};

export function Agent() {
  const { q = "" } = usePlace();
  const draft = useTyped("agent", q);
  const [useModel, setUseModel] = useState(true);
  const [order, setOrder] = useState<Order>();
  const { demo } = useWorkspace();

  function run(task = "") {
    draft.settle();
    go({ q: task });
    setOrder({ task, useModel });
  }

  return (
    <Page
      title="Agent"
      about="Watch a protected run: the agent’s plan is checked before it may act. Nothing is written."
    >
      <Form className="card padded stack" onSend={({ task }) => run(task)}>
        <Field label="Task">
          <textarea
            name="task"
            rows={2}
            required
            value={draft.text}
            placeholder="What should the agent do?"
            onChange={({ target }) => draft.type(target.value)}
            onKeyDown={submitOnControlEnter}
          />
        </Field>
        <div className="row">
          <button type="submit" className="primary">
            <PlayIcon /> Run
          </button>
          {demo && <span className="soft small">or try</span>}
          {demo &&
            Object.entries(DEMO_TASKS).map(([name, task]) => (
              <button key={name} type="button" onClick={() => run(task)}>
                {name}
              </button>
            ))}
          <label className="check push">
            <input type="checkbox" checked={useModel} onChange={() => setUseModel(!useModel)} />
            Let the language model draft, if one is set up
          </label>
        </div>
      </Form>
      {order?.task === q && (
        <div hidden={draft.edited}>
          <Trace order={order} />
        </div>
      )}
      {(order?.task !== q || draft.edited) && (
        <Empty icon={DependabotIcon} title="This task has not been run">
          Give a task and press Run. Each step appears here as it happens: recall, draft, verify
          and, if the plan rests on a stale fact, block and correct.
        </Empty>
      )}
    </Page>
  );
}

function Trace({ order }: { order: Order }) {
  const { name } = useWorkspace();
  const { asOf, validAt } = useClocks();
  const [steps, setSteps] = useState<Step[]>([]);
  const [error, setError] = useState<Error | null>(null);

  useEffect(() => {
    const stop = new AbortController();
    setSteps([]);
    setError(null);
    subscribe(Run, { ...order, asOf, validAt }, name, stop.signal, ({ protectedRun }) => {
      if (!stop.signal.aborted) setSteps((before) => [...before, protectedRun]);
    }).catch((failure) => stop.signal.aborted || setError(failure));
    return () => stop.abort();
  }, [order, name, asOf, validAt]);

  return (
    <Panel title="Trace">
      <ol className="trace" aria-live="polite">
        {steps.map((step) => (
          <TraceStep key={step.number} step={step} />
        ))}
      </ol>
      <Refused error={error} />
      {!error && !steps.at(-1)?.outcome && <Loading />}
    </Panel>
  );
}

function TraceStep({ step }: { step: Step }) {
  const [name, Icon] = STAGES[step.stage];
  const [outcome, tone] = step.outcome ? OUTCOMES[step.outcome] : [];
  return (
    <li>
      <span className="avatar" data-tone={step.stage === "BLOCK" ? "bad" : tone}>
        <Icon />
      </span>
      <div className="stack tight">
        <p className="statement">
          <strong>{name}</strong>
          {outcome && <Badge tone={tone}>{outcome}</Badge>}
          {step.model && <Badge icon={DependabotIcon}>{step.model}</Badge>}
          <span className="soft">{showDays(step.summary)}</span>
        </p>
        {step.text && <p className="prose">{step.text}</p>}
        {step.stage === "VERIFY" && step.verification && (
          <>
            <MarkedStatement checked={step.verification} />
            <Link className="small" to={{ page: "guard", q: step.verification.statement }}>
              See why in the Guard
            </Link>
          </>
        )}
        {step.replacements.map(({ stale, current }) => (
          <div key={stale.id} className="sides">
            <Side title="Was believed" fact={stale} />
            <Side title="Use instead" fact={current} good />
          </div>
        ))}
        {step.context && (
          <details className="small soft">
            <summary>What the agent was given</summary>
            <pre>{step.context.text}</pre>
          </details>
        )}
      </div>
    </li>
  );
}
