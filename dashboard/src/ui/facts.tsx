import { ClockIcon, LockIcon, QuestionIcon } from "@primer/octicons-react";
import type { ReactNode } from "react";
import type { FactFragment, ProvenFragment, SaidFragment } from "../../generated/graphql";
import { showDay } from "../calendar";
import { type Place, usePlace } from "../place";
import { capital, count, plain } from "../words";
import { useCalendar } from "../workspace";
import { Badge, Disputed, Ended, Revised } from "./badges";
import { EntityLink } from "./entities";
import { Link } from "./Link";
import { Meta } from "./layout";

export function Standing({ fact }: { fact: FactFragment }) {
  const calendar = useCalendar();
  const { asOf, validAt } = usePlace();
  const day = validAt ?? asOf ?? calendar.today();
  const { validFrom, validTo, supersededAt, revised } = fact;
  return (
    <>
      {fact.ended && <Ended>Ended {validTo && showDay(calendar.lastDay(validTo))}</Ended>}
      {(revised || supersededAt) && (
        <Revised>
          {revised ? "Revised" : "Later revised"} {calendar.date(supersededAt)}
        </Revised>
      )}
      {validFrom && calendar.dayOf(validFrom) > day && <Badge icon={ClockIcon}>Not begun</Badge>}
      {fact.disputed && <Disputed />}
      {fact.trusted === false && <Badge icon={QuestionIcon}>Unreviewed</Badge>}
      {fact.visibility === "PERSONAL" && <Badge icon={LockIcon}>Personal</Badge>}
      {fact.type && fact.type !== "FACT" && <Badge>{capital(plain(fact.type))}</Badge>}
    </>
  );
}

type Linked = FactFragment & Partial<Pick<ProvenFragment, "assertion">>;

type FactProps = {
  fact: Linked;
  /** For a fact that exists only in a what-if, and so has no evidence page. */
  unsaved?: boolean;
  children?: ReactNode;
};

/** A passage that the guard has just read has no id. Its source's page finds the fact in it. */
function placeOf({ id, stored, source, assertion }: Linked): Place {
  if (stored !== false) return { page: "evidence", memory: id ?? "" };
  const passage = assertion?.span ? `${assertion.span.start}-${assertion.span.end}` : undefined;
  return { page: "evidence", source: source?.id ?? "", passage };
}

export function Statement({ fact, unsaved }: FactProps) {
  return (
    <p className="statement" data-revised={fact.revised}>
      {unsaved ? (
        <span className="sentence">{fact.content}</span>
      ) : (
        <Link className="sentence" to={placeOf(fact)}>
          {fact.content}
        </Link>
      )}
      <Standing fact={fact} />
    </p>
  );
}

export function Fact({ fact, unsaved, children }: FactProps) {
  const calendar = useCalendar();
  const sources = fact.independentSources ?? 0;
  return (
    <div className="fact">
      <Statement fact={fact} unsaved={unsaved} />
      <Meta
        parts={[
          // The badge gives an end already.
          (fact.validFrom || !fact.ended) &&
            calendar.period(fact) &&
            `True ${calendar.period(fact)}`,
          !unsaved && `Recorded ${calendar.date(fact.createdAt)}`,
          fact.source && speaker(fact.source),
          sources > 1 && count(sources, "independent source"),
        ]}
      />
      {children}
    </div>
  );
}

export function About({ fact }: { fact: FactFragment }) {
  return (
    <span className="chips">
      {fact.entities?.map((entity) => (
        <EntityLink key={entity.id} entity={entity} />
      ))}
    </span>
  );
}

export function speaker({ author, system }: Pick<SaidFragment, "author" | "system">): string {
  const named = author
    ?.toLowerCase()
    .split(" ")
    .includes(system?.toLowerCase() ?? "");
  return system && !named ? `${author} via ${system}` : (author ?? "");
}

type QuoteProps = {
  source?: (SaidFragment & { sha256?: string | null }) | null;
  children: ReactNode;
};

/** A source's own words, with who said them and when. */
export function Quote({ source, children }: QuoteProps) {
  const calendar = useCalendar();
  const print = source?.sha256;
  return (
    <figure className="quote">
      {children && <blockquote dir="auto">{children}</blockquote>}
      {source && (
        <figcaption>
          <Meta
            parts={[
              <Link key="source" to={{ page: "evidence", source: source.id ?? "" }}>
                {speaker(source)}
              </Link>,
              capital(plain(source.kind)),
              calendar.date(source.statedAt),
              print && <code title={`Fingerprint (SHA-256) ${print}`}>{print.slice(0, 10)}</code>,
            ]}
          />
        </figcaption>
      )}
    </figure>
  );
}

type Closer = { span?: { text?: string | null } | null; source?: QuoteProps["source"] };

/** The words that ended or revised a fact, for when nothing took its place. */
export function ClosedBy({ closer }: { closer: Closer }) {
  return (
    <div className="side">
      <p className="eyebrow">Closed by</p>
      <Quote source={closer.source}>{closer.span?.text}</Quote>
    </div>
  );
}

/** A fact and the words that it rests on, which are not repeated if they are the same. */
export function Sourced({ fact }: { fact: ProvenFragment }) {
  return (
    <>
      <Statement fact={fact} />
      <Quote source={fact.source}>{fact.wording !== fact.content && fact.wording}</Quote>
    </>
  );
}
