import { useState } from "react";
import type { NamedFragment } from "../../../generated/graphql";
import { graphql } from "../../api/graphql";
import { useRead } from "../../api/hooks";
import { EntityLink } from "../../ui/entities";
import { Panel } from "../../ui/layout";
import { Loaded } from "../../ui/states";
import { useMay } from "../../workspace";
import { MergeDialog } from "./MergeDialog";

const Likely = graphql(`
  query LikelyDuplicates($asOf: Moment) {
    likelyDuplicates(first: 100, asOf: $asOf) { reason entity { ...Named } into { ...Named } }
  }
`);

export function Duplicates() {
  const query = useRead(Likely, {});
  const may = useMay("REVIEW");
  const [pair, setPair] = useState<{ entity: NamedFragment; into: NamedFragment }>();
  return (
    <Panel title="Likely duplicates" about="Found by their names alone, the surest first.">
      <Loaded query={query}>
        {({ likelyDuplicates }) => (
          <ul className="rows">
            {likelyDuplicates.length === 0 && <li className="soft">No two names look alike.</li>}
            {likelyDuplicates.map(
              ({ entity, into, reason }) =>
                entity &&
                into && (
                  <li key={`${entity.id} ${into.id}`} className="with-action">
                    <div className="row">
                      <EntityLink entity={entity} /> <EntityLink entity={into} />{" "}
                      <small>{reason}</small>
                    </div>
                    {may && (
                      <button type="button" onClick={() => setPair({ entity, into })}>
                        Merge
                      </button>
                    )}
                  </li>
                ),
            )}
          </ul>
        )}
      </Loaded>
      {may && pair && <MergeDialog {...pair} onClose={() => setPair(undefined)} />}
    </Panel>
  );
}
