import { TrashIcon } from "@primer/octicons-react";
import { graphql } from "../../api/graphql";
import { usePages } from "../../api/hooks";
import { Meta } from "../../ui/layout";
import { Empty, Loaded, More } from "../../ui/states";
import { count, plain } from "../../words";
import { useCalendar } from "../../workspace";

const Receipts = graphql(`
  query Erasures($after: String, $asOf: Moment) {
    erasures(first: 30, after: $after, asOf: $asOf) {
      nodes { id target erasedAt erasedBy sources redactedSources assertions memories entities }
      pageInfo { hasNextPage endCursor }
    }
  }
`);

export function Erasures() {
  const calendar = useCalendar();
  const { query, items } = usePages(Receipts, {}, (data) => data.erasures);
  return (
    <>
      <Loaded query={query}>
        {() =>
          items.length === 0 ? (
            <Empty icon={TrashIcon} title="Nothing has been erased">
              Each erasure leaves a receipt here, which holds nothing of what was erased.
            </Empty>
          ) : (
            <ul className="card rows" aria-label="Receipts">
              {items.map((receipt) => (
                <li key={receipt.id} className="fact">
                  <p className="sentence">
                    {receipt.erasedBy} erased one {plain(receipt.target)} on{" "}
                    {calendar.dateAndTime(receipt.erasedAt)}
                  </p>
                  <Meta
                    parts={[
                      `${count(receipt.sources ?? 0, "source")} removed`,
                      `${receipt.redactedSources} blacked out in part`,
                      count(receipt.assertions ?? 0, "statement"),
                      count(receipt.memories ?? 0, "fact"),
                      count(receipt.entities ?? 0, "name"),
                      <code key="id">{receipt.id}</code>,
                    ]}
                  />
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
