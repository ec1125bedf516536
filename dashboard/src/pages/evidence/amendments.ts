// A form's values as a change to one memory. Its preview and its write share their arguments.
import type {
  AmendableFragment,
  AmendedFragment,
  ForeseenFragment,
} from "../../../generated/graphql";
import { send } from "../../api/client";
import { graphql } from "../../api/graphql";
import { addDays } from "../../calendar";
import type { Values } from "../../ui/forms";
import { refusal } from "../../ui/refusals";
import type { OpenWorkspace } from "../../workspace";

graphql(`
  fragment Amendable on Memory {
    id content revised validFrom latestVersion
    claim { subject predicate object value }
  }
`);

graphql(`
  fragment Foreseen on WritePreview { applied differences { ...Differs } }
`);

graphql(`
  fragment Amended on MemoryWrite { applied receipt { ...Outcome } }
`);

const CorrectPreview = graphql(`
  query CorrectPreview(
    $id: ID!, $source: SourceInput!, $text: String, $value: String, $claim: ClaimInput,
    $validFrom: Moment
  ) {
    answer: updatePreview(
      id: $id, source: $source, text: $text, value: $value, claim: $claim, validFrom: $validFrom
    ) { ...Foreseen }
  }
`);

const Correct = graphql(`
  mutation Correct(
    $id: ID!, $source: SourceInput!, $text: String, $value: String, $claim: ClaimInput,
    $validFrom: Moment, $version: Int
  ) {
    answer: updateMemory(
      id: $id, source: $source, text: $text, value: $value, claim: $claim, validFrom: $validFrom,
      expectedVersion: $version
    ) { ...Amended }
  }
`);

const EndPreview = graphql(`
  query EndPreview($id: ID!, $source: SourceInput!, $validTo: Moment) {
    answer: endPreview(id: $id, source: $source, validTo: $validTo) { ...Foreseen }
  }
`);

const End = graphql(`
  mutation End($id: ID!, $source: SourceInput!, $validTo: Moment, $reason: String, $version: Int) {
    answer: endMemory(
      id: $id, source: $source, validTo: $validTo, reason: $reason, expectedVersion: $version
    ) { ...Amended }
  }
`);

const RetractPreview = graphql(`
  query RetractPreview($id: ID!, $source: SourceInput!) {
    answer: retractPreview(id: $id, source: $source) { ...Foreseen }
  }
`);

const Retract = graphql(`
  mutation Retract($id: ID!, $source: SourceInput!, $reason: String, $version: Int) {
    answer: retractMemory(id: $id, source: $source, reason: $reason, expectedVersion: $version) {
      ...Amended
    }
  }
`);

const OPERATIONS = {
  correct: [CorrectPreview, Correct],
  end: [EndPreview, End],
  retract: [RetractPreview, Retract],
} as const;

export type Kind = keyof typeof OPERATIONS;
export type Amendment = {
  preview: () => Promise<ForeseenFragment>;
  apply: () => Promise<AmendedFragment>;
};

export function amendment(
  kind: Kind,
  memory: AmendableFragment,
  values: Values,
  workspace: OpenWorkspace,
): Amendment {
  const { name, user, highestKind, calendar } = workspace;
  const { validFrom, validTo, reason } = values;
  if (validTo && memory.validFrom && validTo < calendar.dayOf(memory.validFrom)) {
    const start = calendar.date(memory.validFrom);
    throw refusal(
      "validTo",
      `It is before this began, on ${start}. If it never held, pick “Never true”.`,
    );
  }
  const variables = {
    id: memory.id ?? "",
    version: memory.latestVersion,
    source: { kind: highestKind, author: user, system: "dashboard" },
    validFrom,
    validTo: validTo && addDays(validTo, 1),
    reason,
    ...(kind === "correct" && correction(memory, values)),
  };
  const [preview, write] = OPERATIONS[kind];
  return {
    preview: async () => (await send(preview, variables, name)).answer,
    apply: async () => (await send(write, variables, name)).answer,
  };
}

/** A bare value keeps the memory's own subject, unit and turn of phrase, so it is preferred. */
function correction(
  { claim }: AmendableFragment,
  { subject, object, value, text, reason }: Values,
) {
  if (!subject) return { text };
  if (subject === claim?.subject) return { value: value ?? object, text: reason };
  return { claim: { subject, predicate: claim?.predicate ?? "", object, value }, text: reason };
}
