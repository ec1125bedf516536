import { useEffect, useRef } from "react";
import { graphql } from "../../api/graphql";
import { useRead } from "../../api/hooks";
import { addDays, daysBetween, showDay } from "../../calendar";
import { go, usePlace } from "../../place";
import { Choice, Select, useDraft } from "../../ui/forms";
import { Panel } from "../../ui/layout";
import { Loaded, Notice } from "../../ui/states";
import { capital, plain } from "../../words";
import { useWorkspace } from "../../workspace";
import { Graph } from "./Graph";

graphql(`
  fragment Around on Neighbourhood {
    truncated
    entities { hops cut entity { ...Named } }
    relationships {
      id predicate ended disputed validFrom validTo recordedAt
      subject { id name }
      object { id name }
    }
  }
`);

const Explore = graphql(`
  query Explore(
    $id: String!, $hops: Int!, $ended: Boolean!, $via: [String!], $asOf: Moment, $validAt: Moment
  ) {
    explore(
      entity: $id, hops: $hops, includeEnded: $ended, predicates: $via, limit: 60, perEntity: 40,
      asOf: $asOf, validAt: $validAt
    ) { ...Around }
  }
`);

const Vocabulary = graphql(`
  query Vocabulary { policy { predicates { name literal } } }
`);

const HOPS: [string, string][] = [
  ["1", "1 step"],
  ["2", "2 steps"],
  ["3", "3 steps"],
];

export function Neighbourhood({ id }: { id: string }) {
  const place = usePlace();
  const hops = HOPS.find(([each]) => each === place.hops)?.[0] ?? "2";
  const ended = place.hide !== "ended";
  const reach = { id, hops: Number(hops), via: place.via ? [place.via] : null };
  const query = useRead(Explore, { ...reach, ended }, { steady: true });
  // Today's whole graph fixes where each name stands, so that nothing jumps as time moves.
  const always = { ...reach, ended: true, asOf: undefined, validAt: undefined };
  const today = useRead(Explore, always, { steady: true }).data?.explore;
  const dates = today?.relationships?.flatMap((edge) => [edge.validFrom, edge.validTo]) ?? [];

  const tools = (
    <>
      <label className="check">
        <input
          type="checkbox"
          checked={ended}
          onChange={() => go({ hide: ended ? "ended" : undefined })}
        />
        Show ended
      </label>
      <Via seen={today?.relationships?.map(({ predicate }) => predicate) ?? []} />
      <Choice label="Reach" value={hops} options={HOPS} onPick={(each) => go({ hops: each })} />
    </>
  );
  return (
    <Panel
      title="Connections"
      about="Pick a name to move to it, or a line for its evidence."
      tools={tools}
    >
      <Loaded query={query}>
        {({ explore }) => (
          <>
            <Graph centre={id} shown={explore} today={today} />
            {explore?.truncated && (
              <Notice>
                Only the newest {explore.relationships?.length} connections are drawn. Pick one
                relationship or fewer steps, or read them all under Facts.
              </Notice>
            )}
          </>
        )}
      </Loaded>
      <TimeSlider dates={dates.filter((date) => date != null)} />
    </Panel>
  );
}

/** The workspace's own relationships are offered too, since a cut may hide all of one. */
function Via({ seen }: { seen: (string | null | undefined)[] }) {
  const { via = "" } = usePlace();
  const known = useRead(Vocabulary, {}).data?.policy.predicates.filter(({ literal }) => !literal);
  const names = new Set(["", via, ...seen, ...(known ?? []).map(({ name }) => name)]);
  const options = [...names]
    .sort()
    .map((name): [string, string] => [name ?? "", capital(plain(name)) || "Any relationship"]);
  return (
    <Select
      aria-label="Relationship"
      value={via}
      options={options}
      onChange={({ target }) => go({ via: target.value })}
    />
  );
}

/** Another handle on the as-of control. Imported history is all believed from one day, so the
 * slider can move the other clock too. */
function TimeSlider({ dates }: { dates: string[] }) {
  const { asOf, validAt } = usePlace();
  const { calendar, firstWrite } = useWorkspace();
  const today = calendar.today();
  const clock = validAt ? "validAt" : "asOf";
  const [day, setDay] = useDraft(validAt ?? asOf ?? today);
  const timer = useRef(0);
  useEffect(() => () => clearTimeout(timer.current), []);

  const marks = [firstWrite ?? today, ...(validAt ? dates : [])].map((date) =>
    calendar.dayOf(date),
  );
  const days = [...marks.map((mark) => addDays(mark, -1)), ...marks, today].sort();
  const [first = today, last = today] = [days[0], validAt ? days.at(-1) : today];

  function slide(to: string) {
    setDay(to);
    // Browsers limit how often the address may change.
    clearTimeout(timer.current);
    const value = clock === "asOf" && to === today ? undefined : to;
    timer.current = window.setTimeout(() => go({ [clock]: value }, { replace: true }), 40);
  }

  return (
    <div className="slider">
      <Choice
        label="The slider moves"
        value={clock}
        options={[
          ["asOf", "Believed on"],
          ["validAt", "True on"],
        ]}
        onPick={(each) => go({ validAt: each === "validAt" ? day : undefined })}
      />
      <div>
        <input
          type="range"
          aria-label="Time"
          aria-valuetext={showDay(day)}
          max={daysBetween(first, last)}
          value={daysBetween(first, day)}
          onChange={({ target }) => slide(addDays(first, target.valueAsNumber))}
        />
        <div className="row spread small soft">
          <span>{showDay(first)}</span>
          <strong>{showDay(day)}</strong>
          <span>{last === today ? "Today" : showDay(last)}</span>
        </div>
      </div>
    </div>
  );
}
