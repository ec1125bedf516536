import type { CheckedFragment, ProvenFragment, Verdict } from "../../generated/graphql";
import { graphql } from "../api/graphql";
import { showDays } from "../calendar";
import { count, plain } from "../words";
import { useCalendar } from "../workspace";
import { Badge, VERDICTS, VerdictBadge } from "./badges";
import { ClosedBy, Sourced } from "./facts";
import { type Mark, Marked } from "./Marked";
import { Why } from "./Why";

graphql(`
  fragment Checked on Verification {
    statement verdict reason
    unread { start end text }
    overrules { ...Overruled }
    claims {
      verdict reason reader
      support { ...Judged }
      opposition { ...Judged }
      span { start end text }
      claim { subject predicate object value }
      memory {
        ...Proven
        rivals { ...Proven }
        closedBy { span { text } source { ...Said sha256 } }
      }
      chain { id content }
      replacement { ...Proven }
    }
  }
`);

export const Verify = graphql(`
  query Verify($statement: String!, $asOf: Moment, $validAt: Moment) {
    verify(statement: $statement, asOf: $asOf, validAt: $validAt) { ...Checked }
    workspace { lastWrite }
  }
`);

const WORST_FIRST: Verdict[] = ["STALE", "CONFLICTED", "UNSUPPORTED", "CURRENT"];

/** Without what lies in a claim that is unsupported anyway, which would be told of twice. */
export function unreadOf({ claims, unread }: Pick<CheckedFragment, "claims" | "unread">) {
  const spans = claims.filter(({ verdict }) => verdict === "UNSUPPORTED").map(({ span }) => span);
  return unread.filter(
    ({ start, end }) =>
      !spans.some((span) => (span?.start ?? 0) <= (start ?? 0) && (end ?? 0) <= (span?.end ?? 0)),
  );
}

function summary(checked: CheckedFragment): string {
  const [{ claims, reason }, unread] = [checked, unreadOf(checked)];
  if (claims.length + unread.length < 2) return showDays(reason);
  const parts = WORST_FIRST.map((verdict) => {
    const number = claims.filter((claim) => claim.verdict === verdict).length;
    return number > 0 && `${count(number, "claim is", "claims are")} ${plain(verdict)}.`;
  });
  const rest = unread.length > 0 && `${count(unread.length, "part")} could not be read.`;
  return [...parts, rest].filter(Boolean).join(" ");
}

export function VerdictBanner({ checked }: { checked: CheckedFragment }) {
  const { word, advice, tone, icon: Icon } = VERDICTS[checked.verdict];
  return (
    <div className="banner" data-tone={tone} role="status">
      <Icon size={24} />
      <div>
        <h2>
          {word}: {advice.toLowerCase()}
        </h2>
        <p>{summary(checked)}</p>
      </div>
    </div>
  );
}

type MarkedProps = {
  checked: Pick<CheckedFragment, "statement" | "claims" | "unread">;
  /** For a long text, most of which may be unknown: that is only dotted. */
  quiet?: boolean;
};

/** The text that was checked, with each claim's verdict beside its words. */
export function MarkedStatement({ checked, quiet }: MarkedProps) {
  const marks = new Map<string, Mark>();
  for (const verdict of WORST_FIRST) {
    for (const { span } of checked.claims.filter((claim) => claim.verdict === verdict)) {
      const key = `${span?.start} ${span?.end} ${verdict}`;
      const told = !quiet || verdict !== "UNSUPPORTED";
      const note = told && <VerdictBadge key={key} verdict={verdict} />;
      marks.set(key, { ...span, tone: VERDICTS[verdict].tone, note });
    }
  }
  const unread = unreadOf(checked).map(
    (span): Mark => ({
      ...span,
      tone: "plain",
      note: !quiet && <Badge key="unread">Not read</Badge>,
    }),
  );
  return (
    <p className="prose" dir="auto">
      <Marked text={checked.statement} marks={[...marks.values(), ...unread]} />
    </p>
  );
}

export function Proof({ claim }: { claim: CheckedFragment["claims"][number] }) {
  const { verdict, reason, span, memory, replacement } = claim;
  const between = claim.chain?.filter(({ id }) => id !== replacement?.id) ?? [];
  const stale = verdict === "STALE";
  return (
    <div className="stack">
      <div className="fact">
        <p className="statement">
          <VerdictBadge verdict={verdict} /> <span className="sentence">{span?.text}</span>
        </p>
        <p className="soft">{showDays(reason ?? "")}</p>
      </div>
      {memory && (
        <div className="sides">
          <Side title={stale ? "Was believed" : "In the memory"} fact={memory} />
          {replacement && <Side title="Use instead" fact={replacement} good />}
          {stale && !replacement && memory.closedBy && <ClosedBy closer={memory.closedBy} />}
          {verdict === "CONFLICTED" &&
            memory.rivals?.map((rival) => <Side key={rival.id} title="But also" fact={rival} />)}
        </div>
      )}
      {between.length > 0 && (
        <p className="small soft">
          In between: {between.map(({ content }) => content).join(" Then: ")}
        </p>
      )}
      <Why claim={claim} />
    </div>
  );
}

export function Side({
  title,
  fact,
  good,
}: {
  title: string;
  fact: ProvenFragment;
  good?: boolean;
}) {
  const period = useCalendar().period(fact);
  return (
    <div className="side" data-tone={good ? "good" : undefined}>
      <p className="eyebrow">
        {title}
        {period && ` · true ${period}`}
      </p>
      <Sourced fact={fact} />
    </div>
  );
}
