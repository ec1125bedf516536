/** What the example that writes would store. */
export const MADE_UP = "The tracking API latency is now 80 ms.";

// GraphiQL opens with one tab for each. They are written for the demo workspace.
export const EXAMPLES = [
  `# Press Ctrl+Enter to run. The examples ask
# about the demo: erstwhile serve --demo
query Verify {
  verify(
    statement: "Use Atlas for warehouse operations."
  ) {
    now: verdict
    dayBeforeTheChange: verdict(asOf: "2026-05-11")
    action
    reason
    replacement {
      content
      wording
      source { author statedAt sha256 }
    }
  }
}`,
  `# asOf picks what was believed. The same question gets two answers.
query Recall {
  inFebruary: recall(query: "Tidewater renewal", first: 1, asOf: "2026-02-01") {
    text
    tag
  }
  today: recall(query: "Tidewater renewal", first: 1) {
    text
    tag
  }
}`,
  `# Every field takes asOf, so one query can compare dates.
query TwoDates {
  recall(query: "tracking API latency", first: 1) {
    memory {
      then: content(asOf: "2026-01-31")
      now: content
      versions { number content recordedAt supersededAt }
    }
  }
}`,
  `query Timeline {
  timeline(entity: "Joss Pemberton", since: "2026-01-01") {
    counts { recorded withdrawn finished }
    entries(first: 20) {
      nodes {
        content
        standing
        validFrom
        validTo
        replacedBy { content }
      }
    }
  }
}`,
  `# A branch is never written.
query WhatIf {
  whatIf(
    messages: [{
      text: "Wren Adeyemi has left Larkspur Logistics."
      source: { kind: PERSON, author: "Ines Calloway", system: "slack" }
    }]
  ) {
    differences {
      before { content }
      verdictBefore
      verdictAfter
    }
  }
}`,
  `# This one writes, and runs only in the demo.
# "erstwhile demo reset" puts the demo back.
mutation Ingest {
  ingest(
    messages: [{
      text: "${MADE_UP}"
      source: { kind: PERSON, author: "Wren Adeyemi", system: "slack" }
    }]
  ) {
    added { content }
    revised { content }
  }
}`,
  `# Recall, draft, verify, block, replace, correct, verify again.
subscription Run {
  protectedRun(task: "Use Atlas for warehouse operations.") {
    stage
    summary
    text
    outcome
  }
}`,
];
