// GraphQL has no files, so these go to the API's upload route.
import type { Stance } from "../../../generated/graphql";
import { ApiError, address, post, type Refusal, unreachable } from "../../api/client";
import type { Validity } from "../../calendar";
import type { Values } from "../../ui/forms";
import type { Tally } from "../../ui/receipts";

export type Material = { text: string; files: File[]; options: Values };
type Part = { content: string | File[]; options: Values };

type Span = { start: number; end: number; text: string };
type Read = { content: string; stance: Stance; span: Span; doubt: string | null } & Validity;
export type Previewed = {
  file: string;
  status: "NEW" | "EDIT" | "DUPLICATE";
  text: string;
  author: string;
  system: string;
  statedAt: string | null;
  candidates: Read[];
  statements: Read[];
  unread: Span[];
};
export type Report = Tally & {
  total: number;
  done: number;
  imported: number;
  duplicates: number;
  notUnderstood: number;
  problems: { file: string; message: string }[];
  notices: { file: string; code: string; message: string; count: number; examples: string[] }[];
  sources?: Previewed[];
};

/** All that would be remembered of a source, in the order of its text. */
export function factsOf({ candidates, statements }: Previewed): Read[] {
  return [...candidates, ...statements].sort((a, b) => a.span.start - b.span.start);
}

function body({ content }: Part): BodyInit {
  if (typeof content === "string") return new Blob([content], { type: "application/octet-stream" });
  const form = new FormData();
  for (const file of content) form.append("file", file);
  return form;
}

function parse(line: string): Report {
  let answer: Report & { errors?: Refusal[] };
  try {
    answer = JSON.parse(line);
  } catch {
    throw unreachable("The answer was cut off.");
  }
  if (!answer.errors) return answer;
  throw new ApiError({
    ...answer.errors[0],
    message: answer.errors.map(({ message }) => message).join("\n"),
  });
}

async function previewPart(workspace: string, material: Part, first: number): Promise<Report> {
  const url = address("import", {
    ...material.options,
    workspace,
    preview: "true",
    first: `${first}`,
  });
  return parse(await (await post(url, { body: body(material) })).text());
}

async function bringInPart(
  workspace: string,
  material: Part,
  onProgress: (report: Report) => void,
): Promise<Report> {
  const url = address("import", { ...material.options, workspace });
  const response = await post(url, {
    body: body(material),
    headers: { Accept: "application/x-ndjson" },
  });
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) {
    text += part.value;
    const lastWhole = text.split("\n").at(-2);
    if (lastWhole) onProgress(parse(lastWhole));
  }
  return parse(text.trimEnd().split("\n").at(-1) ?? "");
}

/** The route reads a pasted text differently from a file, so each goes in a request of its own. */
async function inParts({ text, files, options }: Material, send: (part: Part) => Promise<Report>) {
  const reports = [];
  if (text.trim()) reports.push(await send({ content: text, options }));
  if (files.length) reports.push(await send({ content: files, options }));
  return reports.reduce(together);
}

/** Counts add up, and lists follow one another. */
function together(one: Report, other: Report): Report {
  const sums = Object.entries(one).map(([name, value]) => {
    const more = other[name as keyof Report];
    if (Array.isArray(value) && Array.isArray(more)) return [name, [...value, ...more]];
    return [name, typeof value === "number" && typeof more === "number" ? value + more : more];
  });
  return Object.fromEntries(sums);
}

export function preview(workspace: string, material: Material, first = 30): Promise<Report> {
  return inParts(material, (part) => previewPart(workspace, part, first));
}

export function bringIn(
  workspace: string,
  material: Material,
  onProgress: (report: Report) => void,
): Promise<Report> {
  return inParts(material, (part) => bringInPart(workspace, part, onProgress));
}
