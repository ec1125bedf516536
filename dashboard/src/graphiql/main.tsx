import "graphiql/style.css";
import "./graphiql.css";
import { createGraphiQLFetcher } from "@graphiql/toolkit";
import { GraphiQL } from "graphiql";
import { createRoot } from "react-dom/client";
import { address, hasCode, send, socket } from "../api/client";
import { graphql } from "../api/graphql";
import { authorization } from "../api/key";
import { EXAMPLES } from "./examples";

const Workspaces = graphql(`
  query Workspaces { system { workspaces { name demo } } }
`);

type Props = { names: string[]; workspace?: string };

function Editor({ names, workspace }: Props) {
  const fetcher = createGraphiQLFetcher({
    url: address("graphql", { workspace }).href,
    headers: authorization(),
    wsClient: socket(workspace),
    enableIncrementalDelivery: false,
  });
  return (
    <GraphiQL
      fetcher={fetcher}
      defaultTabs={EXAMPLES.map((query) => ({ query }))}
      defaultEditorToolsVisibility={false}
    >
      <GraphiQL.Logo>
        <select
          aria-label="Workspace"
          value={workspace}
          onChange={({ target }) =>
            location.assign(address("graphql", { workspace: target.value }))
          }
        >
          {names.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        <a href={address("./", { workspace }).href}>Dashboard</a>
      </GraphiQL.Logo>
    </GraphiQL>
  );
}

const root = createRoot(document.getElementById("root") as HTMLElement);
try {
  const { workspaces } = (await send(Workspaces, {})).system;
  const asked = new URLSearchParams(location.search).get("workspace");
  const likeliest = workspaces.find(({ demo }) => demo) ?? workspaces[0];
  root.render(
    <Editor names={workspaces.map(({ name }) => name)} workspace={asked ?? likeliest?.name} />,
  );
} catch (error) {
  // The dashboard asks for the key, and comes back here with it.
  if (hasCode(error, "UNAUTHENTICATED")) location.replace(address(`./${location.search}#graphql`));
  else root.render(<p role="alert">{(error as Error).message}</p>);
}
