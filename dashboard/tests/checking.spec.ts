import { EXAMPLES, MADE_UP } from "../src/graphiql/examples";
import { button, expect, expectUsable, open, panel, test } from "./harness";

test("the guard marks each claim of a draft, with its proof", async ({ page }) => {
  await open(page, { page: "guard" });
  await button(page, "A whole draft").click();
  const verdict = page.getByRole("region", { name: "Verdict" });
  await expect(verdict.locator(".badge")).toHaveText([
    "Current",
    "Stale",
    "Conflicted",
    "Unsupported",
  ]);
  await expect(page.locator(".side", { hasText: "Use instead" })).toContainText("September");
  await expect(page.locator(".side", { hasText: "But also" })).toContainText("8%");
  await expectUsable(page);

  await page.getByLabel("Statement or draft").fill("Proceed with Atlas for warehouse operations.");
  await page.keyboard.press("Control+Enter");
  await expect(page.locator(".side", { hasText: "Use instead" }).first()).toContainText("Nova");
  await page.getByLabel("Believed on").fill("2026-05-11");
  await expect(verdict.getByRole("heading")).toHaveText("Current: safe to act on");
});

test("the Atlas task is blocked and corrected, and the Nova task passes", async ({ page }) => {
  await open(page, { page: "agent" });
  const stages = panel(page, "Trace").locator("li > div > p > strong");
  const last = panel(page, "Trace").getByRole("listitem").last();
  await button(page, "The Atlas task").click();
  await expect(stages).toHaveText([
    "Recall",
    "Draft",
    "Verify",
    "Block",
    "Replace",
    "Correct",
    "Verify",
    "Finish",
  ]);
  await expect(last).toContainText(/Corrected.*Use Nova for warehouse operations/);
  await expectUsable(page);

  await button(page, "The Nova task").click();
  await expect(stages).toHaveText(["Recall", "Draft", "Verify", "Finish"]);
  await expect(last).toContainText("Passed");
  await page.goBack();
  await expect(page.getByLabel("Task")).toHaveValue(/Atlas/);
  await expect(panel(page, "Trace")).toHaveCount(0);

  await page
    .getByLabel("Task")
    .fill(`Hello,${" ".repeat(1500)}\nUse Atlas for warehouse operations.`);
  await button(page, "Run").click();
  await expect(stages.filter({ hasText: "Block" })).toBeVisible();
});

test("a what-if stands beside reality", async ({ page }) => {
  await open(page, { page: "whatif" });
  await button(page, "What if Wren left?").click();
  const differs = panel(page, "What would differ").getByRole("row");
  await expect(differs.filter({ hasText: "leads" }).getByRole("cell")).toHaveText([
    /^Current/,
    /^Stale/,
  ]);
  await expect(panel(page, "Check a statement in both").getByRole("cell")).toHaveText([
    /^Current/,
    /^Stale/,
  ]);
  await expectUsable(page);

  await button(page, "Start again").click();
  await page.getByLabel("Words in the source").fill("discount 8%");
  await page.keyboard.press("Enter");
  await page.getByRole("listitem").filter({ hasText: "8%" }).getByRole("button").click();
  await expect(differs.filter({ hasText: "12%" }).getByRole("cell")).toHaveText([
    /^Conflicted/,
    /^Current/,
  ]);
});

test("GraphiQL runs each of its examples", async ({ page, space }) => {
  const result = page.getByRole("region", { name: "Result Window" });
  async function run(tab: string, expected: RegExp) {
    await page.getByRole("button", { name: tab, exact: true }).click();
    await page.getByRole("button", { name: /Execute query/ }).click();
    await expect(result).toContainText(expected);
    await expect(result).not.toContainText('"errors"');
  }
  await page.goto("/graphql");
  await run("Verify", /"now": "STALE".*"CURRENT"/);
  await run("Recall", /July.*September/);
  await run("TwoDates", /200 ms.*100 ms/);
  await run("Timeline", /"standing": "ENDED"/);
  await run("WhatIf", /"verdictAfter": "STALE"/);
  await run("Run", /"outcome": "CORRECTED"/);

  await page.goto(`/graphql?workspace=${space.name}`);
  await page.getByRole("button", { name: "Ingest", exact: true }).click();
  await page.getByRole("button", { name: /Execute query/ }).click();
  await expect(result).toContainText("runs only in the demo");
  expect((await space.ask("{ sources { nodes { id } } }")).sources.nodes).toEqual([]);
  const own = EXAMPLES.find((example) => example.includes(MADE_UP))?.replace("80 ms", "70 ms");
  expect((await space.ask(own ?? "")).ingest.added).toHaveLength(1);

  await page.goto("/graphql?workspace=nope");
  await expect(page.getByRole("alert")).toHaveText("There is no workspace “nope”.");
});

test("GraphiQL runs a tab in the instant that it is opened", async ({ page }) => {
  const result = page.getByRole("region", { name: "Result Window" });
  async function runAtOnce(tab: string, expected: RegExp) {
    const execute = page.getByRole("button", { name: /Execute query/ });
    await execute.click({ trial: true });
    await page.getByRole("button", { name: tab, exact: true }).evaluate(async (opener) => {
      (opener as HTMLElement).click();
      await Promise.resolve();
      document.querySelector<HTMLElement>(".graphiql-execute-button")?.click();
    });
    await expect(result).toContainText(expected);
  }
  await page.goto("/graphql");
  await runAtOnce("Run", /"outcome": "CORRECTED"/);
  await runAtOnce("TwoDates", /200 ms.*100 ms/);
});

test("a verdict on screen is always new, and of the text on screen", async ({
  page,
  space,
  allowed,
}) => {
  allowed.push(/net::ERR_FAILED/);
  const [text, verdict] = [page.getByLabel("Statement or draft"), page.locator(".banner h2")];
  async function checkAsksAgain(operation: string) {
    // Firefox does not show Playwright a request's body, so the page notes it.
    await page.evaluate(() => {
      const send = fetch;
      window.fetch = (address, init) => {
        document.body.dataset.asked += `${init?.body}`;
        return send(address, init);
      };
      document.body.dataset.asked = "";
    });
    await button(page, "Check").click();
    await expect(page.locator("body")).toHaveAttribute("data-asked", new RegExp(operation));
  }
  const fee = "The Acme fee is $12,000.";
  await space.say(fee);
  await open(page, { workspace: space.name, page: "guard", q: fee });
  await expect(verdict).toHaveText(/^Current/);
  await checkAsksAgain("query Verify");
  await space.say("The Acme fee is now $14,500.");
  await expect(verdict).toHaveText(/^Stale/);

  const long = `Hello,${" ".repeat(1600)}\nThe Acme fee is $14,500.`;
  await text.fill(long);
  await expect(verdict).toHaveCount(0);
  await page.getByRole("link", { name: "Relied on" }).click();
  await page.getByRole("link", { name: "Guard", exact: true }).click();
  await button(page, "Check").click();
  await page.reload();
  await expect(text).toHaveValue(long);
  await expect(verdict).toHaveText(/^Current/);

  await page.route("**/graphql*", (route) => route.abort());
  await expect(page.getByRole("alert")).toContainText("does not answer");
  await expect(verdict).toHaveCount(0);
  await page.unrouteAll();

  await page.getByRole("link", { name: "What-if" }).click();
  await page.getByLabel("Supposition").fill("Ivo Marsh works at Globex.");
  await button(page, "Suppose").click();
  await page.getByLabel("Statement").fill("The Acme fee is $14,500.");
  await button(page, "Check").click();
  const both = panel(page, "Check a statement in both").getByRole("cell");
  await expect(both).toHaveText([/^Current/, /^Current/]);
  await checkAsksAgain("query BothWays");
});
