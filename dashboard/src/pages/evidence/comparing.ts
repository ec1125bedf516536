// Two unrelated sentences that are compared word by word share their "the", and cannot be read.
// So sentences are paired first: the equal, then the alike. Only a pair is compared by its words.
import { diffArrays, diffWordsWithSpace } from "diff";

export type Part = { value: string; added?: boolean; removed?: boolean };
type Sentence = { text: string; words: Set<string> };
type Compare = (older: Sentence[], newer: Sentence[]) => Part[];

// The work grows with the square of the difference.
const LIMIT = { maxEditLength: 2000 };

function sentencesOf(whole: string): Sentence[] {
  const texts = whole.split(/(?=\S)(?<=[.!?]\s+|\n\s*)/);
  return texts.map((text) => ({
    text,
    words: new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu)),
  }));
}

const textOf = (sentences: Sentence[]) => sentences.map(({ text }) => text).join("");
const equal = (one: Sentence, other: Sentence) => one.text === other.text;

function alike(one: Sentence, other: Sentence): boolean {
  const shared = [...one.words].filter((word) => other.words.has(word)).length;
  return 2 * shared >= Math.max(one.words.size, other.words.size);
}

const asWholes: Compare = (older, newer) =>
  [
    { value: textOf(older), removed: true },
    { value: textOf(newer), added: true },
  ].filter(({ value }) => value);

const byWords: Compare = (older, newer) =>
  diffWordsWithSpace(textOf(older), textOf(newer), LIMIT) ?? asWholes(older, newer);

/** Compares the sentences that `match` word by word, and leaves what lies between them to `rest`. */
function pairing(match: typeof equal, rest: Compare): Compare {
  return (older, newer) => {
    const runs = diffArrays(older, newer, { ...LIMIT, comparator: match });
    const parts: Part[] = [];
    const [olds, news] = [[...older], [...newer]];
    let [gone, come] = [0, 0];
    for (const { added, removed, count } of runs ?? []) {
      if (removed) gone += count;
      else if (added) come += count;
      else {
        parts.push(...rest(olds.splice(0, gone), news.splice(0, come)));
        for (let n = 0; n < count; n++)
          parts.push(...byWords(olds.splice(0, 1), news.splice(0, 1)));
        [gone, come] = [0, 0];
      }
    }
    return [...parts, ...rest(olds, news)];
  };
}

export function compare(older: string, newer: string): Part[] {
  return pairing(equal, pairing(alike, asWholes))(sentencesOf(older), sentencesOf(newer));
}
