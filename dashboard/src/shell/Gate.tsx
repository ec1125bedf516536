import type { ReactNode } from "react";

export function Wordmark() {
  return (
    <span className="wordmark">
      <img src="assets/icon.svg" alt="" width={24} height={24} />
      <span>Erstwhile</span>
    </span>
  );
}

/** What is shown until a workspace is open. */
export function Gate({ title, children }: { title?: string; children: ReactNode }) {
  return (
    <main className="gate">
      <Wordmark />
      <div className="card stack">
        {title && <h1>{title}</h1>}
        {children}
      </div>
    </main>
  );
}
