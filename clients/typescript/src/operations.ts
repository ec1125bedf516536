// Written by `python -m clients.generate` from clients/operations.graphql. Do not edit.

import type { Moment, Operation } from "./protocol.js";

export type SourceKind = "PERSON" | "DOCUMENT" | "SYNC" | "AGENT";

export type Visibility = "SHARED" | "PERSONAL";

export type MemoryType = "FACT" | "DECISION" | "PREFERENCE" | "EVENT";

export type Verdict = "CURRENT" | "STALE" | "CONFLICTED" | "UNSUPPORTED";

export type Action = "ALLOW" | "BLOCK" | "REVIEW";

export type Standing = "BELIEVED" | "ENDED" | "REVISED";

export type Step = "RECORDED" | "UPDATED" | "REDATED" | "BEGAN" | "ENDED" | "REVISED" | "RESTORED" | "CONTESTED" | "SETTLED" | "VOUCHED" | "DOUBTED";

export interface SourceInput {
  kind: SourceKind;
  author: string;
  system: string;
  statedAt?: Moment | null;
  externalId?: string | null;
  url?: string | null;
  thread?: string | null;
  visibility?: Visibility;
}

export interface Origin {
  id: string | null;
  kind: SourceKind | null;
  author: string | null;
  system: string | null;
  statedAt: string | null;
  url: string | null;
}

export interface Memory {
  id: string | null;
  type: MemoryType | null;
  content: string | null;
  tag: string | null;
  wording: string | null;
  validFrom: string | null;
  validTo: string | null;
  trusted: boolean | null;
  disputed: boolean | null;
  source: Origin | null;
}

export interface Brief {
  id: string | null;
  content: string | null;
}

export interface ReceiptHeld {
  id: string | null;
  reason: string | null;
}

export interface Receipt {
  recordedAt: string | null;
  duplicates: number;
  added: Array<Brief>;
  confirmed: Array<Brief>;
  ended: Array<Brief>;
  revised: Array<Brief>;
  contested: Array<Brief>;
  held: Array<ReceiptHeld>;
}

export interface Remembered {
  applied: boolean;
  version: number | null;
  memory: Memory | null;
  receipt: Receipt;
}

export interface Window {
  from?: Moment | null;
  to?: Moment | null;
}

export interface RecallFilter {
  created?: Window | null;
  changed?: Window | null;
  types?: Array<MemoryType> | null;
  entity?: string | null;
  systems?: Array<string> | null;
}

export interface Hit {
  text: string | null;
  tag: string | null;
  score: number | null;
  weak: boolean | null;
  memory: Memory | null;
  source: Origin | null;
}

export interface Span {
  start: number | null;
  end: number | null;
  text: string | null;
}

export interface VerificationClaims {
  verdict: Verdict | null;
  reason: string | null;
  span: Span | null;
  replacement: Brief | null;
}

export interface Verification {
  verdict: Verdict;
  action: Action;
  reason: string;
  memory: Memory | null;
  replacement: Memory | null;
  claims: Array<VerificationClaims>;
  unread: Array<Span>;
}

export interface CallVerificationArguments {
  path: string | null;
  value: string | null;
  verdict: Verdict | null;
  action: Action | null;
  reason: string | null;
  memory: Brief | null;
  replacement: Brief | null;
}

export interface CallVerification {
  action: Action;
  verdict: Verdict;
  advice: string;
  replacement: Memory | null;
  arguments: Array<CallVerificationArguments>;
}

export interface TimelineCounts {
  recorded: number | null;
  withdrawn: number | null;
  finished: number | null;
}

export interface TimelineEntriesNodesReplacedBy {
  id: string | null;
  content: string | null;
}

export interface TimelineEntriesNodes {
  id: string | null;
  at: string | null;
  content: string | null;
  standing: Standing | null;
  validFrom: string | null;
  validTo: string | null;
  source: Origin | null;
  replacedBy: TimelineEntriesNodesReplacedBy | null;
}

export interface PageInfo {
  hasNextPage: boolean;
  endCursor: string | null;
}

export interface TimelineEntries {
  nodes: Array<TimelineEntriesNodes>;
  pageInfo: PageInfo;
}

export interface Timeline {
  counts: TimelineCounts | null;
  entries: TimelineEntries | null;
}

export interface ChangesNodes {
  step: Step | null;
  at: string | null;
  memory: Memory | null;
  before: Brief | null;
  replacedBy: Brief | null;
}

export interface Changes {
  nodes: Array<ChangesNodes>;
  pageInfo: PageInfo;
}

export interface RememberVariables {
  text: string;
  source: SourceInput;
  type?: MemoryType | null;
  about?: Array<string> | null;
  validFrom?: Moment | null;
  validTo?: Moment | null;
  asOf?: Moment | null;
}

export function remember(variables: RememberVariables): Operation<Remembered> {
  const document = `
    fragment Origin on Source { id kind author system statedAt url } fragment Memory on
    Memory { id type content tag wording validFrom validTo trusted disputed source {
    ...Origin } } fragment Brief on Memory { id content } fragment Receipt on Receipt {
    recordedAt duplicates added { ...Brief } confirmed { ...Brief } ended { ...Brief }
    revised { ...Brief } contested { ...Brief } held { id reason } } fragment Remembered on
    MemoryWrite { applied version memory { ...Memory } receipt { ...Receipt } } mutation
    Remember($text: String!, $source: SourceInput!, $type: MemoryType, $about: [String!],
    $validFrom: Moment, $validTo: Moment, $asOf: Moment) { remember(text: $text source:
    $source type: $type about: $about validFrom: $validFrom validTo: $validTo recordedAt:
    $asOf) { ...Remembered } }`;
  return { document, variables, reads: false };
}

export interface RecallVariables {
  query: string;
  first?: number | null;
  filter?: RecallFilter | null;
  asOf?: Moment | null;
  validAt?: Moment | null;
}

export function recall(variables: RecallVariables): Operation<Array<Hit>> {
  const document = `
    fragment Origin on Source { id kind author system statedAt url } fragment Memory on
    Memory { id type content tag wording validFrom validTo trusted disputed source {
    ...Origin } } fragment Hit on Hit { text tag score weak memory { ...Memory } source {
    ...Origin } } query Recall($query: String!, $first: Int, $filter: RecallFilter, $asOf:
    Moment, $validAt: Moment) { recall(query: $query first: $first filter: $filter asOf:
    $asOf validAt: $validAt) { ...Hit } }`;
  return { document, variables, reads: true };
}

export interface VerifyVariables {
  statement: string;
  asOf?: Moment | null;
  validAt?: Moment | null;
}

export function verify(variables: VerifyVariables): Operation<Verification> {
  const document = `
    fragment Origin on Source { id kind author system statedAt url } fragment Memory on
    Memory { id type content tag wording validFrom validTo trusted disputed source {
    ...Origin } } fragment Brief on Memory { id content } fragment Span on Span { start end
    text } fragment Verification on Verification { verdict action reason memory { ...Memory
    } replacement { ...Memory } claims { verdict reason span { ...Span } replacement {
    ...Brief } } unread { ...Span } } query Verify($statement: String!, $asOf: Moment,
    $validAt: Moment) { verify(statement: $statement, asOf: $asOf, validAt: $validAt) {
    ...Verification } }`;
  return { document, variables, reads: true };
}

export interface VerifyAndLogVariables {
  agent: string;
  statement: string;
}

export function verifyAndLog(variables: VerifyAndLogVariables): Operation<Verification> {
  const document = `
    fragment Origin on Source { id kind author system statedAt url } fragment Memory on
    Memory { id type content tag wording validFrom validTo trusted disputed source {
    ...Origin } } fragment Brief on Memory { id content } fragment Span on Span { start end
    text } fragment Verification on Verification { verdict action reason memory { ...Memory
    } replacement { ...Memory } claims { verdict reason span { ...Span } replacement {
    ...Brief } } unread { ...Span } } mutation VerifyAndLog($agent: String!, $statement:
    String!) { verifyAndLog(agent: $agent, statement: $statement) { ...Verification } }`;
  return { document, variables, reads: false };
}

export interface VerifyCallVariables {
  tool: string;
  arguments: string;
  description?: string | null;
  template?: string | null;
  strict?: boolean | null;
  asOf?: Moment | null;
  validAt?: Moment | null;
}

export function verifyCall(variables: VerifyCallVariables): Operation<CallVerification> {
  const document = `
    fragment Origin on Source { id kind author system statedAt url } fragment Memory on
    Memory { id type content tag wording validFrom validTo trusted disputed source {
    ...Origin } } fragment Brief on Memory { id content } fragment CallVerification on
    CallVerification { action verdict advice replacement { ...Memory } arguments { path
    value verdict action reason memory { ...Brief } replacement { ...Brief } } } query
    VerifyCall($tool: String!, $arguments: String!, $description: String, $template: String,
    $strict: Boolean, $asOf: Moment, $validAt: Moment) { verifyCall(tool: $tool arguments:
    $arguments description: $description template: $template strict: $strict asOf: $asOf
    validAt: $validAt) { ...CallVerification } }`;
  return { document, variables, reads: true };
}

export interface VerifyCallAndLogVariables {
  agent: string;
  tool: string;
  arguments: string;
  description?: string | null;
  template?: string | null;
  strict?: boolean | null;
}

export function verifyCallAndLog(variables: VerifyCallAndLogVariables): Operation<CallVerification> {
  const document = `
    fragment Origin on Source { id kind author system statedAt url } fragment Memory on
    Memory { id type content tag wording validFrom validTo trusted disputed source {
    ...Origin } } fragment Brief on Memory { id content } fragment CallVerification on
    CallVerification { action verdict advice replacement { ...Memory } arguments { path
    value verdict action reason memory { ...Brief } replacement { ...Brief } } } mutation
    VerifyCallAndLog($agent: String!, $tool: String!, $arguments: String!, $description:
    String, $template: String, $strict: Boolean) { verifyCallAndLog(agent: $agent tool:
    $tool arguments: $arguments description: $description template: $template strict:
    $strict) { ...CallVerification } }`;
  return { document, variables, reads: false };
}

export interface TimelineVariables {
  entity?: string | null;
  since?: Moment | null;
  until?: Moment | null;
  first?: number | null;
  after?: string | null;
  asOf?: Moment | null;
  validAt?: Moment | null;
}

export function timeline(variables: TimelineVariables): Operation<Timeline | null> {
  const document = `
    fragment Origin on Source { id kind author system statedAt url } fragment PageInfo on
    PageInfo { hasNextPage endCursor } fragment Timeline on Timeline { counts { recorded
    withdrawn finished } entries(first: $first, after: $after) { nodes { id at content
    standing validFrom validTo source { ...Origin } replacedBy { id content } } pageInfo {
    ...PageInfo } } } query Timeline($entity: String, $since: Moment, $until: Moment,
    $first: Int, $after: String, $asOf: Moment, $validAt: Moment) { timeline(entity: $entity
    since: $since until: $until asOf: $asOf validAt: $validAt) { ...Timeline } }`;
  return { document, variables, reads: true };
}

export interface ChangesVariables {
  entity?: string | null;
  topic?: string | null;
  since?: Moment | null;
  first?: number | null;
  after?: string | null;
  asOf?: Moment | null;
  validAt?: Moment | null;
}

export function changes(variables: ChangesVariables): Operation<Changes> {
  const document = `
    fragment Origin on Source { id kind author system statedAt url } fragment Memory on
    Memory { id type content tag wording validFrom validTo trusted disputed source {
    ...Origin } } fragment Brief on Memory { id content } fragment PageInfo on PageInfo {
    hasNextPage endCursor } fragment Changes on ChangeConnection { nodes { step at memory {
    ...Memory } before { ...Brief } replacedBy { ...Brief } } pageInfo { ...PageInfo } }
    query Changes($entity: String, $topic: String, $since: Moment, $first: Int, $after:
    String, $asOf: Moment, $validAt: Moment) { changes(entity: $entity topic: $topic since:
    $since first: $first after: $after asOf: $asOf validAt: $validAt) { ...Changes } }`;
  return { document, variables, reads: true };
}
