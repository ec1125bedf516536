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

  await page.getByLabel("Believed on").fill("2026-01-21");
  await expect(page.getByText("The window stops at 21 Jan 2026")).toBeVisible();
  await expect(page.getByText("Nothing changed in this window")).toBeVisible();
  await open(page, { asOf: "2026-02-31" });
  await expect(page.getByRole("main")).toContainText(
    "“Believed on” to “2026-02-31”, which is not a day",
  );
  await open(page, { asOf: "2999-01-01" });
  await expect(page.getByRole("main")).toContainText("still to come");
  await button(page, "Show today").click();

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

  await open(page, { workspace: space.name, page: "search", q: "pallets" });
  const results = page.getByRole("list", { name: "Results" }).getByRole("listitem");
  await button(page, "Show more").click();
  await results.nth(20).getByRole("link").first().click();
  await expect(panel(page, "Original text")).toBeVisible();
  await page.goBack();
  await expect(results.nth(20)).toBeInViewport();
  await expect(results).toHaveCount(60);
  await expect(button(page, "Show more")).toBeAttached();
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
    /Learned 2 Jun 2026.*Joss Pemberton works at/,
  ]);
  await expectUsable(page);

  const [from, to] = ["From", "To"].map((label) => page.getByLabel(label, { exact: true }));
  await to?.fill("2026-02-15");
  await expect(page.getByText("“From” is after “To”")).toBeVisible();
  await from?.fill("2026-01-20");
  await expect(page).toHaveURL(/from=2026-01-20&to=2026-02-15/);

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

  await page.getByLabel("Question").fill("zzqx vlorp kangaroo");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Nothing matches this.")).toBeVisible();
});

test("search marks the words of a passage that no longer hold", async ({ page, space }) => {
  await space.say(
    "🚚 Noted. The Acme fee is  $5k. Does anyone know who ordered all the umbrellas?",
  );
  await space.say("The Acme fee is now $6k.");
  await open(page, { workspace: space.name, page: "search", q: "Who ordered the umbrellas?" });
  const hit = page.getByRole("listitem").filter({ hasText: "umbrellas" });
  await expect(hit.locator("mark")).toHaveText("The Acme fee is $5k.");
  await expect(hit).toContainText(/No longer holds.*Partly outdated/);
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
  await expect(page.locator(".prose")).toHaveText(`${text}Stands`);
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
  await page.getByLabel("From", { exact: true }).fill("2020-06-01");
  await page.getByLabel("To", { exact: true }).fill("2020-08-01");
  await button(page, "What was true").click();
  await expect(panel(page, "Compare two dates").getByRole("listitem")).toHaveText([
    /^Ended\s*The rent.*Ended 30 Jun 2020$/,
  ]);
  await button(page, "True on").first().click();
  await page.getByLabel("True on").fill("2020-03-01");
  await expect(panel(page, "Facts").getByRole("listitem")).not.toContainText("Ended");
});

test("no line of a crowded graph crosses a name or a label", async ({ page, space }) => {
  const related = (subject: string, predicate: string, object: string) => ({
    ...valued("", "", ""),
    claim: { subject, predicate, object },
  });
  await space.claim([
    ...Array.from({ length: 24 }, (_, n) => related(`Driver ${n}`, "works_at", "Globex")),
    ...[3, 9, 20].map((n) => related(`Driver ${n}`, "reports_to", "Driver 1")),
    ...[5, 17].map((n) => related(`Driver ${n}`, "based_in", "Lisbon")),
  ]);
  await open(page, { workspace: space.name, page: "explorer", entity: "Globex" });
  await expect(page.locator(".edge")).toHaveCount(29);
  const crossings = await page.locator(".graph > svg").evaluate((svg) => {
    const boxes = [...svg.querySelectorAll("foreignObject")].map((each) => ({
      link: each.parentNode,
      box: each.getBBox(),
    }));
    const inside = ({ x, y }: DOMPoint, box: DOMRect) =>
      x > box.x + 1 && x < box.x + box.width - 1 && y > box.y + 1 && y < box.y + box.height - 1;
    return [...svg.querySelectorAll<SVGPathElement>(".edge > path")].filter((path) => {
      const points = Array.from({ length: 60 }, (_, n) =>
        path.getPointAtLength((path.getTotalLength() * n) / 60),
      );
      return boxes.some(
        ({ link, box }) => link !== path.parentNode && points.some((point) => inside(point, box)),
      );
    }).length;
  });
  expect(crossings).toBe(0);
  await page.getByLabel("Relationship").selectOption("owns");
  await expect(page.locator(".edge")).toHaveCount(0);
});
