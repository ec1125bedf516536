// The API names its arguments. A page names its controls.
import { ApiError } from "../api/client";
import { showDays } from "../calendar";

/** By the API's argument, the label of the control that gives it. */
export type Labels = Record<string, string>;

const EVERYWHERE: Labels = { asOf: "Believed on", validAt: "True on" };

/** A refusal that the page can make by itself, to be shown as the service's are. */
export function refusal(argument: string, message: string): ApiError {
  return new ApiError({ message, extensions: { code: "BAD_INPUT", argument } });
}

/** What went wrong, and the label of the control that it is about, if there is one. */
export function explain(error: Error, own: Labels = {}): { label?: string; words: string } {
  const labels = { ...EVERYWHERE, ...own };
  const argument = (error instanceof ApiError && error.argument) || "";
  const prefix = `${argument}: `;
  const words = error.message.slice(error.message.startsWith(prefix) ? prefix.length : 0);
  return {
    label: labels[argument] ?? labels[argument.split(".").at(-1) ?? ""],
    words: inPageWords(showDays(words), labels),
  };
}

/** Advice names an option as "(argument; --flag)", or by its argument alone. */
export function inPageWords(message: string, labels: Labels): string {
  return message
    .replace(/\((\w+)(?:=\w+)?; --[^)]*\)/g, (all, name) =>
      labels[name] ? `(“${labels[name]}”)` : all,
    )
    .replace(/\b[a-z]+[A-Z]\w+/g, (name) => (labels[name] ? `“${labels[name]}”` : name));
}

export function sentenceFor(error: Error): string {
  const { label, words } = explain(error);
  return label ? `${label}: ${words}` : words;
}
