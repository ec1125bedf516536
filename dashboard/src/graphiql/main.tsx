import "graphiql/style.css";
import "./graphiql.css";
import { useEditorContext } from "@graphiql/react";
import { GraphiQL } from "graphiql";
import { useLayoutEffect } from "react";
import { createRoot } from "react-dom/client";
import { address, hasCode, send } from "../api/client";
import { graphql } from "../api/graphql";
import { EXAMPLES } from "./examples";
import { fetcherFor } from "./fetcher";

const Workspaces = graphql(`
  query Workspaces { system { workspaces { name demo } } }
`);

const container = document.getElementById("root") as HTMLElement;

/** The buttons are drawn before the editors exist, and a press in between would be lost. */
function InertUntilReady() {
  const { queryEditor, responseEditor } = useEditorContext({ nonNull: true });
  useLayoutEffect(() => {
    container.inert = !queryEditor || !responseEditor;
  }, [queryEditor, responseEditor]);
  return null;
}

type Props = { names: string[]; workspace?: string };

function Editor({ names, workspace }: Props) {
  return (
    <GraphiQL
      fetcher={fetcherFor(workspace)}
      defaultTabs={EXAMPLES.map((query) => ({ query }))}
      defaultEditorToolsVisibility={false}
    >
      <GraphiQL.Logo>
        <InertUntilReady />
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

const root = createRoot(container);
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
