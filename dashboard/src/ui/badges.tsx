// Every state has a word and a shape as well as a colour.
import {
  ArrowSwitchIcon,
  CheckCircleIcon,
  CircleSlashIcon,
  type Icon,
  QuestionIcon,
  SquareFillIcon,
  XIcon,
} from "@primer/octicons-react";
import type { ReactNode } from "react";
import type { Stance, Verdict } from "../../generated/graphql";

export type Tone = "plain" | "good" | "bad" | "doubt" | "ended" | "revised";

type Props = { tone?: Tone; icon?: Icon; children: ReactNode };

export function Badge({ tone = "plain", icon: Icon, children }: Props) {
  return (
    <span className="badge" data-tone={tone}>
      {Icon && <Icon size={12} />}
      {children}
    </span>
  );
}

export function Ended({ children = "Ended" }: { children?: ReactNode }) {
  return (
    <Badge tone="ended" icon={SquareFillIcon}>
      {children}
    </Badge>
  );
}

export function Revised({ children = "Revised" }: { children?: ReactNode }) {
  return (
    <Badge tone="revised" icon={XIcon}>
      {children}
    </Badge>
  );
}

export function Disputed() {
  return (
    <Badge tone="doubt" icon={ArrowSwitchIcon}>
      Disputed
    </Badge>
  );
}

export const VERDICTS: Record<Verdict, { word: string; advice: string; tone: Tone; icon: Icon }> = {
  CURRENT: { word: "Current", advice: "Safe to act on", tone: "good", icon: CheckCircleIcon },
  STALE: { word: "Stale", advice: "Do not act on this", tone: "bad", icon: CircleSlashIcon },
  CONFLICTED: { word: "Conflicted", advice: "Needs review", tone: "doubt", icon: ArrowSwitchIcon },
  UNSUPPORTED: { word: "Unsupported", advice: "Needs review", tone: "plain", icon: QuestionIcon },
};

export function VerdictBadge({ verdict }: { verdict?: Verdict | null }) {
  const { word, tone, icon } = VERDICTS[verdict ?? "UNSUPPORTED"];
  return (
    <Badge tone={tone} icon={icon}>
      {word}
    </Badge>
  );
}

export const STANCES: Record<Stance, string> = {
  HOLDS: "Is true",
  CHANGES: "Is a change",
  CORRECTS: "Is a correction",
  ENDS: "Is over",
  DENIES: "Was never true",
};

/** A claim's sentence is always in the affirmative, so any other stance must be shown with it. */
export function StanceBadge({ stance }: { stance?: Stance | null }) {
  if (!stance || stance === "HOLDS") return null;
  if (stance === "ENDS") return <Ended>{STANCES.ENDS}</Ended>;
  if (stance === "DENIES") return <Revised>{STANCES.DENIES}</Revised>;
  return <Badge>{STANCES[stance]}</Badge>;
}
