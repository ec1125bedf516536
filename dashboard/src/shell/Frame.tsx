import { Component, type ReactNode, useEffect, useRef } from "react";
import { Notice } from "../ui/states";
import { useWorkspace } from "../workspace";
import { AsOf } from "./AsOf";
import { BadDay, useBadDay } from "./BadDay";
import { PAGES, usePageName } from "./pages";
import { Sidebar } from "./Sidebar";

export function Frame({ workspaces }: { workspaces: string[] }) {
  const page = usePageName();
  const { name } = useWorkspace();
  const { title, view: View } = PAGES[page];
  const problem = useBadDay();
  const main = useRef<HTMLElement>(null);
  const shown = useRef(page);

  useEffect(() => {
    document.title = `${title} · ${name} · Erstwhile`;
    // As after a real page load, the keyboard and a screen reader start at the new content.
    if (shown.current !== page) main.current?.focus({ preventScroll: true });
    shown.current = page;
  }, [page, title, name]);

  return (
    <div className="frame">
      <button type="button" className="skip" onClick={() => main.current?.focus()}>
        Skip to the page
      </button>
      <Sidebar workspaces={workspaces} />
      <div className="column">
        {!problem && <AsOf />}
        <main ref={main} tabIndex={-1}>
          <Boundary key={page}>{problem ? <BadDay problem={problem} /> : <View />}</Boundary>
        </main>
      </div>
    </div>
  );
}

class Boundary extends Component<{ children: ReactNode }> {
  state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  render() {
    if (!this.state.error) return this.props.children;
    return (
      <Notice tone="bad">
        This page could not be drawn ({this.state.error.message}). Reload it, or pick another page.
      </Notice>
    );
  }
}
