// Names stand in columns, by their distance from the centre. Each line has a lane of its own beside
// the name that it leads to, and bends only in the gap before it, so nothing crosses a name or label.
export const NODE = { width: 164, height: 28 };
export const [MARGIN, LANE, BEND, LABEL] = [16, 22, 84, 144];
const [GAP, COLUMN] = [12, NODE.width + BEND + LABEL];

// Lines within a column run upright, on tracks that the curves from the column before keep clear of.
const [TRACKS, TRACK] = [4, 7];

export type Tie = { id: string; from: string; to: string };
export type Point = { x: number; y: number };
export type Route = { path: string; label: Point; outward: boolean };
export type Layout = {
  nodes: Map<string, Point & { height: number }>;
  routes: Map<string, Route>;
  width: number;
  height: number;
};

/** Names by distance. Within a column they follow the order of whatever led to them. */
function columnsOf(centre: string, ties: Tie[]): string[][] {
  const seen = new Set([centre]);
  const columns = [[centre]];
  for (const column of columns) {
    const near = column.flatMap((id) =>
      ties.flatMap(({ from, to }) => (from === id ? to : to === id ? from : [])),
    );
    const next = [...new Set(near)].filter((id) => !seen.has(id));
    for (const id of next) seen.add(id);
    if (next.length) columns.push(next);
  }
  return columns;
}

/** The same ties always get the same places. */
export function layOut(centre: string, ties: Tie[]): Layout {
  const columns = columnsOf(centre, ties);
  const depth = new Map(columns.flatMap((ids, column) => ids.map((id) => [id, column] as const)));
  const at = (id: string) => depth.get(id) ?? -1;
  const drawn = ties.filter(({ from }) => depth.has(from));
  // A line within a column leaves and arrives on the same side, and so takes a lane at both ends.
  const lanesOf = (id: string) =>
    drawn.filter(({ from, to }) => [from, to].includes(id) && at(id) >= Math.max(at(from), at(to)));
  const heightOf = (id: string) => NODE.height + Math.max(lanesOf(id).length - 1, 0) * LANE;
  const lengthOf = (ids: string[]) => ids.reduce((sum, id) => sum + heightOf(id) + GAP, -GAP);
  const tallest = Math.max(...columns.map(lengthOf));

  const nodes: Layout["nodes"] = new Map();
  for (const [column, ids] of columns.entries()) {
    let y = MARGIN + (tallest - lengthOf(ids)) / 2;
    for (const id of ids) {
      nodes.set(id, { x: MARGIN + column * COLUMN, y, height: heightOf(id) });
      y += heightOf(id) + GAP;
    }
  }

  function port(id: string, tie: Tie): Point {
    const { x = 0, y = 0, height = 0 } = nodes.get(id) ?? {};
    const lane = lanesOf(id).indexOf(tie);
    if (lane < 0) return { x: x + NODE.width, y: y + height / 2 };
    return { x, y: y + NODE.height / 2 + lane * LANE };
  }

  const routes = new Map(
    drawn.map((tie, place) => {
      const outward = at(tie.from) <= at(tie.to);
      const [near, far] = outward ? [tie.from, tie.to] : [tie.to, tie.from];
      return [tie.id, route(port(near, tie), port(far, tie), outward, place)];
    }),
  );
  const width = 2 * MARGIN + (columns.length - 1) * COLUMN + NODE.width;
  return { nodes, routes, width, height: tallest + 2 * MARGIN };
}

function route(start: Point, end: Point, outward: boolean, place: number): Route {
  const lane = end.x - LABEL;
  const level = lane - (TRACKS + 1) * TRACK;
  const turn = (start.x + level) / 2;
  const bend =
    start.x === end.x
      ? `H${lane - ((place % TRACKS) + 0.5) * TRACK} V${end.y}`
      : `C${turn} ${start.y} ${turn} ${end.y} ${level} ${end.y}`;
  const path = `M${start.x} ${start.y} ${bend} H${end.x}`;
  return { path, label: { x: lane + LABEL / 2, y: end.y }, outward };
}
