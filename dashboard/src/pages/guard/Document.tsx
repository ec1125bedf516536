import { FileIcon, XIcon } from "@primer/octicons-react";
import { graphql } from "../../api/graphql";
import { useRead } from "../../api/hooks";
import { go, usePlace } from "../../place";
import { speaker } from "../../ui/facts";
import { ChooseFiles } from "../../ui/files";
import { Link } from "../../ui/Link";
import { Empty, Loaded, Loading, Notice, Refused } from "../../ui/states";
import type { Documents } from "./documents";
import { Sentences } from "./Sentences";

const SourceText = graphql(`
  query SourceText($id: ID!) { source(id: $id) { ...Said text } }
`);

export function Document({ documents }: { documents: Documents }) {
  const { file, source } = usePlace();
  const { all, reading } = documents;
  const shown = all.find(({ id }) => id === file);
  return (
    <>
      <div className="card padded stack">
        {all.length > 0 && <Files documents={documents} />}
        <div className="row">
          <ChooseFiles onChoose={documents.add} />
          <span className="soft small">
            or drop them here: a wiki page, Markdown, PDF, Word, a mail. Nothing is stored.
          </span>
        </div>
        {reading.data?.failures.map((error) => (
          <Refused key={error.message} error={error} />
        ))}
      </div>
      {reading.isPending && <Loading />}
      {shown?.gaps.map((gap) => (
        <Notice key={gap} tone="doubt">
          {gap}
        </Notice>
      ))}
      {shown && <Sentences title={shown.name} text={shown.text} />}
      {!shown && source && <Stored id={source} />}
      {!shown && !source && !reading.isPending && (
        <Empty icon={FileIcon} title="No document is open">
          {file && "A file stays in the browser tab that it was dropped in. "}
          Choose one to see which of its sentences are out of date, and what replaced them.
        </Empty>
      )}
    </>
  );
}

function Files({ documents: { all, remove } }: { documents: Documents }) {
  const { file } = usePlace();
  return (
    <ul className="files" aria-label="Documents">
      {all.map((each) => (
        <li key={each.id} className="row">
          <FileIcon />
          <Link to={{ file: each.id, source: undefined }} aria-current={each.id === file}>
            {each.name}
          </Link>
          <button
            type="button"
            className="icon quiet"
            aria-label={`Remove ${each.name}`}
            onClick={() => {
              remove(each);
              if (each.id === file) go({ file: undefined }, { replace: true });
            }}
          >
            <XIcon />
          </button>
        </li>
      ))}
    </ul>
  );
}

/** Its text is read as of now, so that it can be checked against a day before it arrived. */
function Stored({ id }: { id: string }) {
  return (
    <Loaded query={useRead(SourceText, { id })}>
      {({ source }) =>
        source?.text ? (
          <Sentences title={speaker(source)} text={source.text} />
        ) : (
          <Notice>This source has been erased, or belongs to another workspace.</Notice>
        )
      }
    </Loaded>
  );
}
