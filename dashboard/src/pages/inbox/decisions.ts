import { useMutation } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import type { InboxEditInput, OutcomeFragment } from "../../../generated/graphql";
import { hasCode, send } from "../../api/client";
import { graphql } from "../../api/graphql";
import { useRefresh } from "../../api/hooks";
import { useKept } from "../../ui/kept";
import { useWorkspace } from "../../workspace";

const Approve = graphql(`
  mutation Approve($ids: [ID!]!, $edit: InboxEditInput) {
    receipt: approve(ids: $ids, edit: $edit) { ...Outcome }
  }
`);

const Reject = graphql(`
  mutation Reject($ids: [ID!]!) { receipt: reject(ids: $ids) { ...Outcome } }
`);

const Reopen = graphql(`
  mutation Reopen($ids: [ID!]!) { reopen(ids: $ids) { duplicates } }
`);

export type Decision = { approve: boolean; ids: string[]; edit?: InboxEditInput };
type Made = Decision & { receipt: OutcomeFragment };

// Mutations that share a scope are sent one after another.
const scope = { id: "review" };
const RETRIES = 3;
/** Those that were sent since the page loaded. */
const sent = new WeakSet<Decision>();

/** Decisions are taken as fast as they are made: a row goes at once, and returns if it is refused. */
export function useDecisions() {
  const { name } = useWorkspace();
  const refresh = useRefresh();
  const [gone, setGone] = useState<string[]>([]);
  const [made, setMade] = useState<Made[]>([]);
  const [error, setError] = useState<Error | null>(null);
  const [unanswered, setUnanswered] = useKept<Decision[]>("decisions", []);
  const hide = (ids: string[]) => setGone((before) => [...before, ...ids]);
  const show = (ids: string[]) => setGone((before) => before.filter((id) => !ids.includes(id)));

  const review = useMutation({
    scope,
    // A reload cuts a request off just as an outage does, and must not let the next one overtake it.
    retry: (failures, cause) => failures < RETRIES && hasCode(cause, "UNREACHABLE"),
    mutationFn: ({ approve, ids, edit }: Decision) =>
      approve ? send(Approve, { ids, edit }, name) : send(Reject, { ids }, name),
    onSuccess: ({ receipt }, decision) => {
      hide(decision.ids);
      setMade((before) => [...before, { ...decision, receipt }]);
    },
    onError: (refused, { ids, edit }) => {
      show(ids);
      if (!edit) setError(refused);
    },
    onSettled: (_answer, _refused, decision) => {
      setUnanswered((before) => before.filter((each) => each !== decision));
      refresh();
    },
  });
  const reopen = useMutation({
    scope,
    mutationFn: ({ ids }: Made) => send(Reopen, { ids }, name),
    onSuccess: async (_, undone) => {
      await refresh();
      setMade((before) => before.filter((each) => each !== undone));
      show(undone.ids);
    },
    onError: setError,
  });

  function take(decision: Decision) {
    sent.add(decision);
    hide(decision.ids);
    review.mutate(decision);
  }
  // What a reload left unanswered is sent again. The service takes a decision only once.
  useEffect(() => {
    for (const decision of unanswered) if (!sent.has(decision)) take(decision);
  });

  const last = made.at(-1);
  const busy = review.isPending || reopen.isPending;
  return {
    gone,
    last,
    error,
    busy,
    /** An edit's row stays until it is taken, and its form is told of a refusal. */
    decide(decision: Decision): Promise<unknown> {
      setError(null);
      if (decision.edit) return review.mutateAsync(decision);
      setUnanswered((before) => [...before, decision]);
      return Promise.resolve(take(decision));
    },
    undo() {
      setError(null);
      if (last && !busy) reopen.mutate(last);
    },
  };
}
