import { execSync } from "node:child_process";
import { button, expect, expectUsable, open, panel, test } from "./harness";
import { DATA, ERSTWHILE } from "./server";

test.skip(Boolean(process.env.NEO4J_URI), "A key would lock the other users of that Neo4j out.");

test("a key is asked for, and its role decides what is offered", async ({
  page,
  request,
  allowed,
}) => {
  allowed.push(/status of 401/);
  const command = `${ERSTWHILE} keys create --user ana --role read -w demo --json --data-dir ${DATA}`;
  const { key } = JSON.parse(execSync(command, { encoding: "utf8" }));
  const ask = () => request.post("/graphql", { data: { query: "{ __typename }" } });
  await expect.poll(async () => (await ask()).status()).toBe(401);

  await page.goto("/graphql");
  await page.getByLabel("Key").fill("not-a-key");
  await expectUsable(page);
  await button(page, "Continue").click();
  await expect(page.getByRole("alert")).toContainText("That key was refused");
  await page.getByLabel("Key").fill(key);
  await button(page, "Continue").click();
  await page.getByRole("button", { name: /Execute query/ }).click();
  await expect(page.getByRole("region", { name: "Result Window" })).toContainText("STALE");

  await open(page, { page: "inbox" });
  await expect(panel(page, "Waiting for review")).toContainText("€50,000");
  await expect(page.getByRole("main").getByRole("button")).toHaveCount(0);
  await page.getByRole("link", { name: "Agent", exact: true }).click();
  await button(page, "The Nova task").click();
  await expect(panel(page, "Trace")).toContainText("Passed");
  await button(page, "Sign out ana").click();
  await expect(page.getByRole("heading", { name: "Enter your key" })).toBeVisible();
});
