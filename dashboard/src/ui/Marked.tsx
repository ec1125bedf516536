import type { ReactNode } from "react";
import type { Tone } from "./badges";

export type Mark = {
  start?: number | null;
  end?: number | null;
  tone?: Tone;
  /** Shown after the marked words. It needs a key. */
  note?: ReactNode;
};

type Props = {
  text: string;
  marks: Mark[];
  /** Keeps only this many characters before the first mark and after the last. */
  around?: number;
};

const LONGEST_WORD = 30;

/** From `place`, the nearest space in one direction, so that an excerpt cuts no word. */
function wordEdge(points: string[], place: number, step: 1 | -1): number {
  let edge = place;
  while (Math.abs(edge - place) < LONGEST_WORD && points[edge]?.trim()) edge += step;
  return Math.max(0, Math.min(edge, points.length));
}

/** Text with some stretches marked. Where marks overlap, the one listed first shows. */
export function Marked({ text, marks, around }: Props) {
  // Spans count code points, and JavaScript's strings count UTF-16 units.
  const points = [...text];
  const spans = marks.map((mark) => ({ ...mark, start: mark.start ?? 0, end: mark.end ?? 0 }));
  const edges = spans.flatMap(({ start, end }) => [start, end]);
  const trimmed = around !== undefined && edges.length > 0;
  const first = trimmed ? wordEdge(points, Math.min(...edges) - around, -1) : 0;
  const last = trimmed ? wordEdge(points, Math.max(...edges) + around, 1) : points.length;
  const cuts = [...new Set([first, ...edges, last])].sort((a, b) => a - b);

  const pieces = cuts.slice(1).map((end, place) => {
    const start = cuts[place] ?? 0;
    const words = points.slice(start, end).join("");
    const mark = spans.find((span) => span.start <= start && end <= span.end);
    if (!mark) return words;
    return (
      <span key={start}>
        <mark data-tone={mark.tone}>{words}</mark>
        {spans.filter((span) => span.end === end).map((span) => span.note)}
      </span>
    );
  });
  return (
    <>
      {first > 0 && "…"}
      {pieces}
      {last < points.length && "…"}
    </>
  );
}
