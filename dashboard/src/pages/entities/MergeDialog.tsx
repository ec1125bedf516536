import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import type { NamedFragment } from "../../../generated/graphql";
import { send } from "../../api/client";
import { graphql } from "../../api/graphql";
import { useRead, useRefresh } from "../../api/hooks";
import { go } from "../../place";
import { Dialog } from "../../ui/Dialog";
import { Field, Form, Select } from "../../ui/forms";
import { useWorkspace } from "../../workspace";

const Merge = graphql(`
  mutation Merge($id: ID!, $into: ID!) {
    mergeEntities(id: $id, into: $into, approve: true) { duplicates }
  }
`);

const Sample = graphql(`
  query Sample($id: ID!) {
    entity(id: $id) { memories(first: 3, includeEnded: true) { nodes { id content } } }
  }
`);

type Props = { entity: NamedFragment; into: NamedFragment; onClose: () => void };

export function MergeDialog({ entity, into, onClose }: Props) {
  const { name } = useWorkspace();
  const refresh = useRefresh();
  const [kept, setKept] = useState(into.id ?? "");
  const pair = [into, entity];
  const merge = useMutation({
    mutationFn: () =>
      send(Merge, { id: pair.find(({ id }) => id !== kept)?.id ?? "", into: kept }, name),
    onSuccess: () => {
      onClose();
      go({ page: "entities", entity: kept });
      return refresh();
    },
  });
  return (
    <Dialog title="Make these two one" onClose={onClose}>
      {pair.map((each) => (
        <Known key={each.id} entity={each} />
      ))}
      <Form className="stack" error={merge.error} onSend={() => merge.mutate()}>
        <Field label="Name to keep">
          <Select
            value={kept}
            options={pair.map(({ id, name }) => [id ?? "", name ?? ""])}
            onChange={({ target }) => setKept(target.value)}
          />
        </Field>
        <small>
          Their facts then compete as one entity’s, so some may end or be disputed. It can be
          undone.
        </small>
        <button type="submit" className="primary" disabled={merge.isPending}>
          Merge them
        </button>
      </Form>
    </Dialog>
  );
}

function Known({ entity }: { entity: NamedFragment }) {
  const facts = useRead(Sample, { id: entity.id ?? "" }).data?.entity?.memories?.nodes;
  return (
    <div className="side">
      <strong>{entity.name}</strong>
      {facts?.map(({ id, content }) => (
        <small key={id}>{content}</small>
      ))}
    </div>
  );
}
