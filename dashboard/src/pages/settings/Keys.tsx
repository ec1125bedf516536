import { graphql } from "../../api/graphql";
import { useRead } from "../../api/hooks";
import { Badge } from "../../ui/badges";
import { Meta, Panel } from "../../ui/layout";
import { Loaded } from "../../ui/states";
import { capital, plain } from "../../words";
import { useWorkspace } from "../../workspace";

const Every = graphql(`
  query Keys {
    system { keys { id user role workspaces highestKind note createdAt revokedAt } }
  }
`);

export function Keys() {
  const { name, workspaces } = useWorkspace();
  return (
    <Panel
      title="Keys"
      about="No key can make or revoke another, so that is done where the service runs."
    >
      {workspaces ? (
        <p className="padded soft">Only an admin of all workspaces can list them.</p>
      ) : (
        <List />
      )}
      <div className="padded">
        <pre>{`erstwhile keys create --user NAME --role review --workspace ${name}\nerstwhile keys revoke ID`}</pre>
      </div>
    </Panel>
  );
}

function List() {
  const { calendar } = useWorkspace();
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
            <li key={key.id} className="fact">
              <p className="statement" data-revised={Boolean(key.revokedAt)}>
                <span className="sentence">{key.user}</span>
                <Badge>{capital(plain(key.role))}</Badge>
                {key.revokedAt && (
                  <Badge tone="revised">Revoked {calendar.date(key.revokedAt)}</Badge>
                )}
              </p>
              <Meta
                parts={[
                  <code key="id">{key.id}</code>,
                  key.workspaces?.join(", ") ?? "All workspaces",
                  `Speaks as ${plain(key.highestKind)} at most`,
                  `Made ${calendar.date(key.createdAt)}`,
                  key.note,
                ]}
              />
            </li>
          ))}
        </ul>
      )}
    </Loaded>
  );
}
