// What became of each statement of a source.
import type { ReadFragment } from "../../../generated/graphql";
import { graphql } from "../../api/graphql";
import { Badge, type Tone } from "../../ui/badges";
import { Link } from "../../ui/Link";
import type { Mark } from "../../ui/Marked";

graphql(`
  fragment Read on Ruling {
    ...Ruled
    assertion {
      memory {
        id ended revised disputed trusted
        replacedBy { id content }
        closedBy { span { text } source { ...Said } }
      }
    }
  }
`);

// Where statements share their words, the first of these shows.
const FATES = {
  Revised: "bad",
  Overruled: "bad",
  Ended: "ended",
  Disputed: "doubt",
  Unreviewed: "doubt",
  "No longer counts": "plain",
  Stands: "good",
} satisfies Record<string, Tone>;
type Fate = keyof typeof FATES;

export function denies({ assertion }: ReadFragment): boolean {
  return assertion?.stance === "ENDS" || assertion?.stance === "DENIES";
}

function fateOf(ruling: ReadFragment): Fate {
  const memory = ruling.assertion?.memory;
  if (!ruling.rule) return "No longer counts";
  if (ruling.rule === "OVERRULE") return "Overruled";
  if (ruling.rule === "HOLD" || !memory) return "Unreviewed";
  // A statement that something is over stands for as long as that thing stays over.
  if (denies(ruling)) return "Stands";
  if (memory.revised) return "Revised";
  if (memory.ended) return "Ended";
  if (memory.disputed) return "Disputed";
  return memory.trusted ? "Stands" : "Unreviewed";
}

/** The id of the fact that the source states at `passage` ("start-end"), if there is just one. */
export function factIn(passage: string, rulings: ReadFragment[]): string | undefined {
  const [start = 0, end = 0] = passage.split("-").map(Number);
  const ids = rulings
    .filter((ruling) => !denies(ruling))
    .map(({ assertion }) => assertion)
    .filter((said) => (said?.span?.start ?? 0) < end && start < (said?.span?.end ?? 0))
    .flatMap((said) => said?.memory?.id ?? []);
  return new Set(ids).size === 1 ? ids[0] : undefined;
}

export function marksFor(rulings: ReadFragment[]): Mark[] {
  const marks = new Map<string, Mark>();
  // A judged ending lies on a sentence that has a fate of its own.
  const own = rulings.filter(({ assertion }) => !assertion?.judged);
  for (const [fate, tone] of Object.entries(FATES)) {
    for (const { assertion } of own.filter((ruling) => fateOf(ruling) === fate)) {
      const key = `${assertion?.span?.start} ${assertion?.span?.end} ${fate}`;
      const memory = assertion?.memory?.id;
      const badge = (
        <Badge key={key} tone={tone}>
          {fate}
        </Badge>
      );
      const link = memory && (
        <Link key={key} to={{ page: "evidence", memory }} title="Open the fact">
          {badge}
        </Link>
      );
      marks.set(key, { ...assertion?.span, tone, note: link || badge });
    }
  }
  return [...marks.values()];
}
