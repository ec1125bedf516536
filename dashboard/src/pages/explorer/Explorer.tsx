import { HistoryIcon, PencilIcon, ShareAndroidIcon } from "@primer/octicons-react";
import type { NamedFragment } from "../../../generated/graphql";
import { graphql } from "../../api/graphql";
import { usePages, useRead } from "../../api/hooks";
import { go, usePlace } from "../../place";
import { EntityPicker, KindIcon, useEntity } from "../../ui/entities";
import { Fact } from "../../ui/facts";
import { Link } from "../../ui/Link";
import { Page, Panel } from "../../ui/layout";
import { Empty, Loaded, More, NothingYet } from "../../ui/states";
import { capital, plain } from "../../words";
import { useMay } from "../../workspace";
import { Compare } from "./Compare";
import { Neighbourhood } from "./Neighbourhood";

const Directory = graphql(`
  query Directory($after: String, $asOf: Moment, $validAt: Moment) {
    entities(first: 60, after: $after, asOf: $asOf, validAt: $validAt) {
      nodes { ...Named }
      pageInfo { hasNextPage endCursor }
    }
  }
`);

const Profile = graphql(`
  query Profile($id: ID!, $asOf: Moment, $validAt: Moment) {
    entity(id: $id, asOf: $asOf, validAt: $validAt) { ...Named aliases identifiers }
  }
`);

const Facts = graphql(`
  query Facts($id: ID!, $after: String, $asOf: Moment, $validAt: Moment) {
    entity(id: $id, asOf: $asOf, validAt: $validAt) {
      memories(includeEnded: true, first: 30, after: $after) {
        nodes { ...Fact }
        pageInfo { hasNextPage endCursor }
      }
    }
  }
`);

const picker = (
  <EntityPicker placeholder="Find a name" onPick={(entity) => go({ page: "explorer", entity })} />
);

export function Explorer() {
  const { entity } = usePlace();
  const { query, found } = useEntity(entity);
  if (found) return <EntityPage key={found.id} today={found} />;
  return (
    <Page
      title="Explorer"
      about="People, companies and things, and how they were connected."
      tools={picker}
    >
      {entity ? (
        <Loaded query={query}>
          {() => (
            <Empty icon={ShareAndroidIcon} title="No such name here">
              It may have been erased, or be in another workspace. Find a name above.
            </Empty>
          )}
        </Loaded>
      ) : (
        <Everyone />
      )}
    </Page>
  );
}

function Everyone() {
  const { query, items } = usePages(Directory, {}, (data) => data.entities);
  return (
    <Loaded query={query}>
      {() => (
        <>
          {items.length === 0 && <NothingYet icon={ShareAndroidIcon} />}
          <ul className="directory">
            {items.map(({ id, name, kind }) => (
              <li key={id}>
                <Link className="card" to={{ page: "explorer", entity: id ?? "" }}>
                  <span className="avatar">
                    <KindIcon kind={kind} size={16} />
                  </span>
                  <span>
                    <strong>{name}</strong> <small>{capital(plain(kind))}</small>
                  </span>
                </Link>
              </li>
            ))}
          </ul>
          <More query={query} />
        </>
      )}
    </Loaded>
  );
}

function EntityPage({ today }: { today: NamedFragment }) {
  const id = today.id ?? "";
  const then = useRead(Profile, { id }, { steady: true }).data?.entity;
  const { name, kind } = then ?? today;
  const others = [...(then?.aliases ?? []), ...(then?.identifiers ?? [])];
  const about = capital(plain(kind)) + (others.length ? ` · also ${others.join(", ")}` : "");
  const tools = (
    <>
      {picker}
      <Link className="button" to={{ page: "timeline", entity: id, days: "all" }}>
        <HistoryIcon /> Its timeline
      </Link>
      {useMay("REVIEW") && (
        <Link className="button" to={{ page: "entities", entity: id }}>
          <PencilIcon /> Rename or merge
        </Link>
      )}
    </>
  );
  return (
    <Page title={name} about={about} tools={tools}>
      <Neighbourhood id={id} />
      <div className="halves">
        <Known id={id} />
        <Compare id={id} />
      </div>
    </Page>
  );
}

function Known({ id }: { id: string }) {
  const { query, items } = usePages(Facts, { id }, (data) => data.entity?.memories);
  return (
    <Panel title="Facts" about="The last to change first.">
      <Loaded query={query}>
        {() => (
          <ul className="rows">
            {items.length === 0 && <li className="soft">Nothing was known of it on this day.</li>}
            {items.map((fact) => (
              <li key={fact.id}>
                <Fact fact={fact} />
              </li>
            ))}
          </ul>
        )}
      </Loaded>
      <More query={query} />
    </Panel>
  );
}
