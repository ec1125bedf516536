import type { MessageInput } from "../../../generated/graphql";
import { go, usePlace } from "../../place";
import { useWorkspace } from "../../workspace";

/** A branch lives in the URL, one supposition a line, so that it can be sent to a colleague. */
export function useBranch() {
  const { suppose, without } = usePlace();
  const { user } = useWorkspace();
  const said = suppose?.split("\n") ?? [];
  const withhold = without?.split("\n") ?? [];
  const source = { kind: "PERSON", author: user, system: "what-if" } as const;
  const lines = (list: string[]) => [...new Set(list)].join("\n");
  return {
    said,
    withhold,
    empty: said.length + withhold.length === 0,
    variables: { messages: said.map((text): MessageInput => ({ text, source })), withhold },
    setSaid: (list: string[]) => go({ suppose: lines(list) }),
    setWithheld: (list: string[]) => go({ without: lines(list) }),
  };
}
