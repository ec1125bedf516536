import { go } from "../place";
import { DayInput } from "./forms";

export const BACKWARDS = "“From” is after “To”. Change either of them.";

/** Neither day limits the other, since whichever is typed first may be out of order for a while. */
export function DayRange({ from, to }: { from: string; to: string }) {
  return (
    <>
      <DayInput label="From" value={from} onDay={(day) => go({ from: day, to })} />
      <DayInput label="To" value={to} onDay={(day) => go({ from, to: day })} />
    </>
  );
}
