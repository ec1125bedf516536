import { readFile } from "node:fs/promises";
import { compare } from "../src/pages/evidence/comparing";
import { button, expect, expectUsable, open, panel, test, valued } from "./harness";

test("a fact is corrected, ended or denied after a preview, and each is undone", async ({
  page,
  space,
}) => {
  const verdicts = page
    .getByRole("region", { name: "What will change" })
    .locator("td > div > span .badge");
  const title = page.getByRole("heading", { level: 1 });
  const fee = (value: string) => space.verdict("Acme", "fee", value);
  async function change(expected: string[]) {
    await button(page, "Show what will change").click();
    await expect(verdicts).toHaveText(expected);
    expect(await fee("$14,500")).toBe("CURRENT");
    await button(page, "Make this change").click();
    await expect(button(page, "Undo")).toBeVisible();
    expect(await fee("$14,500")).toBe("STALE");
  }
  async function undo() {
    await button(page, "Undo").click();
    await expect(button(page, "Undo")).toHaveCount(0);
    await expect(title).toContainText("$14,500");
    expect(await fee("$14,500")).toBe("CURRENT");
  }
  await space.claim([valued("Acme", "fee", "$12,000")]);
  await space.claim([valued("Acme", "fee", "$14,500")]);
  await space.ask(
    'mutation { verifyAndLog(agent: "Billing bot", claim: {subject: "Acme", predicate: "fee", value: "$14,500"}) { verdict } }',
  );
  await open(page, { workspace: space.name });
  await page.getByRole("link", { name: /14,500/ }).click();

  await button(page, "Correct").click();
  await page.getByLabel("Right answer").fill("$15,000");
  await change(["Current", "Stale", "Unsupported", "Current"]);
  await expect(title).toContainText("$15,000");
  await expect(page.getByRole("list", { name: "Versions" }).locator("strong")).toHaveText([
    "Recorded",
    "Revised",
    "Recorded",
    "Revised",
    "Updated",
  ]);
  await page.getByRole("link", { name: "Relied on" }).click();
  await expect(page.getByRole("list", { name: "Checks" })).toContainText(
    /Since revised.*Billing bot.*Holds now.*15,000/,
  );
  await page.goBack();
  await undo();
  await expect(page.getByRole("list", { name: "Versions" })).toContainText(/Updated.*Restored/);

  await button(page, "End").click();
  await page.getByLabel("Last day").fill("2001-01-01");
  await button(page, "Show what will change").click();
  await expect(page.locator(".field").getByRole("alert")).toContainText("before this began");
  await expectUsable(page);
  await page.getByLabel("Last day").fill("");
  await change(["Current", "Stale"]);
  await undo();
  await button(page, "Never true").click();
  await change(["Current", "Stale"]);

  await page.getByLabel("Believed on").fill("2026-01-01");
  await expect(page.getByRole("main").getByRole("button")).toHaveCount(0);
});

test("a corrected statement's or note's new words are shown once", async ({ page, space }) => {
  const { ingest } = await space.ask(`mutation {
    ingest(messages: [{
      text: "Never load the van before it has been swept.", source: {kind: PERSON, author: "Ana", system: "chat"}
    }]) { added { id } }
  }`);
  const { remember } = await space.ask(`mutation {
    remember(text: "We serve tea before a review.", source: {kind: PERSON, author: "Ana", system: "chat"}) {
      memory { id }
    }
  }`);
  const words = "Always sweep the yard before a delivery.";
  for (const { id } of [ingest.added[0], remember.memory]) {
    await open(page, { workspace: space.name, page: "evidence", memory: id });
    await button(page, "Correct").click();
    await page.getByLabel("Right wording").fill(words);
    await button(page, "Show what will change").click();
    await expect(page.getByRole("cell").filter({ hasText: words })).toHaveCount(1);
  }
});

test("entities are merged from a suggestion, parted again and renamed", async ({ page, space }) => {
  await space.claim([
    valued("Tidewater Foods", "fee", "$900"),
    valued("Tidewater", "terms", "30 days"),
  ]);
  await open(page, { workspace: space.name, page: "entities" });
  await button(page, "Merge").click();
  await expect(page.getByRole("dialog")).toContainText(/\$900.*30 days/);
  await button(page, "Merge them").click();
  await expect(panel(page, "Merged into it")).toContainText("Merged by local");
  expect(await space.verdict("Tidewater Foods", "terms", "30 days")).toBe("CURRENT");
  await expectUsable(page);
  await button(page, "Undo the merge").click();
  await expect(panel(page, "Merged into it")).toContainText("Nothing.");

  await page.getByLabel("Name", { exact: true }).fill("Tidewater Group");
  await page.getByLabel("Kind").selectOption("Organisation");
  await button(page, "Save").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Tidewater Group");
  await page.getByLabel("Another name").fill("TWG");
  await button(page, "Add alias").click();
  await expect(button(page, "Remove TWG")).toBeVisible();
  await button(page, "Remove Tidewater Foods").click();
  await expect(button(page, "Remove Tidewater Foods")).toHaveCount(0);
  expect((await space.ask('{ entity(name: "twg") { kind aliases } }')).entity).toEqual({
    kind: "ORGANISATION",
    aliases: ["TWG"],
  });
});

test("a source is found, read with its statements' fates, compared and erased", async ({
  page,
  space,
}) => {
  const wiki = { kind: "DOCUMENT", author: "Handbook", externalId: "page-1" };
  await space.say("The Acme fee is $900. Globex is based in Porto.", wiki);
  await space.say("The Acme fee is $900. Globex is based in Lisbon.", wiki);
  await space.say("The Acme fee is $950.");
  await open(page, { workspace: space.name, page: "evidence", q: "nowhere" });
  await expect(page.getByText("No source has all of those words")).toBeVisible();
  await page.getByLabel("Words in a source").fill("handbook lisbon");
  await page.keyboard.press("Enter");
  await page.getByRole("link", { name: /Lisbon/ }).click();
  await expect(panel(page, "Original text").locator(".badge")).toHaveText(["Revised", "Stands"]);
  await expect(page.getByText(/^Replaced by/)).toContainText("$950");
  await button(page, "Compare editions").click();
  await expect(page.getByLabel("Compare with")).toBeFocused();
  await expect(page.locator("del, ins")).toHaveText(["Porto", "Lisbon"]);
  await page.getByRole("link", { name: "Stands" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("based in Lisbon");
  await page.goBack();

  await button(page, "Erase").click();
  await expect(page.getByRole("region", { name: "Gone from every date" })).toContainText("Lisbon");
  await expect(button(page, "Erase for good")).toBeDisabled();
  await page.getByLabel(/to confirm/).fill("erase");
  await button(page, "Erase for good").click();
  await expect(page.getByRole("list", { name: "Receipts" })).toContainText(
    "local erased one source",
  );
  expect(
    (await space.ask('{ sources(matching: "lisbon") { nodes { id } } }')).sources.nodes,
  ).toEqual([]);
});

test("editions differ by words in an edited sentence, and by whole sentences elsewhere", () => {
  const older = "# Fees\n\nThe van is kept in the yard. The fee is $9 a day. Pay on Friday.";
  const newer = "# Fees\n\nAsk the desk for a form.\n* The fee is $12 a day. Pay on Friday.";
  const parts = compare(older, newer);
  const values = (side: "added" | "removed", kept = true) =>
    parts.filter((part) => Boolean(part[side]) === kept).map(({ value }) => value);
  expect(values("removed")).toEqual(["The van is kept in the yard. ", "9"]);
  expect(values("added")).toEqual(["Ask the desk for a form.\n", "* ", "12"]);
  expect([values("added", false).join(""), values("removed", false).join("")]).toEqual([
    older,
    newer,
  ]);
});

test("the policy is previewed and saved, and the workspace exported and deleted", async ({
  page,
  browserName,
  space,
}) => {
  await space.claim([valued("Acme", "fee", "$900", { kind: "AGENT", author: "bot" })]);
  await open(page, { workspace: space.name, page: "settings" });
  await button(page, "Add a rank").click();
  await button(page, "Show what will change").click();
  await expect(page.getByRole("group", { name: "rank 1" }).getByRole("alert")).toContainText(
    "at least one",
  );
  await page.getByLabel("Author").fill("bot");
  await button(page, "Add a predicate").click();
  await page.getByLabel("Name", { exact: true }).fill("audited by");
  await button(page, "Show what will change").click();
  await expect(page.getByRole("cell")).toHaveText([/^Unsupported/, /^Current/]);
  await expectUsable(page);
  expect(await space.verdict("Acme", "fee", "$900")).toBe("UNSUPPORTED");
  await button(page, "Save the policy").click();
  await expect(page.getByLabel("Name", { exact: true })).toHaveValue("audited_by");
  expect(await space.verdict("Acme", "fee", "$900")).toBe("CURRENT");

  // Firefox saves the file too, but does not tell Playwright.
  if (browserName !== "firefox") {
    const download = page.waitForEvent("download");
    await button(page, "Download").click();
    expect(await readFile(await (await download).path(), "utf8")).toContain("$900");
  }

  await button(page, "Delete").click();
  await page.getByLabel(/to confirm/).fill(space.name);
  await button(page, "Delete for good").click();
  await expect(page.getByRole("dialog")).toContainText("1 source, 1 fact and 1 name.");
  await button(page, "Close").click();
  await expect(page.getByRole("heading", { name: "Timeline" })).toBeVisible();
  await expect(page.getByRole("option", { name: space.name })).toHaveCount(0);
});
