import { graphql } from "../../api/graphql";
import { usePages, useRead } from "../../api/hooks";
import { About, Standing } from "../../ui/facts";
import { Link } from "../../ui/Link";
import { Page, Panel } from "../../ui/layout";
import { Loaded, More, Notice } from "../../ui/states";
import { count } from "../../words";
import { useCalendar } from "../../workspace";
import { Missing, OriginalText, Ruling } from "./parts";
import { Versions } from "./Versions";

const OneMemory = graphql(`
  query OneMemory($id: ID!, $asOf: Moment, $validAt: Moment) {
    memory(id: $id, asOf: $asOf, validAt: $validAt) {
      ...Fact
      source { ...Original }
      assertion { span { start end } }
      replacedBy { id content }
    }
    versions(id: $id, everyState: true, asOf: $asOf, validAt: $validAt) { ...State }
  }
`);

const Rulings = graphql(`
  query Rulings($id: ID!, $after: String, $asOf: Moment, $validAt: Moment) {
    evidence(id: $id, asOf: $asOf, validAt: $validAt) {
      rulings(first: 30, after: $after) {
        nodes { ...Ruled }
        pageInfo { hasNextPage endCursor }
      }
    }
  }
`);

export function MemoryPage({ id }: { id: string }) {
  const calendar = useCalendar();
  const query = useRead(OneMemory, { id });
  return (
    <Loaded query={query}>
      {({ memory, versions }) => {
        if (!memory) return <Missing />;
        const period = calendar.period(memory);
        const about = (
          <span className="statement">
            <Standing fact={memory} />
            <span>
              {period && `True ${period}. `}
              {memory.independentSources
                ? `Rests on ${count(memory.independentSources, "independent source")}.`
                : ""}
            </span>
          </span>
        );
        const span = memory.assertion?.span;
        return (
          <Page title={memory.content} about={about} tools={<About fact={memory} />}>
            {memory.replacedBy && (
              <Notice>
                <span>
                  Replaced by{" "}
                  <Link to={{ page: "evidence", memory: memory.replacedBy.id ?? "" }}>
                    {memory.replacedBy.content}
                  </Link>
                </span>
              </Notice>
            )}
            <div className="halves">
              {memory.source && <OriginalText source={memory.source} marks={span ? [span] : []} />}
              <Assertions id={id} />
            </div>
            <Versions id={id} states={versions} />
          </Page>
        );
      }}
    </Loaded>
  );
}

function Assertions({ id }: { id: string }) {
  const { query, items } = usePages(Rulings, { id }, (data) => data.evidence?.rulings);
  return (
    <Panel title="What was said, and the rule for each">
      <Loaded query={query}>
        {() => (
          <ol className="rows">
            {items.map((ruling) => (
              <Ruling key={ruling.assertion?.id} ruling={ruling} of="memory" />
            ))}
          </ol>
        )}
      </Loaded>
      <More query={query} />
    </Panel>
  );
}
