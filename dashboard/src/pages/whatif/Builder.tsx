import { XIcon } from "@primer/octicons-react";
import { type ReactNode, useState } from "react";
import { graphql } from "../../api/graphql";
import { useRead } from "../../api/hooks";
import { Quote } from "../../ui/facts";
import { Form } from "../../ui/forms";
import { useKept } from "../../ui/kept";
import { Panel } from "../../ui/layout";
import { Loaded } from "../../ui/states";
import { shorten } from "../../words";
import { useBranch } from "./branch";

const FindSources = graphql(`
  query FindSources($query: String!, $asOf: Moment, $validAt: Moment) {
    recall(query: $query, first: 6, asOf: $asOf, validAt: $validAt) { source { ...Said text } }
  }
`);

const Withheld = graphql(`
  query Withheld($id: ID!) { source(id: $id) { ...Said text } }
`);

function Removable({ onRemove, children }: { onRemove: () => void; children: ReactNode }) {
  return (
    <li className="with-action">
      {children}
      <button
        type="button"
        className="icon quiet"
        aria-label="Take out of the branch"
        onClick={onRemove}
      >
        <XIcon />
      </button>
    </li>
  );
}

export function Suppose() {
  const { said, setSaid } = useBranch();
  const [draft, setDraft] = useKept("supposition", "");

  function add(text?: string) {
    if (text) setSaid([...said, text]);
    setDraft("");
  }

  return (
    <Panel title="Suppose that you said">
      <Form className="padded row ask" onSend={({ text }) => add(text)}>
        <input
          name="text"
          aria-label="Supposition"
          placeholder="Someone has left, a date has moved…"
          value={draft}
          onChange={({ target }) => setDraft(target.value)}
        />
        <button type="submit">Suppose</button>
      </Form>
      <ul className="rows">
        {said.map((text) => (
          <Removable key={text} onRemove={() => setSaid(said.filter((each) => each !== text))}>
            <Quote>{text}</Quote>
          </Removable>
        ))}
      </ul>
    </Panel>
  );
}

export function Withhold() {
  const { withhold, setWithheld } = useBranch();
  const [words, setWords] = useState("");
  const query = useRead(FindSources, { query: words }, { enabled: Boolean(words) });
  const found = new Map(query.data?.recall.map(({ source }) => [source?.id ?? "", source]));
  for (const id of withhold) found.delete(id);

  function leaveOut(id: string) {
    setWithheld([...withhold, id]);
    setWords("");
  }

  return (
    <Panel title="Suppose that a source never arrived">
      <Form className="padded row ask" onSend={({ text = "" }) => setWords(text)}>
        <input
          name="text"
          type="search"
          aria-label="Words in the source"
          placeholder="Words in the source"
        />
        <button type="submit">Find</button>
      </Form>
      <ul className="rows">
        {withhold.map((id) => (
          <Removable key={id} onRemove={() => setWithheld(withhold.filter((each) => each !== id))}>
            <WithheldSource id={id} />
          </Removable>
        ))}
      </ul>
      {words && (
        <Loaded query={query}>
          {() => (
            <ul className="rows" aria-label="Sources found">
              {found.size === 0 && <li className="soft">No source found. Try other words.</li>}
              {[...found].map(([id, source]) => (
                <li key={id} className="with-action">
                  <Quote source={source}>{shorten(source?.text ?? "", 160)}</Quote>
                  <button type="button" onClick={() => leaveOut(id)}>
                    Leave out
                  </button>
                </li>
              ))}
            </ul>
          )}
        </Loaded>
      )}
    </Panel>
  );
}

function WithheldSource({ id }: { id: string }) {
  const source = useRead(Withheld, { id }).data?.source;
  return (
    <Quote source={source}>
      <s>{shorten(source?.text ?? "A source", 160)}</s>
    </Quote>
  );
}
