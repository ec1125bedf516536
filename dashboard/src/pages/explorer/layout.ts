import { forceCollide, forceLink, forceManyBody, forceSimulation } from "d3-force";

export type Point = { x: number; y: number };

/** Places each node within the unit square. The same graph always gets the same places. */
export function place(ids: string[], links: [string, string][]): Map<string, Point> {
  const nodes = ids.toSorted().map((id) => ({ id, x: Number.NaN, y: Number.NaN }));
  const ties = [...new Set(links.map((link) => JSON.stringify(link.toSorted())))]
    .sort()
    .map((link): [string, string] => JSON.parse(link))
    .map(([source, target]) => ({ source, target }));
  type Node = (typeof nodes)[number];
  forceSimulation(nodes)
    .force(
      "link",
      forceLink<Node, (typeof ties)[number]>(ties)
        .id(({ id }) => id)
        .distance(110),
    )
    .force("charge", forceManyBody().strength(-900).distanceMax(600))
    .force("collide", forceCollide(64))
    .stop()
    .tick(300);
  const x = stretch(nodes.map((node) => node.x));
  const y = stretch(nodes.map((node) => node.y));
  return new Map(nodes.map((node) => [node.id, { x: x(node.x), y: y(node.y) }]));
}

/** Fills the space, but does not pull two or three nodes out to its corners. */
function stretch(values: number[]): (value: number) => number {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return (value) => 0.5 + (value - (low + high) / 2) / Math.max(high - low, 280);
}

/** A curve from one node's rim to another's, bowed aside so that parallel edges keep apart. */
export function curve(from: Point, to: Point, bow: number, rim: number) {
  const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
  const aside = (by: number) => ({
    x: (from.x + to.x) / 2 - ((to.y - from.y) / length) * by,
    y: (from.y + to.y) / 2 + ((to.x - from.x) / length) * by,
  });
  const control = aside(2 * bow);
  const [start, end] = [from, to].map(({ x, y }) => {
    const share = rim / (Math.hypot(control.x - x, control.y - y) || 1);
    return `${x + (control.x - x) * share} ${y + (control.y - y) * share}`;
  });
  return { path: `M${start} Q${control.x} ${control.y} ${end}`, middle: aside(bow) };
}
