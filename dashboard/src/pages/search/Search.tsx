import { CircleSlashIcon, QuoteIcon, SearchIcon } from "@primer/octicons-react";
import type { FoundFragment, MemoryType, RecallOrder, Signal } from "../../../generated/graphql";
import { graphql } from "../../api/graphql";
import { useClocks, useRead } from "../../api/hooks";
import { go, type Place, usePlace } from "../../place";
import { Badge } from "../../ui/badges";
import { EntityFilter } from "../../ui/entities";
import { About, Fact, Quote } from "../../ui/facts";
import { Form } from "../../ui/forms";
import { useTyped } from "../../ui/kept";
import { Page } from "../../ui/layout";
import { type Mark, Marked } from "../../ui/Marked";
import { Empty, Loaded, Loading, Notice } from "../../ui/states";
import { capital, plain } from "../../words";
import { useWorkspace } from "../../workspace";

graphql(`
  fragment Found on Hit {
    text tag weak outdated
    memory { ...Fact }
    source { ...Said }
    explanation { signal score }
  }
`);

const Recall = graphql(`
  query Recall(
    $query: String!, $first: Int!, $filter: RecallFilter, $order: RecallOrder!,
    $asOf: Moment, $validAt: Moment
  ) {
    recall(
      query: $query, first: $first, filter: $filter, orderBy: $order,
      asOf: $asOf, validAt: $validAt
    ) { ...Found }
  }
`);

const TYPES: MemoryType[] = ["FACT", "DECISION", "PREFERENCE", "EVENT"];
const ORDERS: [RecallOrder, string][] = [
  ["RELEVANCE", "Best match first"],
  ["CREATED", "Newest first"],
  ["CHANGED", "Last changed first"],
];
const SIGNALS: Record<Signal, string> = {
  WORDS: "the same words",
  MEANING: "a like meaning",
  ENTITY: "a name you gave",
  NEIGHBOUR: "a connected name",
  THREAD: "its thread",
  AUTHOR: "its author",
  DATE: "its date",
  ANSWER: "looking like an answer",
  STANDING: "holding now",
  RECENCY: "being recent",
  CONFIRMATION: "independent sources",
  USE: "frequent use",
  REPETITION: "not repeating another result",
};
const DEMO_QUESTIONS = [
  "When is the Tidewater renewal?",
  "Who leads Dispatch?",
  "tracking API latency",
];
// The last is as many as the API gives.
const LENGTHS = [15, 60, 200, 500];

export function Search() {
  const { q = "", entity, type = "", order } = usePlace();
  const draft = useTyped("search", q);
  const clocks = useClocks();
  const ask = (change: Place) => go({ ...change, shown: undefined });

  function search(text?: string) {
    draft.settle();
    ask({ q: text });
  }

  return (
    <Page
      title="Search"
      about="Ask in your own words. Answers are what was believed on the day above."
    >
      <Form className="row ask" onSend={(values) => search(values.q)}>
        <input
          name="q"
          type="search"
          aria-label="Question"
          placeholder="Ask a question, or type a few words"
          value={draft.text}
          onChange={({ target }) => draft.type(target.value)}
        />
        <button type="submit" className="primary">
          <SearchIcon /> Search
        </button>
      </Form>
      <div className="row">
        <EntityFilter entity={entity} onChange={(id) => ask({ entity: id })} />
        <select
          aria-label="Type"
          value={type}
          onChange={({ target }) => ask({ type: target.value })}
        >
          <option value="">Any type</option>
          {TYPES.map((each) => (
            <option key={each} value={each}>
              {capital(plain(each))}s
            </option>
          ))}
        </select>
        <select
          aria-label="Order"
          value={order ?? "RELEVANCE"}
          onChange={({ target }) => ask({ order: target.value })}
        >
          {ORDERS.map(([each, text]) => (
            <option key={each} value={each}>
              {text}
            </option>
          ))}
        </select>
      </div>
      {q || entity || type ? (
        <Results key={JSON.stringify([q, entity, type, order, clocks])} />
      ) : (
        <Invitation />
      )}
    </Page>
  );
}

function Invitation() {
  const examples = useWorkspace().demo && (
    <div className="chips">
      {DEMO_QUESTIONS.map((q) => (
        <button key={q} type="button" onClick={() => go({ q })}>
          {q}
        </button>
      ))}
    </div>
  );
  return (
    <Empty icon={SearchIcon} title="Ask the memory" action={examples}>
      Then change the day above to see how the answer has changed.
    </Empty>
  );
}

function Results() {
  const place = usePlace();
  const first = LENGTHS.find((length) => `${length}` === place.shown) ?? 15;
  const longer = LENGTHS.find((length) => length > first);
  const types = TYPES.filter((each) => each === place.type);
  const order = ORDERS.find(([each]) => each === place.order)?.[0] ?? "RELEVANCE";
  const filter = { entity: place.entity, types: types.length ? types : null };
  const query = useRead(Recall, { query: place.q ?? "", first, filter, order }, { steady: true });
  return (
    <Loaded query={query}>
      {({ recall }) =>
        recall.length === 0 ? (
          <Empty icon={SearchIcon} title="Nothing found">
            Try other words, remove a filter, or pick a later day.
          </Empty>
        ) : (
          <>
            {recall[0]?.weak && (
              <Notice tone="doubt">
                Nothing matches this. What follows only comes nearest, and is probably beside the
                point.
              </Notice>
            )}
            <ol className="card rows" aria-label="Results">
              {recall.map((hit) => (
                <Hit key={hit.memory?.id ?? `${hit.source?.id} ${hit.text}`} hit={hit} />
              ))}
            </ol>
            {recall.length === first && longer && (
              <button
                type="button"
                className="more"
                onClick={() => go({ shown: `${longer}` }, { replace: true })}
              >
                Show more
              </button>
            )}
            {recall.length === first && !longer && (
              <Notice>These are the first {first}. Add words or a filter to reach others.</Notice>
            )}
            {query.isPlaceholderData && <Loading />}
          </>
        )
      }
    </Loaded>
  );
}

function Hit({ hit }: { hit: FoundFragment }) {
  const reasons = (hit.explanation ?? [])
    .filter(({ score }) => (score ?? 0) > 0)
    .toSorted((a, b) => (b.score ?? 0) - (a.score ?? 0))
    .map(({ signal }) => SIGNALS[signal ?? "WORDS"]);
  return (
    <li className="hit">
      {hit.memory ? <Fact fact={hit.memory} /> : <Passage hit={hit} />}
      {hit.memory ? (
        <About fact={hit.memory} />
      ) : (
        <span className="chips">
          <Badge icon={QuoteIcon}>Unreviewed passage</Badge>
          {Boolean(hit.outdated?.length) && (
            <Badge tone="bad" icon={CircleSlashIcon}>
              Partly outdated
            </Badge>
          )}
        </span>
      )}
      <details className="small soft">
        <summary>Why this result</summary>
        {reasons.length > 0 && !hit.weak && <p>Ranked for {reasons.join(", ")}.</p>}
        <p>
          An agent gets it with the tag <code>{hit.tag}</code>
        </p>
      </details>
    </li>
  );
}

/** A source's own words. Those that no longer hold are marked wherever they stand. */
function Passage({ hit }: { hit: FoundFragment }) {
  const text = hit.text ?? "";
  const marks = (hit.outdated ?? []).flatMap((words) =>
    marksOf(words.trim().replace(/\s+/g, " "), text),
  );
  return (
    <Quote source={hit.source}>
      <Marked text={text} marks={marks} />
    </Quote>
  );
}

function marksOf(words: string, text: string): Mark[] {
  const before = text.split(words).slice(0, -1);
  return before.map((_, n) => {
    const start = [...before.slice(0, n + 1).join(words)].length;
    const note = (
      <Badge key={start} tone="bad">
        No longer holds
      </Badge>
    );
    return { start, end: start + [...words].length, tone: "bad", note };
  });
}
