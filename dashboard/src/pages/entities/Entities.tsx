import { ShareAndroidIcon, TagIcon } from "@primer/octicons-react";
import { graphql } from "../../api/graphql";
import { useRead } from "../../api/hooks";
import { go, usePlace } from "../../place";
import { EntityPicker, useEntity } from "../../ui/entities";
import { Link } from "../../ui/Link";
import { Page } from "../../ui/layout";
import { Empty, Loaded } from "../../ui/states";
import { Duplicates } from "./Duplicates";
import { Merges } from "./Merges";
import { Names } from "./Names";

graphql(`
  fragment Identity on Entity {
    ...Named aliases identifiers visibility
    mergedFrom { id name mergedAt mergedBy }
  }
`);

const OneEntity = graphql(`
  query OneEntity($id: ID!, $asOf: Moment) { entity(id: $id, asOf: $asOf) { ...Identity } }
`);

const picker = (
  <EntityPicker placeholder="Find a name" onPick={(entity) => go({ page: "entities", entity })} />
);

export function Entities() {
  const { entity } = usePlace();
  const { query, found } = useEntity(entity);
  if (found) return <Entity key={found.id} id={found.id ?? ""} name={found.name} />;
  return (
    <Page
      title="Entities"
      about="Find a name to rename it, give it an alias or merge it with another."
      tools={picker}
    >
      {entity ? <Loaded query={query}>{() => <Unknown />}</Loaded> : <Duplicates />}
    </Page>
  );
}

function Unknown() {
  return (
    <Empty icon={TagIcon} title="No such name here">
      It was not known on this day, or it has been erased. Find a name above.
    </Empty>
  );
}

function Entity({ id, name }: { id: string; name?: string | null }) {
  const query = useRead(OneEntity, { id });
  const tools = (
    <>
      {picker}
      <Link className="button" to={{ page: "explorer", entity: id }}>
        <ShareAndroidIcon /> Its facts
      </Link>
    </>
  );
  return (
    <Page
      title={query.data?.entity?.name ?? name}
      about="Any of its names finds it, in statements and in searches."
      tools={tools}
    >
      <Loaded query={query}>
        {({ entity }) =>
          entity ? (
            <div className="halves">
              <Names entity={entity} />
              {entity.visibility === "SHARED" && <Merges entity={entity} />}
            </div>
          ) : (
            <Unknown />
          )
        }
      </Loaded>
    </Page>
  );
}
