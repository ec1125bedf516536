import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect, useMemo } from "react";
import type { StartQuery } from "../../generated/graphql";
import { hasCode, send } from "../api/client";
import { graphql } from "../api/graphql";
import { Calendar } from "../calendar";
import { go, usePlace } from "../place";
import { Link } from "../ui/Link";
import { Failure, Loading } from "../ui/states";
import { WorkspaceContext } from "../workspace";
import { Frame } from "./Frame";
import { Gate } from "./Gate";
import { KeyPrompt } from "./KeyPrompt";
import { NewWorkspace } from "./NewWorkspace";

export const START = ["start"];
const LAST_WORKSPACE = "erstwhile.workspace";

const Start = graphql(`
  query Start {
    system {
      caller { user role highestKind workspaces keyId }
      workspaces { name timezone demo firstWrite lastWrite }
    }
  }
`);

type System = StartQuery["system"];
type Listed = System["workspaces"][number];

export function App() {
  const client = useQueryClient();
  const start = useQuery({ queryKey: START, queryFn: () => send(Start, {}) });
  if (hasCode(start.error, "UNAUTHENTICATED")) {
    // GraphiQL sends its visitors here for the key.
    const back = location.hash === "#graphql" && `graphql${location.search}`;
    return <KeyPrompt onKey={() => (back ? location.replace(back) : client.resetQueries())} />;
  }
  if (start.data) return <Choose system={start.data.system} />;
  return <Gate>{start.error ? <Failure query={start} /> : <Loading />}</Gate>;
}

function likeliest(workspaces: Listed[]): string | undefined {
  const last = localStorage.getItem(LAST_WORKSPACE);
  const byWrite = workspaces.toSorted((a, b) =>
    (b.lastWrite ?? "").localeCompare(a.lastWrite ?? ""),
  );
  return (workspaces.find(({ name }) => name === last) ?? byWrite[0])?.name;
}

function Choose({ system }: { system: System }) {
  const name = usePlace().workspace ?? likeliest(system.workspaces);
  const listed = system.workspaces.find((each) => each.name === name);
  if (listed) return <Open key={name} listed={listed} system={system} />;
  return (
    <Gate title={name ? `There is no workspace “${name}”` : "Welcome to Erstwhile"}>
      {system.workspaces.length > 0 && (
        <ul className="chips" aria-label="Workspaces that you can open">
          {system.workspaces.map((each) => (
            <li key={each.name}>
              <Link className="button" to={{ page: "timeline", workspace: each.name }}>
                Open {each.name}
              </Link>
            </li>
          ))}
        </ul>
      )}
      {system.caller.role === "ADMIN" ? (
        <>
          <p className="soft">
            A workspace is one team’s memory. Make one, or start the service with{" "}
            <code>erstwhile serve --demo</code> to look around a small company’s half-year.
          </p>
          <NewWorkspace />
        </>
      ) : (
        <p className="soft">Ask whoever runs Erstwhile for a key to the workspace that you need.</p>
      )}
    </Gate>
  );
}

function Open({ listed, system }: { listed: Listed; system: System }) {
  const open = useMemo(
    () => ({ ...listed, ...system.caller, calendar: new Calendar(listed.timezone) }),
    [listed, system.caller],
  );
  useEffect(() => {
    localStorage.setItem(LAST_WORKSPACE, listed.name);
    go({ workspace: listed.name }, { replace: true });
  }, [listed.name]);
  return (
    <WorkspaceContext value={open}>
      <Frame workspaces={system.workspaces.map(({ name }) => name)} />
    </WorkspaceContext>
  );
}
