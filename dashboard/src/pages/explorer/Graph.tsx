import { useMemo } from "react";
import type { AroundFragment } from "../../../generated/graphql";
import { KindIcon } from "../../ui/entities";
import { Link } from "../../ui/Link";
import { plain } from "../../words";
import { useCalendar } from "../../workspace";
import { LABEL, LANE, layOut, NODE, type Route } from "./layout";

type Edge = NonNullable<AroundFragment["relationships"]>[number];
type Props = { centre: string; shown?: AroundFragment | null; today?: AroundFragment | null };

const tieOf = ({ id, subject, object }: Edge) => ({
  id: id ?? "",
  from: subject?.id ?? "",
  to: object?.id ?? "",
});
const sortKey = (edge: Edge) => `${edge.predicate} ${edge.subject?.name} ${edge.object?.name}`;

export function Graph({ centre, shown, today }: Props) {
  const { nodes, routes, width, height } = useMemo(() => {
    const edges = [...(today?.relationships ?? []), ...(shown?.relationships ?? [])];
    const distinct = [...new Map(edges.map((edge) => [edge.id, edge])).values()];
    distinct.sort((a, b) => sortKey(a).localeCompare(sortKey(b), "en", { numeric: true }));
    return layOut(centre, distinct.map(tieOf));
  }, [centre, shown, today]);
  const edges = shown?.relationships ?? [];

  return (
    <div className="graph">
      {edges.length === 0 && (
        <p className="soft">
          {shown ? "No connections on this day." : "It was not known yet on this day."}
        </p>
      )}
      <svg width={width} height={height} aria-label="Graph of connections">
        {edges.map((edge) => {
          const route = routes.get(edge.id ?? "");
          return route && <Line key={edge.id} edge={edge} route={route} />;
        })}
        {shown?.entities?.map(({ entity, cut }) => {
          const id = entity?.id ?? "";
          return (
            nodes.has(id) && (
              <Link key={id} className="node" data-centre={id === centre} to={{ entity: id }}>
                <title>{`${entity?.name}, ${plain(entity?.kind)}`}</title>
                <foreignObject {...nodes.get(id)} width={NODE.width}>
                  <p>
                    <KindIcon kind={entity?.kind} /> <span>{entity?.name}</span>
                    {cut && <abbr title="It has more connections than are drawn">+</abbr>}
                  </p>
                </foreignObject>
              </Link>
            )
          );
        })}
      </svg>
    </div>
  );
}

function Line({ edge, route: { path, label, outward } }: { edge: Edge; route: Route }) {
  const state = edge.ended ? " (ended)" : edge.disputed ? " (disputed)" : "";
  const words = [
    edge.subject?.name,
    plain(edge.predicate),
    edge.object?.name,
    useCalendar().period(edge),
  ];
  const name = words.filter(Boolean).join(" ") + state;
  return (
    <Link
      className="edge"
      aria-label={name}
      data-ended={edge.ended}
      to={{ page: "evidence", memory: edge.id ?? "" }}
    >
      <title>{name}</title>
      <path d={path} />
      <foreignObject x={label.x - LABEL / 2} y={label.y - LANE / 2} width={LABEL} height={LANE}>
        <p>
          <span>
            {!outward && "← "}
            {plain(edge.predicate) + state}
            {outward && " →"}
          </span>
        </p>
      </foreignObject>
    </Link>
  );
}
