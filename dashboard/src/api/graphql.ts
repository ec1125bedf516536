import type { graphql as typed } from "../../generated";

const fragments = new Map<string, string>();

/** Marks an operation or fragment for the code generator, which gives it its types. */
export const graphql = ((source: string) => {
  const name = /^\s*fragment (\w+)/.exec(source)?.[1];
  if (name) fragments.set(name, source);
  return source;
}) as unknown as typeof typed;

/** An operation's text, followed by each fragment that it spreads. */
export function withFragments(operation: unknown): string {
  const parts = new Set([String(operation)]);
  for (const part of parts) {
    for (const [, name = ""] of part.matchAll(/\.\.\.(\w+)/g)) {
      parts.add(fragments.get(name) ?? "");
    }
  }
  return [...parts].join("\n");
}
