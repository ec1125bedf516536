import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { type APIRequestContext, test as base, expect, type Page } from "@playwright/test";
import type Axe from "axe-core";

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

const AXE = readFileSync("node_modules/axe-core/axe.min.js", "utf8");
declare const axe: typeof Axe;

/** Loading axe, and describing all that passes, would each cost more than the checks. */
async function seriousFindings(page: Page, only: Axe.RunOptions = {}): Promise<string[]> {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(`${AXE};0`);
  return page.evaluate(async (options) => {
    const { violations } = await axe.run({ ...options, resultTypes: ["violations"] });
    return violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  }, only);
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
  expect(await seriousFindings(page)).toEqual([]);
  await setTheme(page, "dark");
  expect(await seriousFindings(page, { runOnly: "color-contrast" })).toEqual([]);
  await setTheme(page, "");
  await page.setViewportSize({ width: 360, height: 720 });
  await expect
    .poll(() => page.evaluate(() => document.documentElement.scrollWidth))
    .toBeLessThanOrEqual(360);
  await page.setViewportSize({ width: 1280, height: 720 });
}

/** From the next load on, changes one operation's answer to a state that the service is not in. */
// biome-ignore lint/suspicious/noExplicitAny: each operation's answer has a shape of its own
export async function rewrite(page: Page, operation: string, change: (data: any) => unknown) {
  // In the page, since Firefox does not show Playwright a request's body.
  await page.exposeFunction(operation, (json: { data: unknown }) => {
    change(json.data);
    return json;
  });
  await page.addInitScript((name) => {
    const send = fetch;
    window.fetch = async (address, init) => {
      const response = await send(address, init);
      if (!`${init?.body}`.includes(name)) return response;
      return Response.json(await Reflect.get(window, name)(await response.json()));
    };
  }, operation);
}

/** Waits until the browser's database holds this many dropped files. */
export function filesKept(page: Page, expected: number) {
  const count = () =>
    new Promise((resolve) => {
      const opening = indexedDB.open("keyval-store");
      opening.onsuccess = () => {
        const counting = opening.result.transaction("keyval").objectStore("keyval").count();
        counting.onsuccess = () => resolve(counting.result);
      };
    });
  return expect.poll(() => page.evaluate(count)).toBe(expected);
}
