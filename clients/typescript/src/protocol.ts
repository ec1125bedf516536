// Requests, their time limit, and trying again.

import {
  BadInput,
  ErstwhileError,
  errorFor,
  RateLimited,
  type Reported,
  TimedOut,
  Unavailable,
} from "./errors.js";

/** A day such as "2026-03-01", or an instant. */
export type Moment = string | Date;

export interface Operation<Result> {
  document: string;
  variables: object;
  /** Whether it changes nothing, and so can be sent again. */
  reads: boolean;
  /** Never set: it carries the type. */
  result?: Result;
}

export interface Options {
  /** These three default to ERSTWHILE_URL, ERSTWHILE_KEY and ERSTWHILE_WORKSPACE. */
  url?: string;
  key?: string;
  workspace?: string;
  /** For each attempt. */
  timeoutMs?: number;
  retries?: number;
}

interface Request {
  path: string;
  body: string | FormData;
  reads: boolean;
  params?: Record<string, string>;
  patient?: boolean;
}

const FIRST_WAIT_SECONDS = 0.2;
const LONGEST_WAIT_SECONDS = 10;
const NEVER_CONNECTED = ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN", "UND_ERR_CONNECT_TIMEOUT"];

function setting(name: string): string | undefined {
  const { process } = globalThis as { process?: { env: Record<string, string | undefined> } };
  return process?.env[`ERSTWHILE_${name}`] || undefined;
}

export class Connection {
  readonly url: string;
  readonly workspace?: string;
  readonly #key: string;
  readonly #timeoutMs: number;
  readonly #retries: number;

  constructor(options: Options = {}) {
    this.url = (options.url ?? setting("URL") ?? "http://127.0.0.1:8765").replace(/\/+$/, "");
    this.workspace = options.workspace ?? setting("WORKSPACE");
    this.#key = (options.key ?? setting("KEY") ?? "").trim();
    this.#timeoutMs = options.timeoutMs ?? 30_000;
    this.#retries = options.retries ?? 2;
    if (!/^https?:\/\//.test(this.url)) {
      throw new BadInput("The service's address must begin with http:// or https://.");
    }
    if (/[^ -~]/.test(this.#key)) throw new BadInput("The key holds a character that no key has.");
  }

  /** The value of its root field. With several, they come by name. */
  async run<Result>({ document, variables, reads }: Operation<Result>): Promise<Result> {
    // What is null is left out, so that the service's default counts.
    const given = Object.fromEntries(Object.entries(variables).filter(([, v]) => v != null));
    const body = JSON.stringify({ query: document, variables: given });
    const { data } = await this.post<{ data?: object }>({ path: "/graphql", body, reads });
    const values = Object.values(data ?? {});
    if (!values.length) throw new Unavailable(`${this.url} does not answer as Erstwhile does.`);
    return (values.length === 1 ? values[0] : data) as Result;
  }

  protected async post<Body>(request: Request): Promise<Body> {
    for (let attempt = 0; ; attempt++) {
      try {
        return await this.#once<Body>(request);
      } catch (error) {
        const passing = error instanceof Unavailable || error instanceof RateLimited;
        if (!passing || error instanceof TimedOut || !(request.reads || error.undone)) throw error;
        const wait = error.retryAfter ?? FIRST_WAIT_SECONDS * 2 ** attempt * (1 + Math.random() / 2);
        if (attempt >= this.#retries || wait > LONGEST_WAIT_SECONDS) throw error;
        await new Promise((resume) => setTimeout(resume, wait * 1000));
      }
    }
  }

  async #once<Body>({ path, body, params, patient }: Request): Promise<Body> {
    const query = new URLSearchParams(params);
    if (this.workspace) query.set("workspace", this.workspace);
    const headers = new Headers(this.#key ? { Authorization: `Bearer ${this.#key}` } : {});
    if (typeof body === "string") headers.set("Content-Type", "application/json");
    // A long import sends its progress, since fetch gives up on a server that is silent.
    if (patient) headers.set("Accept", "application/x-ndjson");
    const signal = patient ? null : AbortSignal.timeout(this.#timeoutMs);
    let response: Response;
    let text: string;
    try {
      const options = { method: "POST", redirect: "manual", headers, body, signal } as const;
      response = await fetch(`${this.url}${path}?${query}`, options);
      text = await response.text();
    } catch (cause) {
      if (signal?.aborted) throw new TimedOut(`Erstwhile at ${this.url} did not answer in time.`);
      const code = (cause as { cause?: { code?: string } }).cause?.code ?? "no answer";
      const error = new Unavailable(`Erstwhile does not answer at ${this.url} (${code}).`, { cause });
      throw Object.assign(error, { undone: NEVER_CONNECTED.includes(code) });
    }
    return bodyOf<Body>(response, patient ? (text.trim().split("\n").at(-1) ?? "") : text);
  }
}

function bodyOf<Body>(response: Response, text: string): Body {
  let body: { errors?: Reported[] } | null = null;
  try {
    body = JSON.parse(text);
  } catch {
    // It is told below, with its status.
  }
  const reported = body?.errors?.[0];
  if (!reported && response.ok && body && typeof body === "object") return body as Body;
  const Kind = [502, 503, 504].includes(response.status) ? Unavailable : ErstwhileError;
  const error = reported
    ? errorFor(reported)
    : new Kind(`HTTP ${response.status}: ${text.slice(0, 300)}`);
  const wait = response.headers.get("retry-after") ?? "";
  if (/^\d+$/.test(wait)) error.retryAfter = Number(wait);
  throw error;
}
