import { useMay } from "../workspace";
import { Link } from "./Link";

/** What an empty workspace shows in place of a page's content. */
export function FirstSteps() {
  const add = (
    <Link className="button primary" to={{ page: "inbox" }}>
      Add something
    </Link>
  );
  const steps = {
    "Add what your team has written": (
      <>
        <p className="soft">
          Paste a note or drop files: a wiki page, a mail, a Slack export. You see what was read
          before anything is stored.
        </p>
        {useMay("WRITE") ? (
          add
        ) : (
          <small>That needs a key that may write, and a page that is not pinned.</small>
        )}
      </>
    ),
    "Check a statement": (
      <p className="soft">
        The <Link to={{ page: "guard" }}>Guard</Link> says whether it is current or stale, and
        quotes the words that prove it.
      </p>
    ),
    "Change it, and check again": (
      <p className="soft">
        Add a later note, or open the fact and correct it. The old statement turns stale, and names
        its replacement.
      </p>
    ),
  };
  return (
    <section className="card padded stack">
      <h2>Nothing is remembered yet</h2>
      <ol className="sides">
        {Object.entries(steps).map(([title, body], place) => (
          <li key={title} className="side">
            <p className="eyebrow">Step {place + 1}</p>
            <h3>{title}</h3>
            {body}
          </li>
        ))}
      </ol>
    </section>
  );
}
