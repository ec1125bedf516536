import type { CloserFragment } from "../../../generated/graphql";
import { graphql } from "../../api/graphql";
import { Quote } from "../../ui/facts";
import { Panel } from "../../ui/layout";
import { Passage } from "../../ui/Why";

graphql(`
  fragment Closer on Assertion {
    reviewer
    span { start end text }
    source { ...Said }
    judged { ...Change statement against { span { text } source { ...Said } } }
  }
`);

/** For a fact that was ended by a source that does not name it. */
export function Ending({ closer: { judged, span, source, reviewer } }: { closer: CloserFragment }) {
  if (!judged) return null;
  const how =
    judged.score == null
      ? "A later document took its place, and no longer says it."
      : "A model read the later passage against the earlier one.";
  return (
    <Panel title="Why it ended" about={reviewer ? `${how} Approved by ${reviewer}.` : how}>
      <div className="padded sides">
        <section className="side" aria-label="Earlier">
          <p className="eyebrow">Earlier</p>
          <Quote source={judged.against?.source}>{judged.against?.span?.text}</Quote>
        </section>
        <Passage
          title="Later"
          judgement={{ ...judged, span, source, overrule: null }}
          labels={["UNRELATED", "SAYS"]}
        >
          {!span?.text && <small>If it still holds, say so again in the inbox.</small>}
          {judged.label === "SAYS" && <small>This edition only reworded it.</small>}
        </Passage>
      </div>
    </Panel>
  );
}
