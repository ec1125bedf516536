import type { DocumentTypeDecoration } from "@graphql-typed-document-node/core";
import { type Client, createClient } from "graphql-ws";
import { withFragments } from "./graphql";
import { authorization } from "./key";

export type Operation<Result, Variables> = DocumentTypeDecoration<Result, Variables>;
export type Refusal = { message: string; extensions?: { code?: unknown; argument?: string } };

export class ApiError extends Error {
  readonly code: string;
  readonly argument?: string;

  constructor({ message, extensions }: Refusal) {
    super(message);
    this.code = String(extensions?.code ?? "ERROR");
    this.argument = extensions?.argument;
  }
}

export function hasCode(error: unknown, code: string): boolean {
  return error instanceof ApiError && error.code === code;
}

export function unreachable(detail = "Erstwhile does not answer."): ApiError {
  const message = `${detail} Check that “erstwhile serve” is running, then try again.`;
  return new ApiError({ message, extensions: { code: "UNREACHABLE" } });
}

/** Addresses are relative, so that the service may stand behind a path prefix. */
export function address(path: string, query: Record<string, string | undefined> = {}): URL {
  const url = new URL(path, location.href);
  for (const [name, value] of Object.entries(query)) {
    if (value) url.searchParams.set(name, value);
  }
  return url;
}

export function post(url: URL, init: RequestInit): Promise<Response> {
  return request(url, { ...init, method: "POST" });
}

export async function request(url: URL, init: RequestInit = {}): Promise<Response> {
  try {
    const headers = { ...authorization(), ...init.headers };
    return await fetch(url, { ...init, headers });
  } catch (error) {
    throw init.signal?.aborted ? error : unreachable();
  }
}

export async function send<Result, Variables>(
  operation: Operation<Result, Variables>,
  variables: Variables,
  workspace?: string,
  signal?: AbortSignal,
): Promise<Result> {
  const response = await post(address("graphql", { workspace }), {
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ query: withFragments(operation), variables }),
    signal,
  });
  const answer: { data: Result; errors?: Refusal[] } = await response.json().catch(() => {
    throw unreachable(`The service answered with status ${response.status}.`);
  });
  if (answer.errors?.[0]) throw new ApiError(answer.errors[0]);
  return answer.data;
}

export function socket(workspace?: string): Client {
  return createClient({
    url: address("graphql").href.replace(/^http/, "ws"),
    connectionParams: () => ({ workspace, ...authorization() }),
    retryAttempts: 0,
  });
}

/** Calls `each` with every event, and settles when the subscription ends or is aborted. */
export function subscribe<Result, Variables extends Record<string, unknown>>(
  operation: Operation<Result, Variables>,
  variables: Variables,
  workspace: string,
  signal: AbortSignal,
  each: (event: Result) => void,
): Promise<void> {
  return new Promise((resolve, reject) => {
    const stop = socket(workspace).subscribe<Result>(
      { query: withFragments(operation), variables },
      {
        next: ({ data, errors }) => {
          if (errors?.[0]) reject(new ApiError(errors[0]));
          else if (data) each(data);
        },
        error: (cause) =>
          reject(Array.isArray(cause) ? new ApiError(cause[0]) : unreachable("The line dropped.")),
        complete: resolve,
      },
    );
    signal.addEventListener("abort", stop);
  });
}
