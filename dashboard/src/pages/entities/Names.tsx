import { XIcon } from "@primer/octicons-react";
import { useRef } from "react";
import type { EntityKind, IdentityFragment } from "../../../generated/graphql";
import { graphql } from "../../api/graphql";
import { useWrite } from "../../api/hooks";
import { ENTITY_KINDS } from "../../ui/entities";
import { Field, Form, once, Select, useDraft } from "../../ui/forms";
import { useKept, useTyped } from "../../ui/kept";
import { Details, Panel } from "../../ui/layout";
import { capital, plain } from "../../words";
import { useMay } from "../../workspace";

const Update = graphql(`
  mutation UpdateEntity(
    $id: ID!, $name: String, $kind: EntityKind, $add: [String!], $remove: [String!]
  ) {
    updateEntity(id: $id, name: $name, kind: $kind, addAliases: $add, remove: $remove) { id }
  }
`);

type Props = { entity: IdentityFragment };

export function Names({ entity }: Props) {
  const others = [...(entity.aliases ?? []), ...(entity.identifiers ?? [])];
  return (
    <Panel title="Names" about="An old name stays as an alias, and earlier days still show it.">
      <div className="padded stack">
        {useMay("REVIEW") ? (
          <>
            <Rename entity={entity} />
            <Aliases id={entity.id ?? ""} names={others} />
          </>
        ) : (
          <Details of={{ Kind: capital(plain(entity.kind)), Also: others.join(", ") }} />
        )}
      </div>
    </Panel>
  );
}

function Rename({ entity }: Props) {
  const update = useWrite(Update);
  const { text: name, type: setName, settle } = useTyped(`name ${entity.id}`, entity.name ?? "");
  const [kind, setKind] = useDraft(entity.kind ?? "THING");
  const unchanged = name.trim() === entity.name && kind === entity.kind;
  return (
    <Form
      className="row bottom"
      error={update.error}
      labels={{ name: "Name" }}
      onSend={() => update.mutate({ id: entity.id ?? "", name, kind }, { onSuccess: settle })}
    >
      <Field label="Name">
        <input required value={name} onChange={({ target }) => setName(target.value)} />
      </Field>
      <Field label="Kind">
        <Select
          value={kind}
          options={ENTITY_KINDS.map((each) => [each, capital(plain(each))])}
          onChange={({ target }) => setKind(target.value as EntityKind)}
        />
      </Field>
      <button type="submit" disabled={unchanged || update.isPending}>
        Save
      </button>
    </Form>
  );
}

function Aliases({ id, names }: { id: string; names: string[] }) {
  const update = useWrite(Update);
  const [alias, setAlias] = useKept(`alias ${id}`, "");
  const latest = useRef(alias);
  latest.current = alias;
  const add = () =>
    update.mutate(
      { id, add: [alias] },
      { onSuccess: () => latest.current === alias && setAlias("") },
    );
  return (
    <>
      <Form
        className="row bottom"
        error={update.error}
        labels={{ addAliases: "Another name" }}
        onSend={add}
      >
        <Field label="Another name">
          <input required value={alias} onChange={({ target }) => setAlias(target.value)} />
        </Field>
        <button type="submit" disabled={update.isPending}>
          Add alias
        </button>
      </Form>
      <div className="chips">
        {names.map((name) => (
          <button
            key={name}
            type="button"
            aria-label={`Remove ${name}`}
            disabled={update.isPending}
            onClick={once(() => update.mutate({ id, remove: [name] }))}
          >
            {name} <XIcon />
          </button>
        ))}
      </div>
    </>
  );
}
