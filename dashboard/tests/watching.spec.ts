import { button, expect, expectUsable, open, panel, Space, test, valued } from "./harness";

// The operator's file names this workspace, so another run must find the name free.
const ALERTED = "browser-alerts";
test.afterEach(({ request }) => new Space(request, ALERTED).delete());

test("a failing alert is named, skipped and tried again", async ({ page, request }) => {
  const answerWith = (status: number) => request.put(`${process.env.RECEIVER_URL}/${status}`);
  const alerts = panel(page, "Alerts");
  const space = await new Space(request, ALERTED).create();
  await answerWith(500);
  await open(page, { workspace: space.name, page: "settings" });
  await expect(alerts).toContainText(/team-channel.*All delivered.*what waits for review/);
  for (const depot of ["Alder", "Birch"]) {
    await space.claim([valued(depot, "rent", "$100", { kind: "AGENT", author: "bot" })]);
  }
  await expect(alerts).toContainText(/Failing.*2 waiting.*500/);
  await expectUsable(page);

  await button(page, "Skip this alert").click();
  await button(page, "Drop it for good").click();
  await expect(alerts).toContainText(/Failing.*1 waiting/);
  await answerWith(204);
  await button(page, "Try now").click();
  await expect(alerts).toContainText(/All delivered.*1 delivered/);
});
