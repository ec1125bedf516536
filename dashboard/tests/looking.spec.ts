import { button, expect, expectUsable, open, panel, test, valued } from "./harness";

test("the timeline tells ended from revised, and joins each to its replacement", async ({
  page,
}) => {
  await open(page, { entity: "Joss Pemberton" });
  const row = (name: RegExp) =>
    page.getByRole("listitem").filter({ has: page.getByRole("link", { name }) });
  await expect(row(/Joss Pemberton leads/)).toContainText("Ended 31 Mar 2026");
  await expect(row(/Joss Pemberton leads/)).toContainText(/Replaced by Wren Adeyemi leads/);

  await open(page, { from: "2026-02-01", to: "2026-03-15" });
  await expect(row(/200 ms/)).toContainText("Revised 24 Feb 2026");
  await expect(row(/200 ms/)).toContainText("Starts before this window");
  await expect(row(/200 ms/).locator("[data-part=top]")).toBeVisible();
  await expect(row(/150 ms/).locator("[data-arrives=true]")).toBeVisible();
  await expect(row(/150 ms/)).toContainText("Goes on after this window");
  await expect(page.locator(".totals strong")).toHaveText(["2", "2", "0"]);

  await button(page, "All").click();
  await expect(row(/Ines Calloway works/)).toBeVisible();
  await expectUsable(page);
  await page.getByRole("combobox", { name: "Filter by name" }).fill("rott");
  await page.getByRole("option", { name: /Rotterdam/ }).click();
  await expect(page.getByRole("listitem")).toHaveText([/is based in Rotterdam/]);
});

test("a long timeline is paged, and only what is in view is drawn", async ({ page, space }) => {
  await space.claim(
    Array.from({ length: 320 }, (_, n) => valued("Depot", `bay_${n}`, `${n} pallets`)),
  );
  await open(page, { workspace: space.name });
  await expect(page.locator(".totals strong").first()).toHaveText("320");
  await expect(page.getByRole("listitem").first()).toHaveAttribute("aria-setsize", "-1");
  await expect(async () => {
    await page.mouse.wheel(0, 100_000);
    await expect(page.locator("[aria-posinset='320']")).toBeInViewport({ timeout: 300 });
  }).toPass({ intervals: [100] });
  expect(await page.getByRole("listitem").count()).toBeLessThan(50);
});

test("the explorer's slider reshapes the graph", async ({ page }) => {
  await open(page, { page: "explorer" });
  await page.getByRole("link", { name: /Larkspur Logistics/ }).click();
  const graph = page.getByLabel("Graph of connections");
  await expect(graph.getByRole("link", { name: /uses Atlas.*\(ended\)/ })).toBeAttached();
  await expect(graph.getByRole("link", { name: /uses Nova/ })).toBeAttached();
  await expect(panel(page, "Facts")).toContainText("is based in Rotterdam");
  await page.getByLabel("From", { exact: true }).fill("2026-06-01");
  await expect(panel(page, "Compare two dates").getByRole("listitem")).toHaveText([
    /2 Jun 2026.*Joss Pemberton works at/,
  ]);
  await expectUsable(page);

  await page.getByRole("slider").fill("40");
  await expect(page).toHaveURL(/asOf=2026-02-13/);
  await expect(graph.getByRole("link", { name: /Nova/ })).toHaveCount(0);
  await expect(graph.getByRole("link", { name: /uses Atlas$/ })).toBeAttached();
});

test("search answers as of the pinned day, and the address keeps it all", async ({ page }) => {
  await open(page, { page: "search" });
  await page.getByLabel("Question").fill("Tidewater Foods renewal");
  await page.keyboard.press("Enter");
  const best = page.getByRole("list", { name: "Results" }).getByRole("listitem").first();
  await expect(best).toContainText("September");

  await page.getByLabel("Believed on").fill("2026-02-01");
  await expect(best).toContainText(/July.*Later revised 10 Mar 2026/);
  await page.reload();
  await expect(page.getByRole("banner")).toContainText("Pinned to 1 Feb 2026");
  await expect(best).toContainText("July");
  await expectUsable(page);
  await page.goBack();
  await expect(best).toContainText("September");
});

test("evidence shows the words, the rules and both clocks", async ({ page }) => {
  await open(page, { entity: "Dispatch team" });
  await page.getByRole("link", { name: /Joss Pemberton leads/ }).click();
  await expect(page.locator("mark")).toHaveText(/^Joss Pemberton leads the Dispatch team/);
  await expect(panel(page, "Original text")).toContainText(/Fingerprint[0-9a-f]{64}/);
  await expect(page.getByRole("listitem").filter({ hasText: "has left" })).toContainText(
    /Closes it.*Rule:/,
  );
  await expect(page.locator(".plot p").last()).toContainText("Wren Adeyemi");
  await expectUsable(page);

  await page.getByRole("link", { name: "Ines Calloway via slack" }).first().click();
  await expect(panel(page, "What rests on it")).toContainText("Wren Adeyemi is a member");
  await expectUsable(page);
});

test("stored text stays text, and only a web address is a link", async ({ page, space }) => {
  const text = "🚚🚚 <b>Note</b>.\n\nNoor Haddad works at Globex.";
  const { ingest } = await space.say(text, { author: "<i>Ana</i>", url: "javascript:void(0)" });
  await open(page, { workspace: space.name, page: "evidence", source: ingest.sources[0].id });
  await expect(page.locator(".prose")).toHaveText(text);
  await expect(page.locator("mark").last()).toHaveText(/^Noor Haddad works at Globex\.?$/);
  await expect(page.getByRole("heading", { level: 1 })).toContainText("<i>Ana</i>");
  await expect(page.getByText("javascript:void(0)")).not.toHaveAttribute("href");

  const linked = await space.say("Ivo Marsh works at Globex.", { url: "https://wiki.example/ivo" });
  await open(page, {
    workspace: space.name,
    page: "evidence",
    source: linked.ingest.sources[0].id,
  });
  await expect(page.getByRole("link", { name: "https://wiki.example/ivo" })).toBeVisible();
});

test("an ending shows the last day held, in the workspace's zone", async ({ page, space }) => {
  await space.claim([
    { ...valued("Depot", "rent", "$900"), validFrom: "2020-01-01", validTo: "2020-07-01" },
  ]);
  await open(page, { workspace: space.name, page: "explorer", entity: "Depot" });
  await expect(panel(page, "Facts")).toContainText(
    /Ended 30 Jun 2020.*True 1 Jan 2020 to 30 Jun 2020/,
  );
  await button(page, "True on").first().click();
  await page.getByLabel("True on").fill("2020-03-01");
  await expect(panel(page, "Facts").getByRole("listitem")).not.toContainText("Ended");
});
