import { createGraphiQLFetcher, type Fetcher } from "@graphiql/toolkit";
import { type DocumentNode, getOperationAST, parse } from "graphql";
import { address, socket } from "../api/client";
import { authorization } from "../api/key";

function parsed(query: string): DocumentNode | undefined {
  try {
    return parse(query);
  } catch {
    return undefined; // The server says what is wrong with it.
  }
}

/** GraphiQL reads its editor a moment after each change. Until then it offers the operation's name
 * and kind from the text before, such as another tab's, so both are taken from the text itself. */
export function fetcherFor(workspace?: string): Fetcher {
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
    return fetcher(
      { ...request, operationName: operation?.name?.value },
      { ...options, documentAST },
    );
  };
}
