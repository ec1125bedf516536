import {
  CheckCircleIcon,
  ClockIcon,
  DashIcon,
  SyncIcon,
  XCircleIcon,
} from "@primer/octicons-react";
import type { ConnectorsQuery, SyncedFragment } from "../../../generated/graphql";
import { graphql } from "../../api/graphql";
import { useWatch } from "../../api/hooks";
import { Badge } from "../../ui/badges";
import { Details, Meta, Panel } from "../../ui/layout";
import { Loaded } from "../../ui/states";
import { capital, count } from "../../words";
import { useWorkspace } from "../../workspace";

graphql(`
  fragment Synced on SyncCounts { new edited withdrawn }
`);

const Every = graphql(`
  query Connectors {
    connectors {
      name type place visibility reviewFirst state lastSync nextSync
      last { ...Synced }
      total { ...Synced }
      error { message }
      problems { message }
      notices { message count }
    }
  }
`);

const STATES = {
  WAITING: <Badge icon={ClockIcon}>Not synced yet</Badge>,
  SYNCING: <Badge icon={SyncIcon}>Syncing</Badge>,
  OK: (
    <Badge tone="good" icon={CheckCircleIcon}>
      In step
    </Badge>
  ),
  FAILING: (
    <Badge tone="bad" icon={XCircleIcon}>
      Failing
    </Badge>
  ),
  PAUSED: <Badge icon={DashIcon}>Paused</Badge>,
};

function inWords(counts?: SyncedFragment | null): string {
  const parts = (["new", "edited", "withdrawn"] as const).flatMap((name) =>
    counts?.[name] ? [`${counts[name].toLocaleString("en")} ${name}`] : [],
  );
  return parts.join(", ") || "nothing new";
}

export function Connectors() {
  const { name } = useWorkspace();
  return (
    <Panel title="Connectors" about="Folders and systems that this workspace keeps in step with.">
      <Loaded query={useWatch(Every, {})}>
        {({ connectors }) => (
          <ul className="rows">
            {connectors.length === 0 && (
              <li className="soft">
                None. Whoever runs the service adds one, as with{" "}
                <code>erstwhile connect folder PATH -w {name}</code>.
              </li>
            )}
            {connectors.map((connector) => (
              <Row key={connector.name} connector={connector} />
            ))}
          </ul>
        )}
      </Loaded>
    </Panel>
  );
}

function Row({ connector }: { connector: ConnectorsQuery["connectors"][number] }) {
  const { calendar } = useWorkspace();
  const { name, type, place, state, error, lastSync, last, total } = connector;
  const syncing = state === "SYNCING";
  return (
    <li className="stack tight">
      <div className="fact">
        <p className="statement">
          <span className="sentence">{name}</span> {STATES[state ?? "WAITING"]}
        </p>
        <Meta
          parts={[
            capital(type ?? ""),
            place,
            connector.visibility === "PERSONAL" && "Personal",
            connector.reviewFirst && "All of it waits for review",
          ]}
        />
      </div>
      {error && <p className="trouble">{error.message}</p>}
      <Details
        of={{
          "Last in step": calendar.dateAndTime(lastSync),
          [syncing ? "So far" : "Last sync"]: (syncing || lastSync) && capital(inWords(last)),
          "In all": lastSync && capital(inWords(total)),
          "Next sync": calendar.dateAndTime(connector.nextSync),
        }}
      />
      <Folded
        one="item cannot be read"
        many="items cannot be read"
        lines={connector.problems?.map(({ message }) => `${message}`)}
      />
      <Folded
        one="notice"
        lines={connector.notices?.map(({ message, count: times }) => `${message} (${times})`)}
      />
    </li>
  );
}

function Folded({ one, many, lines = [] }: { one: string; many?: string; lines?: string[] }) {
  if (lines.length === 0) return null;
  return (
    <details className="small">
      <summary>{count(lines.length, one, many)}</summary>
      <ul className="stack tight soft">
        {lines.map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
    </details>
  );
}
