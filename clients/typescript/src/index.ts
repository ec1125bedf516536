export * from "./client.js";
export {
  BadInput,
  Conflict,
  ErstwhileError,
  Forbidden,
  LimitExceeded,
  NotFound,
  RateLimited,
  TimedOut,
  Unauthenticated,
  Unavailable,
} from "./errors.js";
export * from "./guard.js";
export type * from "./operations.js";
export type { Moment, Operation, Options } from "./protocol.js";
