import type { OutcomeFragment } from "../../generated/graphql";

const EFFECTS = {
  added: "added",
  confirmed: "confirmed",
  ended: "ended",
  revised: "revised",
  contested: "now disputed",
  overruled: "overruled by a better source",
  held: "waiting for review",
  pending: "not read yet",
};
export type Tally = Partial<Record<keyof typeof EFFECTS, number>>;

export function tally(receipt: OutcomeFragment): Tally {
  return Object.fromEntries(Object.entries(receipt).map(([name, list]) => [name, list.length]));
}

/** What a write did to the facts, as a sentence. */
export function effects(counts: Tally): string {
  const parts = Object.entries(EFFECTS).flatMap(([name, words]) => {
    const number = counts[name as keyof Tally];
    return number ? [`${number.toLocaleString("en")} ${words}`] : [];
  });
  return parts.length ? `Facts: ${parts.join(", ")}.` : "No fact changed.";
}
