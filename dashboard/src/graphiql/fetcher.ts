import { createGraphiQLFetcher, type Fetcher } from "@graphiql/toolkit";
import { type DocumentNode, GraphQLError, getOperationAST, parse } from "graphql";
import { address, socket } from "../api/client";
import { authorization } from "../api/key";
import { MADE_UP } from "./examples";

const DEMO_ONLY =
  "This example stores a made-up fact, so it runs only in the demo. Pick the demo workspace, or give your own text.";

function parsed(query: string): DocumentNode | undefined {
  try {
    return parse(query);
  } catch {
    return undefined; // The server says what is wrong with it.
  }
}

/** GraphiQL reads its editor a moment after each change. Until then it offers the operation's name
 * and kind from the text before, such as another tab's, so both are taken from the text itself. */
export function fetcherFor(workspace: string | undefined, demo: boolean): Fetcher {
  const fetcher = createGraphiQLFetcher({
    url: address("graphql", { workspace }).href,
    headers: authorization(),
    wsClient: socket(workspace),
    enableIncrementalDelivery: false,
  });
  return (request, options) => {
    const documentAST = parsed(request.query);
    const operation =
      documentAST &&
      (getOperationAST(documentAST, request.operationName) ?? getOperationAST(documentAST));
    // Tabs are kept from one workspace to the next, so leaving the example out would not do.
    const madeUp = operation?.operation === "mutation" && request.query.includes(MADE_UP);
    if (madeUp && !demo) return Promise.resolve({ errors: [new GraphQLError(DEMO_ONLY)] });
    return fetcher(
      { ...request, operationName: operation?.name?.value },
      { ...options, documentAST },
    );
  };
}
