import { useMutation } from "@tanstack/react-query";
import type { PolicyQuery, ReviewMode } from "../../../generated/graphql";
import { send } from "../../api/client";
import { graphql } from "../../api/graphql";
import { useRead, useWrite } from "../../api/hooks";
import { Differences } from "../../ui/Differences";
import { Field, Form, Select } from "../../ui/forms";
import { useKept } from "../../ui/kept";
import { SOURCE_KINDS } from "../../ui/kinds";
import { Panel } from "../../ui/layout";
import { Loaded, Loading, Notice, Refused } from "../../ui/states";
import { count, plain } from "../../words";
import { useCalendar, useMay, useWorkspace } from "../../workspace";
import { type Draft, draftOf, inputOf } from "./draft";
import { labelsOf, Rows, type Table } from "./Rows";

const Current = graphql(`
  query Policy($asOf: Moment) {
    policy(asOf: $asOf) {
      review trustModel changedAt changedBy
      ranks { rank kind system author predicate }
      predicates { name cardinality literal phrases own }
    }
  }
`);

const Preview = graphql(`
  query PolicyPreview($predicates: [PredicateInput!], $ranks: [RankInput!]) {
    policyPreview(predicates: $predicates, ranks: $ranks) { differences { ...Differs } }
  }
`);

const SetPolicy = graphql(`
  mutation SetPolicy(
    $predicates: [PredicateInput!], $ranks: [RankInput!], $review: ReviewMode, $trustModel: Boolean
  ) {
    setPolicy(predicates: $predicates, ranks: $ranks, review: $review, trustModel: $trustModel) {
      duplicates
    }
  }
`);

const RANKS: Table = {
  argument: "ranks",
  noun: "rank",
  blank: { rank: "3" },
  columns: {
    kind: { label: "Kind of source", options: [["", "Any"], ...SOURCE_KINDS] },
    system: { label: "System", placeholder: "Any" },
    author: { label: "Author", placeholder: "Any" },
    predicate: { label: "Predicate", placeholder: "Any" },
    rank: { label: "Rank", type: "number", min: 0, max: 100, required: true },
  },
};
const PREDICATES: Table = {
  argument: "predicates",
  noun: "predicate",
  blank: { cardinality: "ONE_PER_SUBJECT" },
  columns: {
    name: { label: "Name", placeholder: "audited by", required: true },
    literal: {
      label: "Points to",
      options: [
        ["", "An entity"],
        ["yes", "A value"],
      ],
    },
    cardinality: {
      label: "At one time",
      options: [
        ["ONE_PER_SUBJECT", "One for each subject"],
        ["ONE_PER_OBJECT", "One for each object"],
        ["MANY", "Any number"],
      ],
    },
    phrases: { label: "Wordings, with commas", placeholder: "auditor, audits" },
  },
};
const REVIEWS: [ReviewMode, string][] = [
  ["DOUBTFUL", "Doubtful readings"],
  ["EVERYTHING", "Every claim"],
  ["NOTHING", "No reading: take the best"],
];
const MOST_SHOWN = 100;

export function Policy() {
  const query = useRead(Current, {});
  const calendar = useCalendar();
  const { changedAt, changedBy } = query.data?.policy ?? {};
  return (
    <Panel
      title="Policy"
      about={changedAt && `Last changed by ${changedBy} on ${calendar.date(changedAt)}.`}
    >
      <Loaded query={query}>{({ policy }) => <Editor policy={policy} />}</Loaded>
    </Panel>
  );
}

function Editor({ policy }: { policy: PolicyQuery["policy"] }) {
  const { name } = useWorkspace();
  const may = useMay("ADMIN");
  const [edited, setEdited] = useKept<Draft | null>("policy", null);
  const draft = (may && edited) || draftOf(policy);
  const look = useMutation({ mutationFn: () => send(Preview, inputOf(draft), name) });
  const save = useWrite(SetPolicy);
  const differences = may && look.data?.policyPreview.differences;

  function edit(next: Draft | null) {
    setEdited(next);
    look.reset();
  }

  const labels = { ...labelsOf(RANKS, draft.ranks), ...labelsOf(PREDICATES, draft.predicates) };
  return (
    <>
      <Form
        className="padded stack"
        onSend={() => look.mutate()}
        error={look.error}
        labels={labels}
      >
        <Parts policy={policy} draft={draft} editable={may && !save.isPending} onEdit={edit} />
        {may && edited && (
          <div className="row">
            <button type="submit" className={differences ? undefined : "primary"}>
              Show what will change
            </button>
            <button type="button" onClick={() => edit(null)}>
              Discard
            </button>
          </div>
        )}
      </Form>
      {look.isPending && <Loading />}
      {differences && (
        <section className="preview" aria-label="What will change">
          <div className="panel-foot">
            <h3 role="status">
              {count(differences.length, "fact")} would change
              {differences.length > MOST_SHOWN && `; the first ${MOST_SHOWN} are shown`}
            </h3>
            <button
              type="button"
              className="primary push"
              disabled={save.isPending}
              onClick={() => save.mutate(inputOf(draft), { onSuccess: () => edit(null) })}
            >
              Save the policy
            </button>
          </div>
          <Refused error={save.error} />
          {differences.length > 0 && <Differences of={differences.slice(0, MOST_SHOWN)} />}
        </section>
      )}
      {save.isSuccess && !edited && may && (
        <Notice tone="good">Saved. Earlier days still answer by the earlier policy.</Notice>
      )}
    </>
  );
}

type PartsProps = {
  policy: PolicyQuery["policy"];
  draft: Draft;
  editable: boolean;
  onEdit: (draft: Draft) => void;
};

function Parts({ policy, draft, editable, onEdit }: PartsProps) {
  const builtIn = policy.predicates.filter(({ own }) => !own).map(({ name }) => plain(name));
  return (
    <>
      <h3>Ranks</h3>
      <small>
        A higher rank replaces a lower. A person is 4, a document 3, a feed 2 and an agent 1, unless
        a rule here says otherwise. Below 2 is untrusted.
      </small>
      <Rows
        table={RANKS}
        rows={draft.ranks}
        editable={editable}
        onChange={(ranks) => onEdit({ ...draft, ranks })}
      />
      <h3>Predicates</h3>
      <small>
        Built in: {builtIn.join(", ")}. One that is added under the same name takes its place.
      </small>
      <Rows
        table={PREDICATES}
        rows={draft.predicates}
        editable={editable}
        onChange={(predicates) => onEdit({ ...draft, predicates })}
      />
      <h3>Review</h3>
      <div className="row bottom">
        <Field label="What waits in the inbox">
          <Select
            value={draft.review}
            options={REVIEWS}
            disabled={!editable}
            onChange={({ target }) => onEdit({ ...draft, review: target.value as ReviewMode })}
          />
        </Field>
      </div>
      <label className="check">
        <input
          type="checkbox"
          checked={draft.trustModel}
          disabled={!editable}
          onChange={() => onEdit({ ...draft, trustModel: !draft.trustModel })}
        />
        Take a language model’s readings without review
      </label>
    </>
  );
}
