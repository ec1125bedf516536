import type { Step } from "../../generated/graphql";

export const STEPS: Record<Step, string> = {
  RECORDED: "Recorded",
  UPDATED: "Updated",
  REDATED: "Dates changed",
  BEGAN: "Began",
  ENDED: "Ended",
  REVISED: "Revised",
  RESTORED: "Restored",
  CONTESTED: "Disputed",
  SETTLED: "Settled",
  VOUCHED: "Vouched for",
  DOUBTED: "Put in doubt",
};
