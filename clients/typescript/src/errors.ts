// One class for each of the service's error codes.

export class ErstwhileError extends Error {
  code = "ERROR";
  /** The path of the argument at fault, where there is one. */
  argument?: string;
  /** In seconds. */
  retryAfter?: number;
  /** Whether the service surely did nothing, so that even a write can be sent again. */
  undone = false;

  constructor(message: string, options?: ErrorOptions) {
    super(message, options);
    this.name = new.target.name;
  }
}

export class BadInput extends ErstwhileError {
  override code = "BAD_INPUT";
}
export class LimitExceeded extends BadInput {}
export class NotFound extends ErstwhileError {}
export class Conflict extends ErstwhileError {}
export class Unauthenticated extends ErstwhileError {}
export class Forbidden extends ErstwhileError {}
export class RateLimited extends ErstwhileError {
  override undone = true;
}
/** The service, or something that it needs, does not answer. */
export class Unavailable extends ErstwhileError {
  override code = "UNAVAILABLE";
}
/** A write may have been stored all the same. */
export class TimedOut extends Unavailable {
  override code = "TIMED_OUT";
}

const KINDS: Record<string, typeof ErstwhileError | undefined> = {
  BAD_INPUT: BadInput,
  BAD_QUERY: BadInput,
  BAD_MOMENT: BadInput,
  UNREADABLE_FILE: BadInput,
  LIMIT_EXCEEDED: LimitExceeded,
  NOT_FOUND: NotFound,
  CONFLICT: Conflict,
  UNAUTHENTICATED: Unauthenticated,
  FORBIDDEN: Forbidden,
  RATE_LIMITED: RateLimited,
  UNAVAILABLE: Unavailable,
};

export interface Reported {
  message: string;
  extensions?: { code?: string; argument?: string };
}

/** From an entry of `errors`, which every route gives in GraphQL's shape. */
export function errorFor({ message, extensions }: Reported): ErstwhileError {
  const code = extensions?.code ?? "ERROR";
  const error = new (KINDS[code] ?? ErstwhileError)(message);
  return Object.assign(error, { code, argument: extensions?.argument });
}
