// Lays out the lines that join statements to their replacements. Each row draws its own piece of
// every line, so rows can come and go as the page scrolls.
export const MOST_LANES = 8;

export type Piece = {
  lane: number;
  part: "top" | "middle" | "bottom";
  /** Whether the replacement is in this row, where the arrow goes. */
  arrives: boolean;
  revised: boolean;
};
export type Join = { from: number; to: number; revised: boolean };

/** A join that finds no free lane is not drawn; its row still names the replacement. */
export function piecesByRow(joins: Join[]): Map<number, Piece[]> {
  const rows = new Map<number, Piece[]>();
  const busyUntil: number[] = Array(MOST_LANES).fill(-1);
  const top = ({ from, to }: Join) => Math.min(from, to);
  for (const join of joins.toSorted((a, b) => top(a) - top(b))) {
    const [first, last] = [top(join), Math.max(join.from, join.to)];
    const lane = busyUntil.findIndex((row) => row <= first);
    if (lane < 0 || first === last) continue;
    busyUntil[lane] = last;
    for (let row = first; row <= last; row++) {
      const part = row === first ? "top" : row === last ? "bottom" : "middle";
      const piece: Piece = { lane, part, arrives: row === join.to, revised: join.revised };
      rows.set(row, [...(rows.get(row) ?? []), piece]);
    }
  }
  return rows;
}
