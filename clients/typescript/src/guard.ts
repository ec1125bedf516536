import type { CallChecking, Erstwhile } from "./client.js";
import type { CallVerification } from "./operations.js";

/** The tool was not called. Its message is written for the agent to read. */
export class Blocked extends Error {
  override name = "Blocked";

  /** Without `check` there was no verdict, and `cause` says why. */
  constructor(
    message: string,
    readonly check?: CallVerification,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }

  get replacement(): string | undefined {
    return this.check?.replacement?.content ?? undefined;
  }
}

/** Wraps a tool so that it runs only if Erstwhile allows the call. */
export function guard<Args extends object, Rest extends unknown[], Result>(
  client: Erstwhile,
  name: string,
  tool: (args: Args, ...rest: Rest) => Result,
  options: CallChecking = {},
): (args: Args, ...rest: Rest) => Promise<Awaited<Result>> {
  return async (args, ...rest): Promise<Awaited<Result>> => {
    const check = await client.verifyCall(name, args, options).catch((cause: Error) => {
      const message = `${name} was not called, as it could not be checked. ${cause.message}`;
      throw new Blocked(message, undefined, { cause });
    });
    if (check.action !== "ALLOW") throw new Blocked(check.advice, check);
    return await tool(args, ...rest);
  };
}
