import { QuoteIcon } from "@primer/octicons-react";
import { graphql } from "../../api/graphql";
import { usePages } from "../../api/hooks";
import { usePlace } from "../../place";
import { speaker } from "../../ui/facts";
import { Link } from "../../ui/Link";
import { Meta, Page } from "../../ui/layout";
import { Loaded, More, NothingYet } from "../../ui/states";
import { capital, plain, shorten } from "../../words";
import { useCalendar } from "../../workspace";
import { MemoryPage } from "./MemoryPage";
import { SourcePage } from "./SourcePage";

const Sources = graphql(`
  query Sources($after: String, $asOf: Moment, $validAt: Moment) {
    sources(first: 30, after: $after, asOf: $asOf, validAt: $validAt) {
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
  const calendar = useCalendar();
  const { query, items } = usePages(Sources, {}, (data) => data.sources);
  return (
    <Page
      title="Evidence"
      about="Every text as it arrived, the latest first. Open one to see what rests on it."
    >
      <Loaded query={query}>
        {() =>
          items.length === 0 ? (
            <NothingYet icon={QuoteIcon} />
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
    </Page>
  );
}
