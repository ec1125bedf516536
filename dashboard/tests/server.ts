export const ERSTWHILE = process.env.ERSTWHILE_COMMAND ?? "uv run erstwhile";

// Playwright empties this folder before each run.
export const DATA = "test-results/data";
