import { PlusIcon } from "@primer/octicons-react";
import { useState } from "react";
import type { ListedKeyFragment } from "../../../generated/graphql";
import { graphql } from "../../api/graphql";
import { useRead, useWrite } from "../../api/hooks";
import { Badge } from "../../ui/badges";
import { Dialog } from "../../ui/Dialog";
import { Meta, Panel } from "../../ui/layout";
import { Loaded, Refused } from "../../ui/states";
import { capital, plain } from "../../words";
import { useWorkspace } from "../../workspace";
import { NewKey } from "./NewKey";

graphql(`
  fragment ListedKey on Key { id user role workspaces highestKind note createdAt revokedAt }
`);

const Every = graphql(`
  query Keys { system { keys { ...ListedKey } } }
`);

const RevokeKey = graphql(`
  mutation RevokeKey($id: ID!) { revokeKey(id: $id) { id } }
`);

export function Keys() {
  const { workspaces } = useWorkspace();
  const [making, setMaking] = useState(false);
  const tools = !workspaces && (
    <button type="button" onClick={() => setMaking(true)}>
      <PlusIcon /> Make a key
    </button>
  );
  return (
    <Panel title="Keys" about="One for each person and agent, for the whole service." tools={tools}>
      {workspaces ? (
        <p className="padded soft">Only an admin of all workspaces can see, make or revoke them.</p>
      ) : (
        <List />
      )}
      {making && <NewKey onClose={() => setMaking(false)} />}
    </Panel>
  );
}

function List() {
  return (
    <Loaded query={useRead(Every, {})}>
      {({ system: { keys } }) => (
        <ul className="rows">
          {!keys?.length && (
            <li className="soft">
              There are none, so everyone on the service’s machine is an admin.
            </li>
          )}
          {keys?.map((key) => (
            <Row key={key.id} listed={key} />
          ))}
        </ul>
      )}
    </Loaded>
  );
}

function Row({ listed }: { listed: ListedKeyFragment }) {
  const { calendar, keyId } = useWorkspace();
  const [asking, setAsking] = useState(false);
  const { id, user, revokedAt } = listed;
  return (
    <li className="row spread">
      <div className="fact">
        <p className="statement" data-revised={Boolean(revokedAt)}>
          <span className="sentence">{user}</span>
          <Badge>{capital(plain(listed.role))}</Badge>
          {id === keyId && <Badge>In use here</Badge>}
          {revokedAt && <Badge tone="revised">Revoked {calendar.date(revokedAt)}</Badge>}
        </p>
        <Meta
          parts={[
            <code key="id">{id}</code>,
            listed.workspaces?.join(", ") ?? "All workspaces",
            `Speaks as ${plain(listed.highestKind)} at most`,
            `Made ${calendar.date(listed.createdAt)}`,
            listed.note,
          ]}
        />
      </div>
      {!revokedAt && (
        <button type="button" onClick={() => setAsking(true)}>
          Revoke<span className="unseen"> the key of {user}</span>
        </button>
      )}
      {asking && !revokedAt && <Revoke listed={listed} onClose={() => setAsking(false)} />}
    </li>
  );
}

function Revoke({ listed, onClose }: { listed: ListedKeyFragment; onClose: () => void }) {
  const own = useWorkspace().keyId === listed.id;
  const revoke = useWrite(RevokeKey);
  return (
    <Dialog title={`Revoke the key of ${listed.user}`} onClose={onClose}>
      <p>
        Whatever uses <code>{listed.id}</code> is refused from now on, and this cannot be undone.
        What it recorded stays. {own && "You are signed in with it, and will be asked for another."}
      </p>
      <Refused error={revoke.error} />
      <button
        type="button"
        className="danger"
        disabled={revoke.isPending}
        onClick={() => revoke.mutate({ id: listed.id })}
      >
        Revoke for good
      </button>
    </Dialog>
  );
}
