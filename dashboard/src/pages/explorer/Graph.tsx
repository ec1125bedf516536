import { useEffect, useMemo, useRef } from "react";
import type { AroundFragment } from "../../../generated/graphql";
import { KindIcon } from "../../ui/entities";
import { Link } from "../../ui/Link";
import { useWidth } from "../../ui/useWidth";
import { plain, shorten } from "../../words";
import { useCalendar } from "../../workspace";
import { curve, type Point, place } from "./layout";

type Edge = NonNullable<AroundFragment["relationships"]>[number];
type Props = { centre: string; shown?: AroundFragment | null; today?: AroundFragment | null };

const RADIUS = 17;
const MARGIN = { x: 70, y: 44 };

const ends = (edge: Edge): [string, string] => [edge.subject?.id ?? "", edge.object?.id ?? ""];

export function Graph({ centre, shown, today }: Props) {
  const [watch, room] = useWidth();
  const places = useMemo(() => {
    const edges = [...(today?.relationships ?? []), ...(shown?.relationships ?? [])].map(ends);
    return place([...new Set([centre, ...edges.flat()])], edges);
  }, [centre, shown, today]);
  // A large graph scrolls sideways on a small screen instead of becoming a tangle.
  const side = Math.sqrt(places.size);
  const width = Math.max(room, places.size > 4 ? side * 190 : 0);
  const height = Math.max(places.size > 1 ? 300 : 160, side * 150);
  const at = (id: string): Point => {
    const { x, y } = places.get(id) ?? { x: 0.5, y: 0.5 };
    const across = Math.min(width - 2 * MARGIN.x, side * 300);
    return { x: width / 2 + (x - 0.5) * across, y: MARGIN.y - 10 + y * (height - 2 * MARGIN.y) };
  };
  const drawing = useRef<SVGSVGElement>(null);
  const middle = at(centre).x;
  useEffect(() => {
    drawing.current?.parentElement?.scrollTo({ left: middle - room / 2 });
  }, [middle, room]);
  const edges = shown?.relationships ?? [];
  const parallel = Map.groupBy(edges, (edge) => ends(edge).sort().join());

  return (
    <div className="graph" ref={watch}>
      {edges.length === 0 && (
        <p className="soft">
          {shown ? "No connections on this day." : "It was not known yet on this day."}
        </p>
      )}
      <svg ref={drawing} width={width} height={height} aria-label="Graph of connections">
        <marker
          id="arrow"
          viewBox="0 0 8 8"
          refX="7"
          refY="4"
          markerWidth="6"
          markerHeight="6"
          orient="auto"
        >
          <path d="M0 0L8 4L0 8z" />
        </marker>
        {[...parallel.values()].flatMap((group) =>
          group.map((edge, rank) => {
            const [from, to] = ends(edge);
            const bow = (rank - (group.length - 1) / 2) * 34 * (from < to ? 1 : -1);
            return <Line key={edge.id} edge={edge} {...curve(at(from), at(to), bow, RADIUS + 4)} />;
          }),
        )}
        {shown?.entities?.map(({ entity, cut }) => {
          const id = entity?.id ?? "";
          return (
            <Link key={id} className="node" data-centre={id === centre} to={{ entity: id }}>
              <g transform={`translate(${at(id).x} ${at(id).y})`}>
                <title>{`${entity?.name}, ${plain(entity?.kind)}`}</title>
                <circle r={RADIUS} />
                <g transform="translate(-8 -8)">
                  <KindIcon kind={entity?.kind} size={16} />
                </g>
                <text y={RADIUS + 16}>
                  {shorten(entity?.name ?? "", 24) + (cut ? " (and more)" : "")}
                </text>
              </g>
            </Link>
          );
        })}
      </svg>
    </div>
  );
}

function Line({ edge, path, middle }: { edge: Edge; path: string; middle: Point }) {
  const state = edge.ended ? " (ended)" : edge.disputed ? " (disputed)" : "";
  const words = [
    edge.subject?.name,
    plain(edge.predicate),
    edge.object?.name,
    useCalendar().period(edge),
  ];
  const label = words.filter(Boolean).join(" ") + state;
  return (
    <Link
      className="edge"
      aria-label={label}
      data-ended={edge.ended}
      to={{ page: "evidence", memory: edge.id ?? "" }}
    >
      <title>{label}</title>
      <path d={path} markerEnd="url(#arrow)" />
      <text x={middle.x} y={middle.y + 4}>
        {plain(edge.predicate) + state}
      </text>
    </Link>
  );
}
