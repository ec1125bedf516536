// A document is checked a part at a time: marks appear as they come, and no request is too long.
import type { CheckedFragment } from "../../../generated/graphql";

/** `start` counts code points, as the API's spans do. */
export type Part = { start: number; text: string };
export type Marks = Pick<CheckedFragment, "statement" | "claims" | "unread" | "overrules">;

const ENOUGH = 600;
const LONGEST = 6000;
// A part ends between paragraphs if it can, since a sentence may lean on the one before it.
const BREAKS = [/\n\s*\n/, /\n(?=\s*(?:[-*+•|#]|\d+[.)]))/, /[.!?]\s/, /\s/];

function firstPart(text: string): string {
  if (text.length <= ENOUGH) return text;
  const window = text.slice(ENOUGH, LONGEST);
  const allowed = text.length <= LONGEST ? BREAKS.slice(0, 2) : BREAKS;
  const found = allowed.map((each) => each.exec(window)).find(Boolean);
  if (found) return text.slice(0, ENOUGH + found.index + found[0].length);
  return [...text.slice(0, 2 * LONGEST + 1)].slice(0, LONGEST).join("");
}

export function partsOf(whole: string): Part[] {
  const parts: Part[] = [];
  for (let [rest, start] = [whole, 0]; rest; ) {
    const text = firstPart(rest);
    if (text.trim()) parts.push({ start, text });
    [rest, start] = [rest.slice(text.length), start + [...text].length];
  }
  return parts;
}

type Span = { start?: number | null; end?: number | null };

/** The parts' verdicts as one. A heading counts as a statement only if something is wrong with it. */
export function joined(whole: string, done: { part: Part; checked: CheckedFragment }[]): Marks {
  const all: Marks = { statement: whole, claims: [], unread: [], overrules: [] };
  for (const { part, checked } of done) {
    const points = [...part.text];
    const isHeading = (span?: Span | null) =>
      /(^|\n)#{1,6} [^\n]*$/.test(points.slice(0, span?.end ?? 0).join(""));
    const moved = <T extends Span | null | undefined>(span: T) =>
      ({
        ...span,
        start: (span?.start ?? 0) + part.start,
        end: (span?.end ?? 0) + part.start,
      }) as T;
    for (const claim of checked.claims) {
      if (claim.verdict === "STALE" || claim.verdict === "CONFLICTED" || !isHeading(claim.span)) {
        all.claims.push({ ...claim, span: moved(claim.span) });
      }
    }
    all.unread.push(...checked.unread.filter((span) => !isHeading(span)).map(moved));
    all.overrules.push(...checked.overrules);
  }
  all.overrules = [...new Map(all.overrules.map((each) => [each.review?.id, each])).values()];
  return all;
}
