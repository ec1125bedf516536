import {
  button,
  expect,
  expectUsable,
  filesKept,
  open,
  panel,
  rewrite,
  test,
  valued,
} from "./harness";

test("the demo's inbox and contradictions offer edits, but not when pinned", async ({ page }) => {
  await open(page, { page: "inbox" });
  await expect(panel(page, "Waiting for review")).toContainText(/€50,000.*goes against.*€5,000/);
  await button(page, "Edit").click();
  await expectUsable(page);
  await page.getByRole("link", { name: /^Contradictions/ }).click();
  await expect(page.locator(".side")).toHaveText([/12%.*Rafi Sandoval/, /8%.*Lotte Verhaegen/]);
  await expectUsable(page);

  const controls = page.getByRole("main").locator("button, input, textarea");
  await page.getByLabel("Believed on").fill("2026-06-30");
  await expect(controls).toHaveText(["Open", "Settled"]);
  await expect(page.locator(".side")).toHaveCount(2);
  await page.getByRole("link", { name: /^Inbox/ }).click();
  await expect(panel(page, "Waiting for review")).toContainText("€50,000");
  await expect(controls).toHaveCount(0);
});

test("pasted text is stored only after its preview", async ({ page, space }) => {
  const stored = async () => (await space.ask("{ sources { nodes { id } } }")).sources.nodes.length;
  await open(page, { workspace: space.name });
  await expect(page.getByRole("heading", { level: 3 })).toHaveCount(3);
  await page.getByRole("link", { name: "Add something" }).click();
  await page
    .getByLabel("Text to add")
    .fill("Ana: Noor Haddad works at Globex.\nIvo: Never load the van before it has been swept.");
  await button(page, "Preview").click();
  await expect(page.getByRole("region", { name: "Preview" }).locator(".sentence")).toHaveText([
    /Noor Haddad works at Globex/,
    /Never load the van/,
  ]);
  await expectUsable(page);
  expect(await stored()).toBe(0);

  await button(page, "Add to the memory").click();
  await expect(page.getByText("Stored 2 messages. Facts: 2 added.")).toBeVisible();
  await page.getByRole("link", { name: "Check a statement" }).click();
  await expect(page.locator(".banner h2")).toHaveText(/^Current/);
  await page.getByRole("link", { name: "Timeline" }).click();
  await expect(page.getByRole("listitem")).toHaveCount(2);
});

test("what is typed and dropped is kept, and a bad file is named", async ({ page, space }) => {
  async function drop(content: string, name: string) {
    const dataTransfer = await page.evaluateHandle(
      (file) => {
        const dropped = new DataTransfer();
        dropped.items.add(new File([file.content], file.name));
        return dropped;
      },
      { content, name },
    );
    await page.getByLabel("Text to add").dispatchEvent("drop", { dataTransfer });
  }
  await page.request.post(`/import?workspace=${space.name}&name=notes.md&visibility=PERSONAL`, {
    data: "The Acme fee is $700.",
    headers: { "Content-Type": "application/octet-stream" },
  });
  await open(page, { workspace: space.name, page: "inbox" });
  await page.getByLabel("Text to add").fill("Noor Haddad works at Globex.");
  await drop("Initech is based in Porto.", "notes.md");
  await drop("subject,predicate,value\nDepot,rent,$900\n", "rents.csv");
  await drop("%PDF-1.7 and no more", "broken.pdf");
  await page.getByText("Who said it, and when").click();
  await page.getByLabel("Visible to").selectOption("Only me");
  await page.getByRole("link", { name: "Search" }).click();
  await page.goBack();
  const files = page.getByRole("list", { name: "Files to add" }).getByRole("listitem");
  await drop("Taken out again.", "spare.md");
  await button(page, "Remove spare.md").click();
  await expect(files).toHaveCount(3);
  await filesKept(page, 3);
  await page.reload();
  await expect(files).toHaveText([/broken.pdf/, /notes.md/, /rents.csv/]);
  await expect(page.locator("summary")).toContainText("only for you");
  await button(page, "Preview").click();
  await expect(page.getByRole("region", { name: "Preview" })).toContainText("broken.pdf:");
  await expect(page.getByRole("region", { name: "Preview" })).toContainText("$700");
  await expect(page.getByRole("region", { name: "Preview" })).toContainText("was (“Said on”)");
  await button(page, "Keep both files").click();
  await button(page, "Add to the memory").click();
  await expect(page.getByText(/Stored 3 messages \(only for you\)\./)).toBeVisible();
  await expect(page.locator("summary")).toHaveText("Who said it, and when");
  await filesKept(page, 0);
  expect(await space.verdict("Acme", "fee", "$700")).toBe("CURRENT");
  expect(await space.verdict("Depot", "rent", "$900")).toBe("CURRENT");
});

test("a key that speaks as an agent is offered only that", async ({ page, space }) => {
  await rewrite(page, "query Start", ({ system }) =>
    Object.assign(system.caller, { role: "WRITE", highestKind: "AGENT" }),
  );
  await open(page, { workspace: space.name, page: "inbox" });
  await page.getByLabel("Text to add").fill("Noor Haddad works at Globex.");
  await expect(page.locator("[name=kind] option")).toHaveText(["An agent"]);
  await button(page, "Preview").click();
  await button(page, "Add to the memory").click();
  await expect(page.getByText(/Stored 1 message \(from an agent\)/)).toBeVisible();
  await page.getByRole("link", { name: "Settings" }).click();
  await expect(page.getByLabel("What waits in the inbox")).toBeDisabled();
  await expect(page.getByRole("main").getByRole("button")).toHaveCount(0);
});

test("the inbox takes each decision once, as fast as keys come, and undoes one", async ({
  page,
  space,
}) => {
  for (const depot of ["Alder", "Birch", "Cedar"]) {
    await space.claim([valued(depot, "rent", "$900")]);
    await space.claim([valued(depot, "rent", "$100", { kind: "AGENT", author: "bot" })]);
  }
  await open(page, { workspace: space.name, page: "inbox" });
  const items = page.getByRole("list", { name: "Waiting for review" }).getByRole("listitem");
  await expect(items).toHaveText([/Cedar/, /Birch/, /Alder/]);
  await items.first().getByRole("button", { name: "Approve" }).dblclick({ delay: 50 });
  await expect(button(page, "Undo")).toBeEnabled();
  await expect(items).toHaveText([/Birch/, /Alder/]);
  await page.keyboard.press("u");
  await expect(items).toHaveText([/Cedar/, /Birch/, /Alder/]);
  expect(await space.verdict("Cedar", "rent", "$900")).toBe("CURRENT");

  // No key waits for the one before it, and the reload comes before any decision is answered.
  await page.evaluate(() => {
    const send = fetch;
    window.fetch = (address, init) =>
      `${init?.body}`.includes("mutation") ? new Promise(() => {}) : send(address, init);
  });
  for (const key of "kare") await page.keyboard.press(key);
  await page.keyboard.type("$950");
  await page.getByLabel("First day").fill("2026-05-02");
  await page.getByLabel("Last day").fill("2026-05-01");
  await page.keyboard.press("Enter");
  await expect(page.locator(".field", { hasText: "Last day" }).getByRole("alert")).toHaveText(
    "It is before the first day.",
  );
  await page.reload();
  await expect(page.getByLabel("Value")).toHaveValue("$950");
  for (const label of ["First day", "Last day"]) await page.getByLabel(label).fill("");
  await page.getByLabel("Value").press("Enter");
  await expect(page.getByText("Nothing is waiting")).toBeVisible();

  expect(await space.verdict("Cedar", "rent", "$100")).toBe("CURRENT");
  expect(await space.verdict("Birch", "rent", "$900")).toBe("CURRENT");
  expect(await space.verdict("Alder", "rent", "$950")).toBe("CURRENT");
});

test("a contradiction is settled for one side, a new value or both", async ({ page, space }) => {
  for (const depot of ["Alder", "Birch", "Cedar"]) {
    await space.claim([
      valued(depot, "rent", "$900"),
      valued(depot, "rent", "$100", { author: "Ivo Marsh" }),
    ]);
  }
  // Each settlement moves what is below it twice: its panel goes, then the notice comes.
  async function expectSettled(title: string) {
    await expect(panel(page, title)).toHaveCount(0);
    await expect(page.getByText(/^Settled\. What stands/)).toBeVisible();
  }
  await open(page, { workspace: space.name, page: "contradictions" });
  await panel(page, "Alder: rent").getByLabel("Why").fill("The lease says so.");
  await button(page, "Settled").click();
  await page.goBack();
  await expect(panel(page, "Alder: rent").getByLabel("Why")).toHaveValue("The lease says so.");
  await panel(page, "Alder: rent")
    .getByRole("button", { name: /This is right.*\$100/ })
    .click();
  await expectSettled("Alder: rent");
  await panel(page, "Birch: rent").getByRole("button", { name: "Both hold" }).click();
  await expectSettled("Birch: rent");
  await panel(page, "Cedar: rent").getByRole("button", { name: "Neither is right" }).click();
  await page.getByLabel("The right answer").fill("$500");
  await button(page, "Settle").click();
  await expectSettled("Cedar: rent");
  await expect(page.getByText("No open contradictions")).toBeVisible();

  expect(await space.verdict("Alder", "rent", "$900")).toBe("STALE");
  expect(await space.verdict("Birch", "rent", "$900")).toBe("CURRENT");
  expect(await space.verdict("Cedar", "rent", "$500")).toBe("CURRENT");
  await button(page, "Settled").click();
  await expect(panel(page, "Alder: rent").locator(".side", { hasText: "Upheld" })).toContainText(
    "$100",
  );
  await expect(panel(page, "Alder: rent")).toContainText("The lease says so.");
  await expect(page.locator(".badge", { hasText: "Disputed" })).toHaveCount(0);
});

test("status says what answers and what fails, and retries what is pending", async ({ page }) => {
  await open(page, { page: "status" });
  await expect(page.locator(".check-row .badge")).toHaveText([
    "Answers",
    "Answers",
    "Answers",
    "Answers",
    "Answers",
    "Answers",
    "Off",
  ]);
  await expect(panel(page, "Pending sources")).toContainText("Every source has been read");
  await expectUsable(page);

  // The service is shared by every test, so its answers are changed on their way.
  let waits = true;
  await rewrite(page, "query Health", ({ system: { status } }) => {
    status.ok = false;
    Object.assign(status.checks[0], { state: "FAILING", detail: "Connection refused" });
  });
  await rewrite(page, "query Pending", ({ pendingSources }) => {
    const source = { id: "1", kind: "PERSON", author: "Ana", text: "Unread words" };
    if (waits) pendingSources.nodes.push({ error: "The model failed.", source });
  });
  await rewrite(page, "mutation Retry", () => {
    waits = false;
  });
  await page.reload();
  await expect(panel(page, "Something does not answer")).toContainText("FailingConnection refused");
  await expect(panel(page, "Pending sources")).toContainText(/Unread words.*The model failed/);
  await button(page, "Retry now").click();
  await expect(panel(page, "Pending sources")).toContainText(/Tried again.*has been read/);
});

test("a service that does not answer is named, and can be asked again", async ({
  page,
  allowed,
}) => {
  allowed.push(/net::ERR_FAILED/);
  await open(page, { page: "search" });
  await expect(page.getByLabel("Question")).toBeVisible();
  await page.route("**/graphql*", (route) => route.abort());
  await button(page, "Who leads Dispatch?").click();
  await expect(page.getByRole("alert")).toContainText("Erstwhile does not answer");
  await page.unrouteAll();
  await button(page, "Try again").click();
  await expect(page.getByRole("list", { name: "Results" })).toContainText("Wren Adeyemi leads");
});

test("a workspace can be made and picked at phone width", async ({ page, space }) => {
  await page.setViewportSize({ width: 360, height: 720 });
  await open(page, { workspace: `${space.name}-2` });
  await expect(page.getByRole("heading")).toContainText("There is no workspace");
  await page.getByLabel("Name", { exact: true }).fill(`${space.name}-2`);
  await button(page, "Create workspace").click();
  await expect(page.getByText("Nothing is waiting")).toBeVisible();
  await page.getByRole("combobox", { name: "Workspace", exact: true }).selectOption("demo");
  await button(page, "Menu").click();
  await page.getByRole("link", { name: "Evidence" }).click();
  await expect(page.getByRole("link", { name: /€50,000/ })).toBeVisible();
});
