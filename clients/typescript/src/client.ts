import { BadInput } from "./errors.js";
import * as ops from "./operations.js";
import { Connection, type Moment } from "./protocol.js";

export interface Remembering extends Omit<ops.RememberVariables, "text" | "source"> {
  author?: string;
  /** AGENT unless given, so that nothing is trusted by accident. */
  kind?: ops.SourceKind;
  system?: string;
  personal?: boolean;
  statedAt?: Moment;
}

export interface Importing {
  author?: string;
  kind?: ops.SourceKind;
  system?: string;
  visibility?: ops.Visibility;
  dayFirst?: boolean;
  keepBoth?: boolean;
  statedAt?: Moment;
  replay?: boolean;
  /** Replays: each message is recorded at its own time, and one that has none at this. */
  asOf?: Moment;
}

type Count = "files" | "total" | "imported" | "edited" | "duplicates" | "pending" | "held";
type Effect = "added" | "confirmed" | "ended" | "revised" | "contested";

export interface ImportReport extends Record<Count | Effect, number> {
  problems: Array<{ file: string; code: string; message: string }>;
  notices: Array<{ file: string; message: string; count: number }>;
  recordedAt: string | null;
}

export interface Verifying extends Omit<ops.VerifyVariables, "statement"> {
  /** Logs the verdict under this name. */
  agent?: string;
}

export type CallChecking = Verifying & Omit<ops.VerifyCallVariables, "tool" | "arguments">;

export class Erstwhile extends Connection {
  /** Stores a text as one memory. `asOf` records it at a moment after the last write. */
  remember(text: string, options: Remembering = {}): Promise<ops.Remembered> {
    const { kind = "AGENT", author = "agent", system = "client", ...others } = options;
    const { statedAt, personal, ...rest } = others;
    const visibility = personal ? "PERSONAL" : "SHARED";
    const source = { kind, author, system, statedAt, visibility } as const;
    return this.run(ops.remember({ ...rest, text, source }));
  }

  /** Imports files and archives, by name. It takes as long as it needs, whatever `timeoutMs` is. */
  importFiles(files: Record<string, Blob | string>, options: Importing = {}): Promise<ImportReport> {
    const { asOf, ...rest } = options;
    const given = Object.entries({ ...(asOf && { statedAt: asOf, replay: true }), ...rest });
    const params: Record<string, string> = {};
    for (const [name, value] of given) {
      if (value != null) params[name] = value instanceof Date ? value.toISOString() : `${value}`;
    }
    const body = new FormData();
    for (const [name, content] of Object.entries(files)) {
      body.append("file", new Blob([content]), name);
    }
    return this.post({ path: "/import", body, params, reads: false, patient: true });
  }

  /** Finds what bears on a question. A hit may be over or in doubt: its tag tells. */
  recall(query: string, options: Omit<ops.RecallVariables, "query"> = {}): Promise<ops.Hit[]> {
    return this.run(ops.recall({ ...options, query }));
  }

  /** Checks what is about to be said or done. */
  async verify(statement: string, options: Verifying = {}): Promise<ops.Verification> {
    const agent = loggedAs(options);
    const given = { ...options, statement };
    return this.run(agent ? ops.verifyAndLog({ ...given, agent }) : ops.verify(given));
  }

  /** Checks a tool call. Go by the result's `action`. */
  async verifyCall(
    tool: string,
    args: object | string,
    options: CallChecking = {},
  ): Promise<ops.CallVerification> {
    const agent = loggedAs(options);
    const text = typeof args === "string" ? args : JSON.stringify(args, plain);
    const given = { ...options, tool, arguments: text };
    return this.run(agent ? ops.verifyCallAndLog({ ...given, agent }) : ops.verifyCall(given));
  }

  /** A page of what was recorded, ended or revised. Null for an unknown entity. */
  timeline(options: ops.TimelineVariables = {}): Promise<ops.Timeline | null> {
    return this.run(ops.timeline(options));
  }

  /** A page of changes. Give its `pageInfo.endCursor` as `after` next time. */
  changes(options: ops.ChangesVariables = {}): Promise<ops.Changes> {
    return this.run(ops.changes(options));
  }
}

function loggedAs({ agent, asOf, validAt }: Verifying): string | undefined {
  if (agent && (asOf || validAt)) {
    throw new BadInput("Only the present is logged. Leave out either agent or the moment.");
  }
  return agent;
}

/** JSON would make an empty object of a Set or a Map, and so leave it unchecked. */
function plain(_: string, value: unknown): unknown {
  if (value instanceof Set) return [...value];
  if (value instanceof Map) return Object.fromEntries(value);
  return typeof value === "bigint" ? `${value}` : value;
}
