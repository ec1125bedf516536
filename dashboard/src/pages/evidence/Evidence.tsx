import { QuoteIcon, SearchIcon } from "@primer/octicons-react";
import { graphql } from "../../api/graphql";
import { usePages } from "../../api/hooks";
import { go, usePlace } from "../../place";
import { speaker } from "../../ui/facts";
import { Choice, Form } from "../../ui/forms";
import { useTyped } from "../../ui/kept";
import { Link } from "../../ui/Link";
import { Meta, Page } from "../../ui/layout";
import { Empty, Loaded, More, NothingYet } from "../../ui/states";
import { capital, plain, shorten } from "../../words";
import { useCalendar } from "../../workspace";
import { Erasures } from "./Erasures";
import { MemoryPage } from "./MemoryPage";
import { SourcePage } from "./SourcePage";

const Sources = graphql(`
  query Sources($q: String, $after: String, $asOf: Moment, $validAt: Moment) {
    sources(matching: $q, first: 30, after: $after, asOf: $asOf, validAt: $validAt) {
      nodes { ...Said text }
      pageInfo { hasNextPage endCursor }
    }
  }
`);

export function Evidence() {
  const { memory, source } = usePlace();
  if (memory) return <MemoryPage key={memory} id={memory} />;
  if (source) return <SourcePage key={source} id={source} />;
  return <AllSources />;
}

function AllSources() {
  const erased = usePlace().tab === "erased";
  const tools = (
    <Choice
      label="Which"
      value={erased ? "erased" : ""}
      options={[
        ["", "Sources"],
        ["erased", "Erased"],
      ]}
      onPick={(tab) => go({ tab })}
    />
  );
  return (
    <Page
      title="Evidence"
      about="Every text as it arrived, the latest first. Open one to see what became of it."
      tools={tools}
    >
      {erased ? <Erasures /> : <Listed />}
    </Page>
  );
}

function Listed() {
  const calendar = useCalendar();
  const { q = "" } = usePlace();
  const draft = useTyped("sources", q);
  const { query, items } = usePages(Sources, { q }, (data) => data.sources);

  function find(words?: string) {
    draft.settle();
    go({ q: words });
  }

  return (
    <>
      <Form className="row ask" onSend={(values) => find(values.q)}>
        <input
          name="q"
          type="search"
          aria-label="Words in a source"
          placeholder="Words in the text, an author or a file’s name"
          value={draft.text}
          onChange={({ target }) => draft.type(target.value)}
        />
        <button type="submit">
          <SearchIcon /> Find
        </button>
      </Form>
      <Loaded query={query}>
        {() =>
          items.length === 0 ? (
            q ? (
              <Empty icon={SearchIcon} title="No source has all of those words">
                Try fewer words.
              </Empty>
            ) : (
              <NothingYet icon={QuoteIcon} />
            )
          ) : (
            <ul className="card rows">
              {items.map((source) => (
                <li key={source.id} className="labelled">
                  <small>{calendar.date(source.statedAt)}</small>
                  <div className="fact">
                    <Link
                      className="sentence words"
                      to={{ page: "evidence", source: source.id ?? "" }}
                    >
                      {shorten(source.text ?? "", 200)}
                    </Link>
                    <Meta parts={[speaker(source), capital(plain(source.kind))]} />
                  </div>
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
      <More query={query} />
    </>
  );
}
