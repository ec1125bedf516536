import { useState } from "react";
import type { IdentityFragment } from "../../../generated/graphql";
import { graphql } from "../../api/graphql";
import { useWrite } from "../../api/hooks";
import { EntityPicker, useEntity } from "../../ui/entities";
import { once } from "../../ui/forms";
import { Meta, Panel } from "../../ui/layout";
import { Notice, Refused } from "../../ui/states";
import { useCalendar, useMay } from "../../workspace";
import { MergeDialog } from "./MergeDialog";

const Unmerge = graphql(`
  mutation Unmerge($id: ID!) { unmergeEntity(id: $id) { duplicates } }
`);

export function Merges({ entity }: { entity: IdentityFragment }) {
  const calendar = useCalendar();
  const may = useMay("REVIEW");
  const unmerge = useWrite(Unmerge);
  const [picked, setPicked] = useState<string>();
  const other = useEntity(picked).found;
  const merged = entity.mergedFrom ?? [];
  const tools = may && <EntityPicker placeholder="Merge with…" onPick={setPicked} />;
  return (
    <Panel title="Merged into it" tools={tools}>
      <Refused error={unmerge.error} />
      {picked === entity.id && <Notice>That is this same entity. Pick another.</Notice>}
      <ul className="rows">
        {merged.length === 0 && <li className="soft">Nothing.</li>}
        {merged.map(({ id, name, mergedAt, mergedBy }) => (
          <li key={id} className="with-action">
            <div className="fact">
              <p className="sentence">{name}</p>
              <Meta parts={[`Merged by ${mergedBy}`, calendar.date(mergedAt)]} />
            </div>
            {may && (
              <button
                type="button"
                disabled={unmerge.isPending}
                onClick={once(() => unmerge.mutate({ id: id ?? "" }))}
              >
                Undo the merge
              </button>
            )}
          </li>
        ))}
      </ul>
      {may && other && other.id !== entity.id && (
        <MergeDialog entity={other} into={entity} onClose={() => setPicked(undefined)} />
      )}
    </Panel>
  );
}
