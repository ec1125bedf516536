import { partsOf } from "../src/pages/guard/parts";
import { button, expect, expectUsable, open, panel, test } from "./harness";

const RULE = "Never load the van before it has been swept.";
const LIFTED = "From now on you can load the van without sweeping it first.";

test("a judged verdict and a judged change show both passages, and are overruled", async ({
  page,
  space,
}) => {
  const verdict = page.locator(".banner h2");
  const side = (name: string) => page.getByRole("region", { name, exact: true });
  async function overrule(name: string) {
    await side(name).getByRole("button", { name: "Overrule" }).click();
    await page.getByLabel("What this passage does").selectOption("Is about something else");
    await button(page, "Save").click();
    await expect(panel(page, "Overruled by a reviewer")).toContainText(/From now on.*local/);
  }
  await space.say(RULE, { statedAt: "2026-01-05" });
  await space.say(LIFTED, { statedAt: "2026-02-05", author: "Rafi" });
  await open(page, { workspace: space.name, page: "settings" });
  await expect(panel(page, "Reading backlog")).toContainText("Every statement has been compared");

  await open(page, { workspace: space.name, page: "guard", q: RULE });
  await expect(verdict).toHaveText(/^Stale/);
  await page.getByText("Why", { exact: true }).click();
  await expect(side("For it")).toContainText(/Never load.*Says it.*Score [01]\.\d\d.*judge-\w+/);
  await expect(side("Against it")).toContainText(/From now on.*Score [01]\.\d\d/);
  await expectUsable(page);
  await overrule("Against it");
  await expect(verdict).toHaveText(/^Current/);
  await button(page, "Undo").click();
  await expect(verdict).toHaveText(/^Stale/);

  await page.getByRole("link", { name: RULE }).click();
  await expect(side("Earlier")).toContainText(RULE);
  await expect(side("Later")).toContainText(/From now on.*Score [01]\.\d\d.*judge-\w+/);
  await overrule("Later");
  await expect(page.locator(".page-head")).not.toContainText("Ended");
  await button(page, "Undo").click();
  await expect(page.locator(".page-head")).toContainText("Ended 4 Feb 2026");
  await button(page, "True on").click();
  await page.getByLabel("True on").fill("2026-03-01");
  await expect(page.getByRole("banner")).toContainText("1 Mar 2026");
  await expect(side("Later")).toBeVisible();
  await expect(button(page, "Overrule")).toHaveCount(0);
});

test("a document is checked sentence by sentence, and nothing is stored", async ({
  page,
  space,
  allowed,
}) => {
  allowed.push(/status of 422/);
  const file = (name: string, text: string) => ({
    name,
    mimeType: "text/plain",
    buffer: Buffer.from(text),
  });
  const wiki = { kind: "DOCUMENT", author: "Wiki", statedAt: "2026-01-05" };
  const { ingest } = await space.say("The Acme fee is $900. Globex is based in Porto.", wiki);
  await space.say("The Acme fee is now $950.");
  await open(page, { workspace: space.name, page: "guard" });
  await page.getByLabel("Statement or draft").fill("Not sent yet");
  await button(page, "A document").click();
  // The first paragraph is long enough for the last to be checked in a request of its own.
  const text = `# Clients 🚚\n\nGlobex is based in Porto. Owls hoot at dusk.${" ".repeat(600)}\n\nThe Acme fee is $900.`;
  await page
    .locator("[type=file]")
    .setInputFiles([file("clients.md", text), file("broken.pdf", "%PDF-1.7 and no more")]);
  await expect(page.getByRole("alert")).toContainText("broken.pdf:");
  await expect(page.locator(".banner")).toContainText(
    /1 statement is out of date.*1 current, 0 conflicted, 1 not established/,
  );
  await expect(page.locator("mark[data-tone=bad]")).toHaveText(/^The Acme fee is \$900\.?$/);
  await expect(panel(page, "Out of date")).toContainText(/Use instead.*\$950/);
  expect((await space.ask("{ sources { nodes { id } } }")).sources.nodes).toHaveLength(2);
  await page.reload();
  await expect(panel(page, "clients.md").locator(".badge")).toHaveText(["Current", "Stale"]);
  await button(page, "A text").click();
  await expect(page.getByLabel("Statement or draft")).toHaveValue("Not sent yet");

  await open(page, { workspace: space.name, page: "evidence", source: ingest.sources[0].id });
  await page.getByRole("link", { name: "Check every sentence" }).click();
  await expect(page.locator(".prose .badge")).toHaveText(["Stale", "Current"]);
});

test("a document's parts hold all its words, and none is too long to check", () => {
  for (const unit of ["A rule. ", "- 🚚 item\n", "Two\n\n", "🚚", "word "]) {
    const whole = `x${unit.repeat(9000)}`;
    const [points, parts] = [[...whole], partsOf(whole)];
    expect(parts.map(({ text }) => text).join("")).toBe(whole);
    for (const { start, text } of parts) {
      expect(points.slice(start, start + [...text].length).join("")).toBe(text);
      expect([...text].length).toBeLessThanOrEqual(20_000);
    }
  }
});
