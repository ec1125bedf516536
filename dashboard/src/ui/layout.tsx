import type { ReactNode } from "react";

type Props = { title: ReactNode; about?: ReactNode; tools?: ReactNode; children: ReactNode };

export function Page({ title, about, tools, children }: Props) {
  return (
    <div className="page">
      <div className="page-head">
        <div>
          <h1>{title}</h1>
          {about && <p className="soft">{about}</p>}
        </div>
        {tools && <div className="row">{tools}</div>}
      </div>
      {children}
    </div>
  );
}

export function Panel({ title, about, tools, children }: Props) {
  return (
    <section className="card panel">
      <div className="panel-head">
        <div>
          <h2>{title}</h2>
          {about && <p className="soft small">{about}</p>}
        </div>
        {tools && <div className="row">{tools}</div>}
      </div>
      {children}
    </section>
  );
}

/** Terms and their values. A term with no value is left out. */
export function Details({ of }: { of: Record<string, ReactNode> }) {
  return (
    <dl className="details">
      {Object.entries(of)
        .filter(([, value]) => value)
        .map(([term, value]) => (
          <div key={term}>
            <dt>{term}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

/** Small facts on one line. */
export function Meta({ parts }: { parts: ReactNode[] }) {
  return (
    <p className="meta">{parts.map((part, place) => part && <span key={place}>{part} </span>)}</p>
  );
}
