import { Badge, StanceBadge } from "../../ui/badges";
import { speaker } from "../../ui/facts";
import { Meta } from "../../ui/layout";
import { Marked } from "../../ui/Marked";
import { inPageWords } from "../../ui/refusals";
import { Notice } from "../../ui/states";
import { count, shorten } from "../../words";
import { useCalendar } from "../../workspace";
import { LABELS } from "./Options";
import { factsOf, type Previewed, type Report } from "./upload";

type Props = {
  report: Report;
  busy: boolean;
  onAdd: () => void;
  onCancel: () => void;
  onKeepBoth: () => void;
};

export function Preview({ report, busy, onAdd, onCancel, onKeepBoth }: Props) {
  const sources = report.sources ?? [];
  const part = sources.length < report.total ? `the first ${sources.length} of ` : "";
  return (
    <section className="preview" aria-label="Preview">
      <div className="panel-foot">
        <h3 role="status">Preview of {part + count(report.total, "message")}</h3>
        <button type="button" className="push" disabled={busy} onClick={onCancel}>
          Cancel
        </button>
        {report.notices.some(({ code }) => code === "WITHDRAWN") && (
          <button type="button" disabled={busy} onClick={onKeepBoth}>
            Keep both files
          </button>
        )}
        <button
          type="button"
          className="primary"
          disabled={busy || report.total === 0}
          onClick={onAdd}
        >
          Add to the memory
        </button>
      </div>
      <Problems report={report} />
      <ol className="rows">
        {sources.map((source, place) => (
          <Message key={place} source={source} />
        ))}
      </ol>
    </section>
  );
}

const CONTROLS = { ...LABELS, keepBoth: "Keep both files" };

/** Files that could not be read, and whatever the import drops, guesses or withdraws. */
export function Problems({ report: { problems, notices } }: { report: Report }) {
  return (
    <>
      {problems.map(({ file, message }) => (
        <Notice key={file + message} tone="doubt">
          {file}: {inPageWords(message, CONTROLS)}
        </Notice>
      ))}
      {notices.map(({ file, code, message, count: times, examples }) => (
        <Notice key={file + message} tone={code === "WITHDRAWN" ? "doubt" : "plain"}>
          <div className="fact">
            <span>
              {file}: {inPageWords(message, CONTROLS)}{" "}
              {times > 1 && `(${times.toLocaleString("en")})`}
            </span>
            {examples.map((example) => (
              <small key={example}>{example}</small>
            ))}
          </div>
        </Notice>
      ))}
    </>
  );
}

const STATUSES = {
  NEW: "",
  EDIT: "Replaces an earlier edition",
  DUPLICATE: "Already in the memory",
};

const MOST_SHOWN = 40;

function Message({ source }: { source: Previewed }) {
  const calendar = useCalendar();
  const facts = factsOf(source);
  const shown = facts.slice(0, MOST_SHOWN);
  const marks = shown.map(({ span }) => span);
  const unread = source.unread.filter(
    ({ start }) => !source.statements.some(({ span }) => span.start <= start && start < span.end),
  );
  return (
    <li className="halves">
      <div className="stack tight">
        <p className="prose" dir="auto">
          {marks.length ? (
            <Marked text={source.text} marks={marks} around={200} />
          ) : (
            shorten(source.text, 400)
          )}
        </p>
        <Meta parts={[speaker(source), calendar.date(source.statedAt), STATUSES[source.status]]} />
      </div>
      <ul className="stack tight">
        {shown.map((candidate) => (
          <li key={JSON.stringify(candidate)} className="fact">
            <p className="statement">
              <span className="sentence">{candidate.content}</span>
              <StanceBadge stance={candidate.stance} />
              {candidate.doubt && <Badge tone="doubt">Goes to review</Badge>}
            </p>
            <Meta
              parts={[
                calendar.period(candidate) && `True ${calendar.period(candidate)}`,
                candidate.doubt,
              ]}
            />
          </li>
        ))}
        {facts.length > shown.length && (
          <li className="soft small">And {count(facts.length - shown.length, "more fact")}.</li>
        )}
        {unread.map((span) => (
          <li key={span.start} className="statement soft small">
            <Badge>Not understood</Badge> {shorten(span.text, 120)}
          </li>
        ))}
        {marks.length === 0 && source.status !== "DUPLICATE" && (
          <li className="soft small">No fact was read. Its words will still be searchable.</li>
        )}
      </ul>
    </li>
  );
}
