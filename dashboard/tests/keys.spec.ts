import type { Page } from "@playwright/test";
import { button, expect, expectUsable, filesKept, open, panel, test } from "./harness";

test.skip(Boolean(process.env.NEO4J_URI), "A key would lock the other users of that Neo4j out.");

/** Sends the dialog's form, and gives the secret. */
async function made(page: Page): Promise<string> {
  await button(page, "Make the key").click();
  const secret = await page.getByRole("textbox", { name: /^The key of/ }).inputValue();
  await page.keyboard.press("Escape");
  await button(page, "I have saved it").click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  expect(await page.content()).not.toContain(secret);
  return secret;
}

test("keys are made and revoked, then asked for, and a role decides what is offered", async ({
  page,
  request,
  allowed,
}) => {
  allowed.push(/status of 401/);
  async function statusWith(secret: string) {
    const headers = { Authorization: `Bearer ${secret}` };
    return (
      await request.post("/graphql", { headers, data: { query: "{ __typename }" } })
    ).status();
  }
  async function revoke(user: string) {
    await button(page, `Revoke the key of ${user}`).click();
    await button(page, "Revoke for good").click();
  }
  await open(page, { page: "settings" });
  await button(page, "Make a key").click();
  await expect(page.getByRole("dialog")).toContainText("every agent, command and browser needs");
  await page.getByLabel("For", { exact: true }).fill("dana");
  expect(await statusWith(await made(page))).toBe(200);
  expect(await statusWith("")).toBe(401);
  await expect(panel(page, "Keys")).toContainText(/dana.*Admin.*In use here.*All workspaces/);
  await revoke("dana");
  await expect(page.getByRole("alert")).toContainText("last admin key");
  await button(page, "Close").click();

  await button(page, "Make a key").click();
  await page.getByLabel("For", { exact: true }).fill("ana");
  const lost = await made(page);
  await button(page, "Make a key").click();
  await page.getByLabel("For", { exact: true }).fill("ana");
  await button(page, "Make the key").click();
  await expect(page.locator(".field").getByRole("alert")).toContainText("has a key already");
  await expectUsable(page);
  await button(page, "Close").click();
  await revoke("ana");
  await expect(panel(page, "Keys")).toContainText(/ana.*Read.*Revoked.*demo/);
  expect(await statusWith(lost)).toBe(401);
  await button(page, "Make a key").click();
  const key = await made(page);

  await page.getByRole("link", { name: /^Inbox/ }).click();
  await page
    .locator("[type=file]")
    .setInputFiles({ name: "own.md", mimeType: "text/plain", buffer: Buffer.from("Mine.") });
  await filesKept(page, 1);
  await button(page, "Sign out dana").click();
  await expect(page.getByRole("heading", { name: "Enter your key" })).toBeVisible();
  await filesKept(page, 0);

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
