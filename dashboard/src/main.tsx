import "@fontsource-variable/inter";
import "@fontsource-variable/source-serif-4";
import "./styles/index.css";
import { MutationCache, QueryCache, QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { hasCode } from "./api/client";
import { FIRST_KEY } from "./api/key";
import { App, START } from "./shell/App";
import { applyTheme } from "./shell/Theme";

/** A key can be revoked while a page is open. Starting again brings up the prompt. */
function askForKeyIfRefused(error: Error): void {
  // A read can be refused just before the first key arrives, whose secret the prompt would hide.
  if (client.isMutating({ mutationKey: FIRST_KEY })) return;
  if (hasCode(error, "UNAUTHENTICATED") && client.getQueryState(START)?.status === "success") {
    client.invalidateQueries({ queryKey: START });
  }
}

const client = new QueryClient({
  queryCache: new QueryCache({ onError: askForKeyIfRefused }),
  mutationCache: new MutationCache({ onError: askForKeyIfRefused }),
  defaultOptions: {
    // The service is usually on this machine, so it answers when the browser is offline too.
    queries: { retry: false, staleTime: 5_000, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

applyTheme();
createRoot(document.getElementById("root") as HTMLElement).render(
  <QueryClientProvider client={client}>
    <App />
  </QueryClientProvider>,
);
