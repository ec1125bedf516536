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

type Props = { names: string[]; workspace?: string; demo: boolean };

function Editor({ names, workspace, demo }: Props) {
  return (
    <GraphiQL
      fetcher={fetcherFor(workspace, demo)}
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

function Unknown({ asked, names }: { asked: string; names: string[] }) {
  return (
    <main className="unknown">
      <p role="alert">There is no workspace “{asked}”.</p>
      {names.map((name) => (
        <p key={name}>
          <a href={address("graphql", { workspace: name }).href}>Open {name}</a>
        </p>
      ))}
    </main>
  );
}

const root = createRoot(container);
try {
  const { workspaces } = (await send(Workspaces, {})).system;
  const asked = new URLSearchParams(location.search).get("workspace");
  const likeliest = workspaces.find(({ demo }) => demo) ?? workspaces[0];
  const open = asked ? workspaces.find(({ name }) => name === asked) : likeliest;
  const names = workspaces.map(({ name }) => name);
  if (asked && !open) root.render(<Unknown asked={asked} names={names} />);
  else root.render(<Editor names={names} workspace={open?.name} demo={Boolean(open?.demo)} />);
} catch (error) {
  // The dashboard asks for the key, and comes back here with it.
  if (hasCode(error, "UNAUTHENTICATED")) location.replace(address(`./${location.search}#graphql`));
  else root.render(<p role="alert">{(error as Error).message}</p>);
}
