import { defineConfig } from "@playwright/test";
import { DATA, ERSTWHILE } from "./tests/server";

const { CHROMIUM = "/usr/bin/chromium", FIREFOX } = process.env;

export default defineConfig({
  testDir: "tests",
  workers: 2,
  fullyParallel: true,
  forbidOnly: true,
  // These only end a test that hangs. CI runs the Python tests on the same cores.
  timeout: 240_000,
  expect: { timeout: 120_000 },
  reporter: "list",
  use: {
    // Playwright sets this from the named group below.
    baseURL: process.env.DASHBOARD_URL,
    // This channel drives an ordinary Firefox, where Playwright's default needs its own build.
    ...(FIREFOX && { browserName: "firefox", channel: "moz-firefox" }),
    launchOptions: { executablePath: FIREFOX || CHROMIUM },
    // Not the workspaces' zone, so that a day worked out in the browser's own would show.
    timezoneId: "Pacific/Auckland",
    // Without a graphics card, each frame of a loading bar is drawn on the CPU.
    contextOptions: { reducedMotion: "reduce" },
    screenshot: "only-on-failure",
  },
  projects: [
    { name: "open", testIgnore: "keys.spec.ts" },
    // From the first key on every caller needs one, so this goes last.
    { name: "keyed", testMatch: "keys.spec.ts", dependencies: ["open"] },
  ],
  webServer: process.env.DASHBOARD_URL
    ? undefined
    : [
        { command: "node tests/receiver.mjs", wait: { stdout: /(?<receiver_url>http:\S+)/ } },
        {
          command: `${ERSTWHILE} serve --demo --port 0 ${process.env.NEO4J_URI ? "" : `--data-dir ${DATA}`}`,
          wait: { stdout: /(?<dashboard_url>http:\/\/127\.0\.0\.1:\d+)\/graphql/ },
          env: {
            // This JVM lives too briefly to repay its optimising compiler, or a check of its classes.
            JAVA_TOOL_OPTIONS:
              "-XX:TieredStopAtLevel=1 -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote",
            // A second process would load every model again.
            ERSTWHILE_WORKER: "false",
            ERSTWHILE_LOG_LEVEL: "WARNING",
            ERSTWHILE_ALERTS_FILE: "tests/alerts.toml",
            ERSTWHILE_LLM_MODEL: "",
            ERSTWHILE_ASSIST_MODEL: "",
          },
          timeout: 600_000,
          gracefulShutdown: { signal: "SIGTERM", timeout: 30_000 },
        },
      ],
});
