import type { ReactNode } from "react";
import { graphql } from "../../api/graphql";
import { useWrite } from "../../api/hooks";
import { once } from "../../ui/forms";
import { Notice, Refused } from "../../ui/states";
import { useMay, useWorkspace } from "../../workspace";

const UndoChange = graphql(`
  mutation UndoChange($source: ID!) { undoChange(source: $source) { duplicates } }
`);

type Props = {
  change?: { id?: string | null; undoable?: boolean | null; recordedBy?: string | null } | null;
  onUndone?: () => void;
  children: ReactNode;
};

/** Says that something was changed by hand, and offers to take that back. */
export function Undo({ change, onUndone, children }: Props) {
  const undo = useWrite(UndoChange);
  const own = change?.recordedBy === useWorkspace().user;
  const may = useMay(own ? "WRITE" : "REVIEW");
  return (
    <>
      {change?.undoable && (
        <Notice>
          <span>{children}</span>
          {may && (
            <button
              type="button"
              disabled={undo.isPending}
              onClick={once(() =>
                undo.mutate({ source: change.id ?? "" }, { onSuccess: onUndone }),
              )}
            >
              Undo
            </button>
          )}
        </Notice>
      )}
      <Refused error={undo.error} />
    </>
  );
}
