import type { ReactNode } from "react";
import type { DiffersFragment, FactFragment, Verdict } from "../../generated/graphql";
import { graphql } from "../api/graphql";
import { VerdictBadge } from "./badges";
import { Fact } from "./facts";

graphql(`
  fragment Differs on Difference {
    verdictBefore verdictAfter before { ...Fact } after { ...Fact }
  }
`);

type Heads = [ReactNode, ReactNode];

export function Beside({ heads, children }: { heads: Heads; children: ReactNode }) {
  return (
    <table className="beside">
      <thead>
        <tr>
          <th scope="col">{heads[0]}</th>
          <th scope="col">{heads[1]}</th>
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  );
}

type Props = { of: DiffersFragment[]; heads?: Heads };

/** A note and the fact that is read from it may have the same words, and share a fate. */
function onceEach(differences: DiffersFragment[]): DiffersFragment[] {
  const looks = ({ before, after, verdictBefore, verdictAfter }: DiffersFragment) => {
    const sides = [before, after].map((fact) => [
      fact?.content,
      fact?.validFrom,
      fact?.validTo,
      fact?.visibility,
    ]);
    return JSON.stringify([sides, verdictBefore, verdictAfter]);
  };
  return [...new Map(differences.map((each) => [looks(each), each])).values()];
}

/** Facts as they are, beside what they would be. */
export function Differences({ of, heads = ["Now", "Afterwards"] }: Props) {
  return (
    <Beside heads={heads}>
      {onceEach(of).map(({ before, after, verdictBefore, verdictAfter }) => (
        <tr key={`${before?.id} ${after?.id}`}>
          <Cell fact={before} verdict={verdictBefore} />
          <Cell fact={after} verdict={verdictAfter} unsaved />
        </tr>
      ))}
    </Beside>
  );
}

type CellProps = { fact?: FactFragment | null; verdict?: Verdict | null; unsaved?: boolean };

function Cell({ fact, verdict, unsaved }: CellProps) {
  return (
    <td>
      <div className="labelled">
        <span>
          <VerdictBadge verdict={verdict} />
        </span>
        {fact ? <Fact fact={fact} unsaved={unsaved} /> : <span className="soft">Not known</span>}
      </div>
    </td>
  );
}
