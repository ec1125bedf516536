import { showDay } from "../../calendar";
import { Field, Select, type Values } from "../../ui/forms";
import { kindsUpTo, SOURCE_KINDS } from "../../ui/kinds";
import { useWorkspace } from "../../workspace";

const ORDERS: [string, string][] = [
  ["", "As in this workspace"],
  ["true", "3 April"],
  ["false", "March 4"],
];
const AUDIENCES: [string, string][] = [
  ["", "The workspace, unless private"],
  ["SHARED", "The workspace, even if private"],
  ["PERSONAL", "Only me"],
];

export const LABELS = {
  author: "Author",
  statedAt: "Said on",
  kind: "Kind of source",
  dayFirst: "3/4 means",
  visibility: "Visible to",
};

/** The options that are set, in words, so that none applies unseen. */
export function inWords({ author, statedAt, kind, dayFirst, visibility }: Values): string {
  const parts = [
    author?.trim() && `by ${author}`,
    statedAt && `said on ${showDay(statedAt)}`,
    kind && `from ${new Map<string, string>(SOURCE_KINDS).get(kind)?.toLowerCase()}`,
    dayFirst && `3/4 as ${new Map(ORDERS).get(dayFirst)}`,
    visibility && (visibility === "SHARED" ? "shared even if private" : "only for you"),
  ];
  return parts.filter(Boolean).join(", ");
}

export function Options({ chosen, onChange }: { chosen: Values; onChange: (to: Values) => void }) {
  const { calendar, highestKind } = useWorkspace();
  const bound = (name: string) => ({
    name,
    value: chosen[name] ?? "",
    onChange: ({ target }: { target: { value: string } }) =>
      onChange({ ...chosen, [name]: target.value }),
  });
  // A format may suggest a person, which a lower key may not speak as.
  const free: [string, string][] = highestKind === "PERSON" ? [["", "As the format suggests"]] : [];
  return (
    <details className="small">
      <summary className="soft">
        Who said it, and when{inWords(chosen) && <strong>: {inWords(chosen)}</strong>}
      </summary>
      <div className="fields">
        <Field label="Author">
          <input {...bound("author")} placeholder="As the text says" />
        </Field>
        <Field label="Said on">
          <input {...bound("statedAt")} type="date" max={calendar.today()} />
        </Field>
        <Field label="Kind of source">
          <Select {...bound("kind")} options={[...free, ...kindsUpTo(highestKind)]} />
        </Field>
        <Field label="3/4 means">
          <Select {...bound("dayFirst")} options={ORDERS} />
        </Field>
        <Field label="Visible to">
          <Select {...bound("visibility")} options={AUDIENCES} />
        </Field>
      </div>
    </details>
  );
}
