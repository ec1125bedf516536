import type { SourceKind } from "../../generated/graphql";

/** The highest default rank first. */
export const SOURCE_KINDS: [SourceKind, string][] = [
  ["PERSON", "A person"],
  ["DOCUMENT", "A document"],
  ["SYNC", "Another system’s feed"],
  ["AGENT", "An agent"],
];

export function kindsUpTo(highest: SourceKind): [SourceKind, string][] {
  return SOURCE_KINDS.slice(SOURCE_KINDS.findIndex(([kind]) => kind === highest));
}
