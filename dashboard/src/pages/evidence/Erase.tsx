import { TrashIcon } from "@primer/octicons-react";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { send } from "../../api/client";
import { graphql } from "../../api/graphql";
import { useCheck, useRefresh } from "../../api/hooks";
import { go } from "../../place";
import { Confirm } from "../../ui/Confirm";
import { Dialog } from "../../ui/Dialog";
import { Loaded } from "../../ui/states";
import { useWorkspace } from "../../workspace";

const Plan = graphql(`
  query ErasurePlan($id: ID!) {
    erasurePreview(source: $id) {
      memories { id content } currentAgain { id content } changed { id content }
    }
    workspace { lastWrite }
  }
`);

const EraseSource = graphql(`
  mutation EraseSource($id: ID!) { eraseSource(id: $id) { id } }
`);

export function Erase({ id }: { id: string }) {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <button type="button" onClick={() => setAsking(true)}>
        <TrashIcon /> Erase
      </button>
      {asking && (
        <Dialog title="Erase this source" onClose={() => setAsking(false)}>
          <Asking id={id} />
        </Dialog>
      )}
    </>
  );
}

function Asking({ id }: { id: string }) {
  const { name } = useWorkspace();
  const refresh = useRefresh();
  const plan = useCheck(Plan, { id }, true);
  const erase = useMutation({
    mutationFn: () => send(EraseSource, { id }, name),
    onSuccess: () => {
      go({ page: "evidence", tab: "erased" });
      return refresh();
    },
  });
  return (
    <Loaded query={plan}>
      {({ erasurePreview: { memories, currentAgain, changed } }) => (
        <>
          <p>
            Its text goes from every date. This cannot be undone. Facts that other sources support
            stay.
          </p>
          <Facts title="Gone from every date" of={memories} />
          <Facts title="Current again" of={currentAgain} />
          <Facts title="Changed" of={changed} />
          <Confirm word="erase" action="Erase for good" write={erase} />
        </>
      )}
    </Loaded>
  );
}

function Facts({
  title,
  of,
}: {
  title: string;
  of: { id?: string | null; content?: string | null }[];
}) {
  if (of.length === 0) return null;
  return (
    <section className="stack tight" aria-label={title}>
      <p className="eyebrow">{title}</p>
      <ul>
        {of.map(({ id, content }) => (
          <li key={id}>{content}</li>
        ))}
      </ul>
    </section>
  );
}
