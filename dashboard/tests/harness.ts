import { randomUUID } from "node:crypto";
import AxeBuilder from "@axe-core/playwright";
import { type APIRequestContext, test as base, expect, type Page } from "@playwright/test";

export { expect };

/** A workspace of a test's own. The demo is only ever read. */
export class Space {
  constructor(
    private readonly request: APIRequestContext,
    readonly name = `browser-${randomUUID().slice(0, 8)}`,
  ) {}

  async create() {
    await this.ask(
      'mutation($name: String!) { createWorkspace(name: $name, timezone: "America/Los_Angeles") { name } }',
      { name: this.name },
    );
    return this;
  }

  delete() {
    return this.ask(
      "mutation($name: String!) { deleteWorkspace(name: $name, confirm: $name) { name } }",
      { name: this.name },
    );
  }

  async ask(query: string, variables: object = {}) {
    const headers = { "X-Workspace": this.name };
    const answer = await (
      await this.request.post("/graphql", { headers, data: { query, variables } })
    ).json();
    expect(answer.errors).toBeUndefined();
    return answer.data;
  }

  say(text: string, source: object = {}) {
    const message = {
      text,
      source: { kind: "PERSON", author: "Ana Reyes", system: "chat", ...source },
    };
    return this.ask(
      "mutation($message: MessageInput!) { ingest(messages: [$message]) { sources { id } } }",
      { message },
    );
  }

  claim(assertions: object[]) {
    return this.ask(
      "mutation($assertions: [AssertionInput!]!) { assertClaims(assertions: $assertions) { duplicates } }",
      { assertions },
    );
  }

  async verdict(subject: string, predicate: string, value: string): Promise<string> {
    const query = "query($claim: ClaimInput) { verify(claim: $claim) { verdict } }";
    return (await this.ask(query, { claim: { subject, predicate, value } })).verify.verdict;
  }
}

export function valued(subject: string, predicate: string, value: string, source: object = {}) {
  return {
    claim: { subject, predicate, value },
    source: { kind: "PERSON", author: "Ana Reyes", system: "chat", ...source },
  };
}

/** In Firefox `fill` assigns the value, which React takes for its own doing and ignores. */
function letReactSeeFills() {
  type Tracked = { _valueTracker?: { setValue: (value: string) => void } };
  const forget = ({ isTrusted, target }: Event) =>
    isTrusted || (target as Tracked)._valueTracker?.setValue("\0");
  addEventListener("input", forget, { capture: true });
}

type Fixtures = {
  space: Space;
  /** Console errors that the test provokes on purpose. */
  allowed: RegExp[];
};

/** Every test fails on a console error or on a request to another host. */
export const test = base.extend<Fixtures>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads what a fixture needs from it
  allowed: ({}, use) => use([]),
  page: async ({ page, baseURL, browserName, allowed }, use) => {
    if (browserName === "firefox") await page.addInitScript(letReactSeeFills);
    const faults: string[] = [];
    const own = (url: string) =>
      url.startsWith("data:") || new URL(url).host === new URL(baseURL ?? "").host;
    page.on("console", (line) => line.type() === "error" && faults.push(line.text()));
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => own(request.url()) || faults.push(`Outside: ${request.url()}`));
    page.on("websocket", (socket) => own(socket.url()) || faults.push(`Outside: ${socket.url()}`));
    await use(page);
    expect(faults.filter((fault) => !allowed.some((each) => each.test(fault)))).toEqual([]);
  },
  space: async ({ request }, use) => {
    await use(await new Space(request).create());
  },
});

export async function open(page: Page, place: Record<string, string>) {
  await page.goto(`/?${new URLSearchParams({ workspace: "demo", ...place })}`);
}

export function button(page: Page, name: string) {
  return page.getByRole("button", { name, exact: true });
}

export function panel(page: Page, name: string) {
  return page.locator("section", { has: page.getByRole("heading", { name, exact: true }) });
}

async function seriousFindings(axe: AxeBuilder): Promise<string[]> {
  return (await axe.analyze()).violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}

/** As the page's own switch does. Firefox cannot be told to prefer the dark. */
function setTheme(page: Page, theme: string) {
  return page
    .locator("html")
    .evaluate((root, name) => root.setAttribute("data-theme", name), theme);
}

/** Runs axe on the page as it stands, then checks its contrast in the dark and its fit on a phone. */
export async function expectUsable(page: Page) {
  await expect(page.locator("[aria-busy=true]")).toHaveCount(0);
  const axe = () => new AxeBuilder({ page }).setLegacyMode();
  expect(await seriousFindings(axe())).toEqual([]);
  await setTheme(page, "dark");
  expect(await seriousFindings(axe().withRules("color-contrast"))).toEqual([]);
  await setTheme(page, "");
  await page.setViewportSize({ width: 360, height: 720 });
  await expect
    .poll(() => page.evaluate(() => document.documentElement.scrollWidth))
    .toBeLessThanOrEqual(360);
  await page.setViewportSize({ width: 1280, height: 720 });
}

/** Changes the real answer to one operation, for a state that the shared service cannot be put in. */
// biome-ignore lint/suspicious/noExplicitAny: each operation's answer has a shape of its own
export function rewrite(page: Page, operation: string, change: (data: any) => unknown) {
  return page.route("**/graphql*", async (route) => {
    if (!route.request().postData()?.includes(operation)) return route.fallback();
    const json = await (await route.fetch()).json();
    change(json.data);
    await route.fulfill({ json });
  });
}
