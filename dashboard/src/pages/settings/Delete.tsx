import { TrashIcon } from "@primer/octicons-react";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import type { DeleteWorkspaceMutation } from "../../../generated/graphql";
import { address, send } from "../../api/client";
import { graphql } from "../../api/graphql";
import { Confirm } from "../../ui/Confirm";
import { Dialog } from "../../ui/Dialog";
import { Panel } from "../../ui/layout";
import { Notice } from "../../ui/states";
import { count } from "../../words";
import { useWorkspace } from "../../workspace";

const DeleteWorkspace = graphql(`
  mutation DeleteWorkspace($name: String!) {
    deleteWorkspace(name: $name, confirm: $name) { name sources memories entities otherUsers }
  }
`);

export function Delete() {
  const { name } = useWorkspace();
  const [asking, setAsking] = useState(false);
  const remove = useMutation({ mutationFn: () => send(DeleteWorkspace, { name }, name) });
  // Loading afresh drops all that the page still holds of the workspace.
  const close = () =>
    remove.isIdle || remove.isError ? setAsking(false) : location.assign(address("./"));
  return (
    <Panel
      title="Delete this workspace"
      about="With all its history, and everyone’s personal memories."
    >
      <div className="padded">
        <button type="button" className="danger" onClick={() => setAsking(true)}>
          <TrashIcon /> Delete
        </button>
      </div>
      {asking && (
        <Dialog title={`Delete ${name}`} onClose={close}>
          {remove.data ? (
            <Receipt {...remove.data.deleteWorkspace} />
          ) : (
            <>
              <p>This cannot be undone. Download an export first if you may need any of it.</p>
              <Confirm word={name} action="Delete for good" write={remove} />
            </>
          )}
        </Dialog>
      )}
    </Panel>
  );
}

function Receipt({
  name,
  sources,
  memories,
  entities,
  otherUsers,
}: DeleteWorkspaceMutation["deleteWorkspace"]) {
  return (
    <Notice tone="good">
      Deleted {name}: {count(sources, "source")}, {count(memories, "fact")} and{" "}
      {count(entities, "name")}
      {otherUsers > 0 && `, with the personal memories of ${count(otherUsers, "other user")}`}.
    </Notice>
  );
}
