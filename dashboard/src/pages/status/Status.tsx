import { CheckCircleIcon, DashIcon, SyncIcon, XCircleIcon } from "@primer/octicons-react";
import { graphql } from "../../api/graphql";
import { usePages, useRead, useWrite } from "../../api/hooks";
import { Backlog } from "../../ui/Backlog";
import { Badge } from "../../ui/badges";
import { Quote } from "../../ui/facts";
import { Details, Page, Panel } from "../../ui/layout";
import { effects, tally } from "../../ui/receipts";
import { Loaded, More, Notice, Refused } from "../../ui/states";
import { capital, plain, shorten } from "../../words";
import { useMay, useWorkspace } from "../../workspace";

const Health = graphql(`
  query Health {
    system { version status { ok checks { name state detail milliseconds } } }
  }
`);

const Pending = graphql(`
  query Pending($after: String, $asOf: Moment, $validAt: Moment) {
    pendingSources(first: 20, after: $after, asOf: $asOf, validAt: $validAt) {
      nodes { error source { ...Said text } }
      pageInfo { hasNextPage endCursor }
    }
  }
`);

const Retry = graphql(`
  mutation Retry { retryPending { ...Outcome } }
`);

const STATES = {
  OK: (
    <Badge tone="good" icon={CheckCircleIcon}>
      Answers
    </Badge>
  ),
  FAILING: (
    <Badge tone="bad" icon={XCircleIcon}>
      Failing
    </Badge>
  ),
  OFF: <Badge icon={DashIcon}>Off</Badge>,
};
const NAMES: Record<string, string> = {
  neo4j: "Neo4j",
  language: "Reading model",
  embedding: "Search model",
  judge: "Judging model",
  llm: "Language model",
};

export function Status() {
  const health = useRead(Health, {}, { refetchInterval: 30_000 });
  const { name, timezone, firstWrite, lastWrite, calendar, user, role } = useWorkspace();
  const again = (
    <button type="button" disabled={health.isFetching} onClick={() => health.refetch()}>
      <SyncIcon /> Check again
    </button>
  );
  return (
    <Page
      title="Status"
      about="Each part is asked a real question, now, whatever day is pinned."
      tools={again}
    >
      <Loaded query={health}>
        {({ system: { status } }) =>
          !health.error && (
            <Panel
              title={status.ok ? "Everything that is needed answers" : "Something does not answer"}
            >
              <ul className="rows">
                {status.checks.map((check) => (
                  <li key={check.name} className="check-row">
                    <strong>{NAMES[check.name] ?? capital(plain(check.name))}</strong>
                    <span>{STATES[check.state]}</span>
                    <span className="soft">{check.detail}</span>
                    <small>{check.state === "OK" && `${Math.ceil(check.milliseconds)} ms`}</small>
                  </li>
                ))}
              </ul>
            </Panel>
          )
        }
      </Loaded>
      <Backlog />
      <div className="halves">
        <PendingSources />
        <Panel title="This workspace">
          <div className="padded">
            <Details
              of={{
                Name: name,
                "Time zone": timezone,
                "First write": calendar.dateAndTime(firstWrite),
                "Last write": calendar.dateAndTime(lastWrite),
                "You are": `${user} (${plain(role)})`,
                Version: health.data?.system.version,
              }}
            />
          </div>
        </Panel>
      </div>
    </Page>
  );
}

function PendingSources() {
  const { query, items } = usePages(Pending, {}, (data) => data.pendingSources);
  const retry = useWrite(Retry);
  const tools = useMay("WRITE") && items.length > 0 && (
    <button type="button" disabled={retry.isPending} onClick={() => retry.mutate({})}>
      <SyncIcon /> Retry now
    </button>
  );
  return (
    <Panel
      title="Pending sources"
      about="Kept safely, but not read yet. They are tried again by themselves."
      tools={tools}
    >
      <Refused error={retry.error} />
      {retry.data && <Notice>Tried again. {effects(tally(retry.data.retryPending))}</Notice>}
      <Loaded query={query}>
        {() => (
          <ul className="rows">
            {items.length === 0 && <li className="soft">None. Every source has been read.</li>}
            {items.map(({ source, error }) => (
              <li key={source?.id} className="stack tight">
                <Quote source={source}>{shorten(source?.text ?? "", 240)}</Quote>
                <p className="small">{error}</p>
              </li>
            ))}
          </ul>
        )}
      </Loaded>
      <More query={query} />
    </Panel>
  );
}
