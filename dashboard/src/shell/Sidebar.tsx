import { CodeIcon, PlusIcon, SignOutIcon, ThreeBarsIcon, XIcon } from "@primer/octicons-react";
import { useState } from "react";
import { address } from "../api/client";
import { graphql } from "../api/graphql";
import { useRead } from "../api/hooks";
import { forgetKey, storedKey } from "../api/key";
import { forgetDropped } from "../pages/inbox/dropped";
import { go, type PageName } from "../place";
import { Dialog } from "../ui/Dialog";
import { Link } from "../ui/Link";
import { useMay, useWorkspace } from "../workspace";
import { Wordmark } from "./Gate";
import { NewWorkspace } from "./NewWorkspace";
import { GROUPS, PAGES, usePageName } from "./pages";
import { ThemeSwitch } from "./Theme";

const Waiting = graphql(`
  query Waiting($asOf: Moment, $validAt: Moment) {
    inboxCount(asOf: $asOf, validAt: $validAt)
    contradictions(status: OPEN, first: 100, asOf: $asOf, validAt: $validAt) { nodes { id } }
  }
`);

export function Sidebar({ workspaces }: { workspaces: string[] }) {
  const [open, setOpen] = useState(false);
  const { name, user } = useWorkspace();
  return (
    <aside className="sidebar" data-open={open} aria-label="Sidebar">
      <div className="sidebar-top">
        <Wordmark />
        <WorkspacePicker names={workspaces} />
        <button
          type="button"
          className="icon menu"
          aria-label="Menu"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
        >
          {open ? <XIcon /> : <ThreeBarsIcon />}
        </button>
      </div>
      <Navigation onPick={() => setOpen(false)} />
      <div className="sidebar-foot">
        <a className="nav-item" href={address("graphql", { workspace: name }).href}>
          <CodeIcon /> GraphQL API
        </a>
        <ThemeSwitch />
        {storedKey() && (
          <button type="button" className="nav-item" onClick={signOut}>
            <SignOutIcon /> Sign out {user}
          </button>
        )}
      </div>
    </aside>
  );
}

async function signOut() {
  forgetKey();
  // With it goes whatever was typed or dropped, and not sent.
  sessionStorage.clear();
  await forgetDropped();
  location.reload();
}

function Navigation({ onPick }: { onPick: () => void }) {
  const here = usePageName();
  const { data } = useRead(Waiting, {}, { steady: true, refetchInterval: 30_000 });
  const waiting: Partial<Record<PageName, number | null>> = {
    inbox: data?.inboxCount,
    contradictions: data?.contradictions.nodes.length,
  };
  return (
    <nav aria-label="Pages">
      {Object.entries(GROUPS).map(([group, pages]) => (
        <div key={group}>
          <p className="eyebrow">{group}</p>
          {pages.map((page) => {
            const { title, icon: Icon } = PAGES[page];
            const number = waiting[page] ?? 0;
            return (
              <Link
                key={page}
                className="nav-item"
                to={{ page }}
                aria-current={page === here ? "page" : undefined}
                onClick={onPick}
              >
                <Icon /> {title}
                {number > 0 && (
                  <span className="tally">
                    {number > 99 ? "99+" : number}
                    <span className="unseen"> waiting</span>
                  </span>
                )}
              </Link>
            );
          })}
        </div>
      ))}
    </nav>
  );
}

function WorkspacePicker({ names }: { names: string[] }) {
  const [creating, setCreating] = useState(false);
  const page = usePageName();
  return (
    <div className="workspace-picker">
      <select
        aria-label="Workspace"
        value={useWorkspace().name}
        onChange={(event) => go({ page, workspace: event.target.value })}
      >
        {names.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      {useMay("ADMIN") && (
        <button
          type="button"
          className="icon"
          aria-label="New workspace"
          title="New workspace"
          onClick={() => setCreating(true)}
        >
          <PlusIcon />
        </button>
      )}
      {creating && (
        <Dialog title="New workspace" onClose={() => setCreating(false)}>
          <NewWorkspace />
        </Dialog>
      )}
    </div>
  );
}
