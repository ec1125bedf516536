import { DiffIcon } from "@primer/octicons-react";
import { useMemo } from "react";
import { graphql } from "../../api/graphql";
import { useRead } from "../../api/hooks";
import { go, usePlace } from "../../place";
import { Select } from "../../ui/forms";
import { Link } from "../../ui/Link";
import { Panel } from "../../ui/layout";
import { Loaded } from "../../ui/states";
import { useCalendar } from "../../workspace";
import { compare } from "./comparing";

const All = graphql(`
  query Editions($id: ID!, $asOf: Moment) {
    source(id: $id, asOf: $asOf) { editions(first: 100) { id statedAt } }
  }
`);

const Both = graphql(`
  query TwoEditions($older: ID!, $newer: ID!) {
    older: source(id: $older) { text }
    newer: source(id: $newer) { text }
  }
`);

const PANEL = "editions";

/** The comparison stands below the whole text, where nobody would come upon it. */
export function ToEditions({ id }: { id: string }) {
  const editions = useRead(All, { id }).data?.source?.editions ?? [];
  if (!editions.some((edition) => edition.id !== id)) return null;
  function jump() {
    const panel = document.getElementById(PANEL);
    panel?.scrollIntoView();
    panel?.querySelector("select")?.focus();
  }
  return (
    <button type="button" onClick={jump}>
      <DiffIcon /> Compare editions
    </button>
  );
}

export function Editions({ id }: { id: string }) {
  const calendar = useCalendar();
  const { against } = usePlace();
  const editions = useRead(All, { id }).data?.source?.editions ?? [];
  const ids = editions.map((edition) => edition.id ?? "");
  const here = ids.indexOf(id);
  const other =
    ids.find((each) => each === against && each !== id) ?? ids[here + 1] ?? ids[here - 1];
  if (!other || other === id) return null;
  const options = editions.map(({ id, statedAt }, place): [string, string] => [
    id ?? "",
    `${calendar.dateAndTime(statedAt)}${place === 0 ? " (latest)" : ""}`,
  ]);
  const tools = (
    <>
      <Select
        aria-label="Compare with"
        value={other}
        options={options.filter(([each]) => each !== id)}
        onChange={({ target }) => go({ against: target.value })}
      />
      <Link className="button" to={{ page: "evidence", source: other }}>
        Open that edition
      </Link>
    </>
  );
  const [older, newer] = here >= 0 && here < ids.indexOf(other) ? [other, id] : [id, other];
  return (
    <div id={PANEL}>
      <Panel
        title="Compare editions"
        about="Struck out: only in the older. Underlined: only in the newer."
        tools={tools}
      >
        <Compared older={older} newer={newer} />
      </Panel>
    </div>
  );
}

function Compared(ids: { older: string; newer: string }) {
  return (
    <Loaded query={useRead(Both, ids)}>
      {({ older, newer }) => <Changes older={older?.text ?? ""} newer={newer?.text ?? ""} />}
    </Loaded>
  );
}

function Changes({ older, newer }: { older: string; newer: string }) {
  const parts = useMemo(() => compare(older, newer), [older, newer]);
  return (
    <p className="padded prose" dir="auto">
      {parts.map(({ value, added, removed }, place) => {
        const Tag = added ? "ins" : removed ? "del" : "span";
        return <Tag key={place}>{value}</Tag>;
      })}
    </p>
  );
}
