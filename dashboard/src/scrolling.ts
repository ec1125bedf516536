// On Back the browser restores the scroll position at once, when the page may not be drawn yet.
const INTERRUPTIONS = ["popstate", "wheel", "pointerdown", "keydown"];

export function noteScroll(): void {
  history.replaceState({ ...history.state, top: scrollY }, "");
}

/** Follows the page as it grows, until the place is reached or the reader does something. */
function returnTo(top: number): void {
  const done = new AbortController();
  const growth = new ResizeObserver(() => {
    scrollTo(0, top);
    if (Math.abs(scrollY - top) < 1) done.abort();
  });
  done.signal.addEventListener("abort", () => growth.disconnect());
  for (const name of INTERRUPTIONS)
    addEventListener(name, () => done.abort(), { signal: done.signal });
  growth.observe(document.body);
}

addEventListener("popstate", () => {
  const { top, ...rest } = history.state ?? {};
  if (!top) return;
  history.replaceState(rest, "");
  returnTo(top);
});
