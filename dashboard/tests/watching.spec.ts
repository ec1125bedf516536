import { execSync } from "node:child_process";
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { button, expect, expectUsable, open, panel, Space, test, valued } from "./harness";
import { DATA, ERSTWHILE } from "./server";

// The operator's file names this workspace, so another run must find the name free.
const ALERTED = "browser-alerts";
test.afterEach(({ request }) => new Space(request, ALERTED).delete());

test("settings show a connector and an alert failing, and the alert is mended", async ({
  page,
  request,
}, info) => {
  const answerWith = (status: number) => request.put(`${process.env.RECEIVER_URL}/${status}`);
  const alerts = panel(page, "Alerts");
  const space = await new Space(request, ALERTED).create();
  const folder = info.outputPath("handbook");
  mkdirSync(folder, { recursive: true });
  const where = process.env.NEO4J_URI ? "" : `--data-dir ${DATA}`;
  execSync(`${ERSTWHILE} connect folder "${folder}" -w ${ALERTED} --every 1 --yes ${where}`);
  writeFileSync(`${folder}/fees.md`, "The Acme fee is $900.");
  await answerWith(500);
  await open(page, { workspace: space.name, page: "settings" });
  await expect(alerts).toContainText(/team-channel.*All delivered.*what waits for review/);
  await expect(panel(page, "Connectors")).toContainText(/handbook.*In all1 new/);
  renameSync(folder, `${folder}-moved`);
  for (const depot of ["Alder", "Birch"]) {
    await space.claim([valued(depot, "rent", "$100", { kind: "AGENT", author: "bot" })]);
  }
  await expect(alerts).toContainText(/Failing.*2 waiting.*500/);
  await expect(panel(page, "Connectors").locator(".trouble")).toContainText("handbook");
  await expectUsable(page);

  await button(page, "Skip this alert").click();
  await button(page, "Drop it for good").click();
  await expect(alerts).toContainText(/Failing.*1 waiting/);
  await answerWith(204);
  await button(page, "Try now").click();
  await expect(alerts).toContainText(/All delivered.*1 delivered/);
});
