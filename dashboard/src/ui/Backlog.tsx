import { useState } from "react";
import { graphql } from "../api/graphql";
import { useWatch } from "../api/hooks";
import { count } from "../words";
import { Panel } from "./layout";
import { Loaded } from "./states";

const Waiting = graphql(`
  query Backlog { system { backlog } }
`);

export function Backlog() {
  return (
    <Panel
      title="Reading backlog"
      about="Each new statement is compared with the others, to find what it changes."
    >
      <Loaded query={useWatch(Waiting, {})}>
        {({ system }) => <Progress left={system.backlog} />}
      </Loaded>
    </Panel>
  );
}

/** The service keeps no total, so the bar starts from the most that this page has seen waiting. */
function Progress({ left }: { left: number }) {
  const [most, setMost] = useState(left);
  if (left > most || (left === 0 && most > 0)) setMost(left);
  if (left === 0) return <p className="padded soft">None. Every statement has been compared.</p>;
  return (
    <div className="padded stack tight">
      <p>
        <strong>{count(left, "statement waits", "statements wait")}.</strong>{" "}
        <span className="soft">
          The Guard reads {left === 1 ? "it" : "them"} already. Search and the timeline may show as
          true what {left === 1 ? "it ends" : "they end"}.
        </span>
      </p>
      <progress aria-label="Compared so far" value={most - left} max={most} />
    </div>
  );
}
