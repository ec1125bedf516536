import { CheckCircleIcon, SyncIcon, XCircleIcon } from "@primer/octicons-react";
import { useState } from "react";
import type { AlertEvent, AlertsQuery } from "../../../generated/graphql";
import { graphql } from "../../api/graphql";
import { useWatch, useWrite } from "../../api/hooks";
import { Badge } from "../../ui/badges";
import { Dialog } from "../../ui/Dialog";
import { once } from "../../ui/forms";
import { Meta, Panel } from "../../ui/layout";
import { Loaded, Refused } from "../../ui/states";
import { count } from "../../words";
import { useCalendar, useMay, useWorkspace } from "../../workspace";

const Destinations = graphql(`
  query Alerts($workspace: String) {
    system {
      alerts(workspace: $workspace) {
        name format events watch user state
        delivered lastDeliveredAt waiting failures error failingSince retryAt
      }
    }
  }
`);

const Retry = graphql(`
  mutation RetryAlerts($name: String!, $skip: Boolean!) {
    retryAlerts(destination: $name, skip: $skip) { name }
  }
`);

type Destination = AlertsQuery["system"]["alerts"][number];

const STATES = {
  OK: (
    <Badge tone="good" icon={CheckCircleIcon}>
      All delivered
    </Badge>
  ),
  SENDING: <Badge icon={SyncIcon}>Sending</Badge>,
  FAILING: (
    <Badge tone="bad" icon={XCircleIcon}>
      Failing
    </Badge>
  ),
};

function toldOf({ events, watch }: Destination): string {
  const words: Record<AlertEvent, string> = {
    CLEARANCE_OVERTAKEN: "changes to what an agent relied on",
    CONTRADICTION_OPENED: "contradictions",
    REVIEW_WAITING: "what waits for review",
    ENTITY_CHANGED: watch.length > 0 ? `changes to ${watch.join(", ")}` : "",
  };
  return (
    events
      .map((event) => words[event])
      .filter(Boolean)
      .join("; ") || "nothing"
  );
}

export function Alerts() {
  const query = useWatch(Destinations, { workspace: useWorkspace().name });
  return (
    <Panel title="Alerts" about="Who is told when something needs another look.">
      <Loaded query={query}>
        {({ system: { alerts } }) => (
          <ul className="rows">
            {alerts.length === 0 && (
              <li className="soft">
                Nobody. Whoever runs the service names webhooks and Slack channels in{" "}
                <code>ERSTWHILE_ALERTS_FILE</code>.
              </li>
            )}
            {alerts.map((destination) => (
              <Row key={destination.name} destination={destination} />
            ))}
          </ul>
        )}
      </Loaded>
    </Panel>
  );
}

function Row({ destination }: { destination: Destination }) {
  const calendar = useCalendar();
  const may = useMay("ADMIN");
  const { name, format, user, state, delivered, lastDeliveredAt, waiting, error } = destination;
  const { failures, failingSince, retryAt } = destination;
  return (
    <li className="stack tight">
      <div className="fact">
        <p className="statement">
          <span className="sentence">{name}</span> {STATES[state]}
        </p>
        <Meta
          parts={[
            format === "SLACK" ? "Slack" : "Webhook",
            user && `Only for ${user}`,
            `${delivered.toLocaleString("en")} delivered`,
            lastDeliveredAt && `Last on ${calendar.dateAndTime(lastDeliveredAt)}`,
            waiting > 0 && `${waiting} waiting`,
          ]}
        />
        <small>Told of {toldOf(destination)}.</small>
      </div>
      {state === "FAILING" && (
        <div className="fact">
          <p className="trouble">{error}</p>
          <Meta
            parts={[
              `${count(failures, "failed attempt")} since ${calendar.dateAndTime(failingSince)}`,
              retryAt && `Next on ${calendar.dateAndTime(retryAt)}`,
            ]}
          />
        </div>
      )}
      {state === "FAILING" && may && <Mend name={name} />}
    </li>
  );
}

function Mend({ name }: { name: string }) {
  const retry = useWrite(Retry);
  const [asking, setAsking] = useState(false);
  const send = (skip: boolean) =>
    once(() => retry.mutate({ name, skip }, { onSettled: () => setAsking(false) }));
  return (
    <>
      <div className="row">
        <button type="button" disabled={retry.isPending} onClick={send(false)}>
          <SyncIcon /> Try now
        </button>
        <button type="button" disabled={retry.isPending} onClick={() => setAsking(true)}>
          Skip this alert
        </button>
      </div>
      <Refused error={retry.error} />
      {asking && (
        <Dialog title="Skip this alert" onClose={() => setAsking(false)}>
          <p>The first alert that waits for {name} is never sent. Those behind it go on.</p>
          <button type="button" className="danger" disabled={retry.isPending} onClick={send(true)}>
            Drop it for good
          </button>
        </Dialog>
      )}
    </>
  );
}
