import type { StateFragment } from "../../../generated/graphql";
import { graphql } from "../../api/graphql";
import { showDay } from "../../calendar";
import { usePlace } from "../../place";
import { speaker } from "../../ui/facts";
import { Link } from "../../ui/Link";
import { Meta, Panel } from "../../ui/layout";
import { STEPS } from "../../ui/steps";
import { useWidth } from "../../ui/useWidth";
import { useCalendar } from "../../workspace";

graphql(`
  fragment State on MemoryVersion {
    number step content recordedAt supersededAt validFrom validTo revised
    memory { id claim { subject object value } }
    changedBy { ...Said undoable recordedBy }
  }
`);

type Props = { id: string; states: StateFragment[] };

const MOST_PLOTTED = 24;
const [LEFT, TOP, BAND] = [92, 44, 44];

const keyOf = (state: StateFragment) => `${state.memory?.id} ${state.recordedAt}`;

/** The API lists a chain memory by memory, which would put an undoing before what it undid. */
export function byTime(one: StateFragment, other: StateFragment): number {
  return Date.parse(one.recordedAt ?? "") - Date.parse(other.recordedAt ?? "");
}

/** A state that only gained a link to its replacement is drawn, but is no step of its own. */
function isNews(state: StateFragment, place: number, all: StateFragment[]): boolean {
  if (!state.step) return false;
  return (
    state.step !== "RECORDED" || all.findIndex(({ number }) => number === state.number) === place
  );
}

export function Versions({ id, states }: Props) {
  const calendar = useCalendar();
  const believed = states.filter((state) => !state.revised);
  const cut = believed.length > MOST_PLOTTED ? ` The last ${MOST_PLOTTED} are drawn.` : "";
  return (
    <Panel
      title="Versions on both clocks"
      about={`Across: when it was true. Down: when we believed so. Dates are evenly spaced.${cut}`}
    >
      <Plot id={id} states={believed.slice(-MOST_PLOTTED)} />
      <ol className="rows" aria-label="Versions">
        {states
          .filter(isNews)
          .toSorted(byTime)
          .map((state) => (
            <li key={keyOf(state)} className="labelled">
              <p>
                <strong>{STEPS[state.step ?? "RECORDED"]}</strong>{" "}
                <small>{calendar.date(state.recordedAt)}</small>
              </p>
              <div className="fact">
                <p className="statement" data-revised={state.revised}>
                  <Link
                    className="sentence"
                    to={{ page: "evidence", memory: state.memory?.id ?? "" }}
                  >
                    {state.content}
                  </Link>
                </p>
                <Meta
                  parts={[
                    `Version ${state.number}`,
                    calendar.period(state) && `True ${calendar.period(state)}`,
                    state.changedBy && speaker(state.changedBy),
                  ]}
                />
              </div>
            </li>
          ))}
      </ol>
    </Panel>
  );
}

/** Distinct moments in order. Spacing them evenly keeps a version of five minutes visible. */
function inOrder(moments: (string | null | undefined)[]): string[] {
  const known = new Set(moments.filter((moment) => moment != null));
  return [...known].sort((a, b) => Date.parse(a) - Date.parse(b));
}

/** The part of the claim that differs from version to version. */
function shortName(state: StateFragment, all: StateFragment[]): string {
  const { subject, object, value } = state.memory?.claim ?? {};
  // A statement in its source's own words has no parts to set beside a claim's.
  if (all.some((other) => other.memory && !other.memory.claim?.subject)) return state.content ?? "";
  const subjectsDiffer = all.some((other) => other.memory?.claim?.subject !== subject);
  return (subjectsDiffer ? subject : (value ?? object)) ?? state.content ?? "";
}

function Plot({ id, states }: Props) {
  const calendar = useCalendar();
  const { asOf } = usePlace();
  const [watch, room] = useWidth();
  const across = inOrder(states.flatMap((state) => [state.validFrom, state.validTo]));
  const down = inOrder(states.flatMap((state) => [state.recordedAt, state.supersededAt]));
  const width = Math.max(room, LEFT + (across.length + 1) * 100);
  const [right, bottom] = [width - 20, TOP + down.length * BAND];
  const x = (moment: string) =>
    LEFT + ((across.indexOf(moment) + 1) * (right - LEFT)) / (across.length + 1);
  const y = (moment: string) => TOP + down.indexOf(moment) * BAND;

  return (
    <figure
      className="plot"
      ref={watch}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
      tabIndex={0}
      aria-label="Plot of the versions listed below"
    >
      <svg width={width} height={bottom + 18} aria-hidden="true">
        <text className="axis" x={LEFT} y={14}>
          True in the world →{across.length === 0 && " (no dates were stated)"}
        </text>
        <text className="axis" x={LEFT - 10} y={TOP - 16} textAnchor="end">
          Believed ↓
        </text>
        {across.map((moment) => (
          <g key={moment}>
            <line x1={x(moment)} x2={x(moment)} y1={TOP - 6} y2={bottom} />
            <text x={x(moment)} y={TOP - 12} textAnchor="middle">
              {calendar.date(moment)}
            </text>
          </g>
        ))}
        {down.map((moment) => (
          <g key={moment}>
            <line x1={LEFT - 6} x2={right} y1={y(moment)} y2={y(moment)} />
            <text x={LEFT - 10} y={y(moment) + 4} textAnchor="end">
              {calendar.date(moment)}
            </text>
          </g>
        ))}
        <text x={LEFT - 10} y={bottom + 4} textAnchor="end">
          {asOf ? showDay(asOf) : "Now"}
        </text>
        {states.map((state) => {
          const [left, top] = [
            state.validFrom ? x(state.validFrom) : LEFT,
            y(state.recordedAt ?? ""),
          ];
          const size = {
            width: Math.max((state.validTo ? x(state.validTo) : right) - left - 4, 2),
            height: Math.max((state.supersededAt ? y(state.supersededAt) : bottom) - top - 4, 2),
          };
          return (
            <foreignObject key={keyOf(state)} x={left + 2} y={top + 2} {...size}>
              <p
                title={state.content ?? ""}
                data-this={state.memory?.id === id}
                data-closed={Boolean(state.supersededAt)}
              >
                <small>v{state.number}</small> {shortName(state, states)}
              </p>
            </foreignObject>
          );
        })}
      </svg>
    </figure>
  );
}
