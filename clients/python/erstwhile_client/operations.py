"""Written by `python -m clients.generate` from clients/operations.graphql. Do not edit."""

from typing import Literal, NotRequired, TypedDict

from erstwhile_client.protocol import Moment, Operation

SourceKind = Literal["PERSON", "DOCUMENT", "SYNC", "AGENT"]

Visibility = Literal["SHARED", "PERSONAL"]

MemoryType = Literal["FACT", "DECISION", "PREFERENCE", "EVENT"]

Verdict = Literal["CURRENT", "STALE", "CONFLICTED", "UNSUPPORTED"]

Action = Literal["ALLOW", "BLOCK", "REVIEW"]

Standing = Literal["BELIEVED", "ENDED", "REVISED"]

Step = Literal[
    "RECORDED",
    "UPDATED",
    "REDATED",
    "BEGAN",
    "ENDED",
    "REVISED",
    "RESTORED",
    "CONTESTED",
    "SETTLED",
    "VOUCHED",
    "DOUBTED",
]


class SourceInput(TypedDict):
    kind: SourceKind
    author: str
    system: str
    statedAt: NotRequired[Moment | None]
    externalId: NotRequired[str | None]
    url: NotRequired[str | None]
    thread: NotRequired[str | None]
    visibility: NotRequired[Visibility]


class Origin(TypedDict):
    id: str | None
    kind: SourceKind | None
    author: str | None
    system: str | None
    statedAt: str | None
    url: str | None


class Memory(TypedDict):
    id: str | None
    type: MemoryType | None
    content: str | None
    tag: str | None
    wording: str | None
    validFrom: str | None
    validTo: str | None
    trusted: bool | None
    disputed: bool | None
    source: Origin | None


class Brief(TypedDict):
    id: str | None
    content: str | None


class ReceiptHeld(TypedDict):
    id: str | None
    reason: str | None


class Receipt(TypedDict):
    recordedAt: str | None
    duplicates: int
    added: list[Brief]
    confirmed: list[Brief]
    ended: list[Brief]
    revised: list[Brief]
    contested: list[Brief]
    held: list[ReceiptHeld]


class Remembered(TypedDict):
    applied: bool
    version: int | None
    memory: Memory | None
    receipt: Receipt


Window = TypedDict("Window", {"from": NotRequired[Moment | None], "to": NotRequired[Moment | None]})


class RecallFilter(TypedDict):
    created: NotRequired[Window | None]
    changed: NotRequired[Window | None]
    types: NotRequired[list[MemoryType] | None]
    entity: NotRequired[str | None]
    systems: NotRequired[list[str] | None]


class Hit(TypedDict):
    text: str | None
    tag: str | None
    score: float | None
    weak: bool | None
    memory: Memory | None
    source: Origin | None


class Span(TypedDict):
    start: int | None
    end: int | None
    text: str | None


class VerificationClaims(TypedDict):
    verdict: Verdict | None
    reason: str | None
    span: Span | None
    replacement: Brief | None


class Verification(TypedDict):
    verdict: Verdict
    action: Action
    reason: str
    memory: Memory | None
    replacement: Memory | None
    claims: list[VerificationClaims]
    unread: list[Span]


class CallVerificationArguments(TypedDict):
    path: str | None
    value: str | None
    verdict: Verdict | None
    action: Action | None
    reason: str | None
    memory: Brief | None
    replacement: Brief | None


class CallVerification(TypedDict):
    action: Action
    verdict: Verdict
    advice: str
    replacement: Memory | None
    arguments: list[CallVerificationArguments]


class TimelineCounts(TypedDict):
    recorded: int | None
    withdrawn: int | None
    finished: int | None


class TimelineEntriesNodesReplacedBy(TypedDict):
    id: str | None
    content: str | None


class TimelineEntriesNodes(TypedDict):
    id: str | None
    at: str | None
    content: str | None
    standing: Standing | None
    validFrom: str | None
    validTo: str | None
    source: Origin | None
    replacedBy: TimelineEntriesNodesReplacedBy | None


class PageInfo(TypedDict):
    hasNextPage: bool
    endCursor: str | None


class TimelineEntries(TypedDict):
    nodes: list[TimelineEntriesNodes]
    pageInfo: PageInfo


class Timeline(TypedDict):
    counts: TimelineCounts | None
    entries: TimelineEntries | None


class ChangesNodes(TypedDict):
    step: Step | None
    at: str | None
    memory: Memory | None
    before: Brief | None
    replacedBy: Brief | None


class Changes(TypedDict):
    nodes: list[ChangesNodes]
    pageInfo: PageInfo


def remember(
    *,
    text: str,
    source: SourceInput,
    type: MemoryType | None = None,
    about: list[str] | None = None,
    valid_from: Moment | None = None,
    valid_to: Moment | None = None,
    as_of: Moment | None = None,
) -> Operation[Remembered]:
    document = """
        fragment Origin on Source { id kind author system statedAt url } fragment Memory on
        Memory { id type content tag wording validFrom validTo trusted disputed source {
        ...Origin } } fragment Brief on Memory { id content } fragment Receipt on Receipt {
        recordedAt duplicates added { ...Brief } confirmed { ...Brief } ended { ...Brief }
        revised { ...Brief } contested { ...Brief } held { id reason } } fragment Remembered on
        MemoryWrite { applied version memory { ...Memory } receipt { ...Receipt } } mutation
        Remember($text: String!, $source: SourceInput!, $type: MemoryType, $about: [String!],
        $validFrom: Moment, $validTo: Moment, $asOf: Moment) { remember(text: $text source:
        $source type: $type about: $about validFrom: $validFrom validTo: $validTo recordedAt:
        $asOf) { ...Remembered } }"""
    return Operation(
        document,
        {
            "text": text,
            "source": source,
            "type": type,
            "about": about,
            "validFrom": valid_from,
            "validTo": valid_to,
            "asOf": as_of,
        },
        reads=False,
    )


def recall(
    *,
    query: str,
    first: int | None = None,
    filter: RecallFilter | None = None,
    as_of: Moment | None = None,
    valid_at: Moment | None = None,
) -> Operation[list[Hit]]:
    document = """
        fragment Origin on Source { id kind author system statedAt url } fragment Memory on
        Memory { id type content tag wording validFrom validTo trusted disputed source {
        ...Origin } } fragment Hit on Hit { text tag score weak memory { ...Memory } source {
        ...Origin } } query Recall($query: String!, $first: Int, $filter: RecallFilter, $asOf:
        Moment, $validAt: Moment) { recall(query: $query first: $first filter: $filter asOf:
        $asOf validAt: $validAt) { ...Hit } }"""
    return Operation(
        document,
        {"query": query, "first": first, "filter": filter, "asOf": as_of, "validAt": valid_at},
        reads=True,
    )


def verify(
    *, statement: str, as_of: Moment | None = None, valid_at: Moment | None = None
) -> Operation[Verification]:
    document = """
        fragment Origin on Source { id kind author system statedAt url } fragment Memory on
        Memory { id type content tag wording validFrom validTo trusted disputed source {
        ...Origin } } fragment Brief on Memory { id content } fragment Span on Span { start end
        text } fragment Verification on Verification { verdict action reason memory { ...Memory
        } replacement { ...Memory } claims { verdict reason span { ...Span } replacement {
        ...Brief } } unread { ...Span } } query Verify($statement: String!, $asOf: Moment,
        $validAt: Moment) { verify(statement: $statement, asOf: $asOf, validAt: $validAt) {
        ...Verification } }"""
    return Operation(
        document, {"statement": statement, "asOf": as_of, "validAt": valid_at}, reads=True
    )


def verify_and_log(*, agent: str, statement: str) -> Operation[Verification]:
    document = """
        fragment Origin on Source { id kind author system statedAt url } fragment Memory on
        Memory { id type content tag wording validFrom validTo trusted disputed source {
        ...Origin } } fragment Brief on Memory { id content } fragment Span on Span { start end
        text } fragment Verification on Verification { verdict action reason memory { ...Memory
        } replacement { ...Memory } claims { verdict reason span { ...Span } replacement {
        ...Brief } } unread { ...Span } } mutation VerifyAndLog($agent: String!, $statement:
        String!) { verifyAndLog(agent: $agent, statement: $statement) { ...Verification } }"""
    return Operation(document, {"agent": agent, "statement": statement}, reads=False)


def verify_call(
    *,
    tool: str,
    arguments: str,
    description: str | None = None,
    template: str | None = None,
    strict: bool | None = None,
    as_of: Moment | None = None,
    valid_at: Moment | None = None,
) -> Operation[CallVerification]:
    document = """
        fragment Origin on Source { id kind author system statedAt url } fragment Memory on
        Memory { id type content tag wording validFrom validTo trusted disputed source {
        ...Origin } } fragment Brief on Memory { id content } fragment CallVerification on
        CallVerification { action verdict advice replacement { ...Memory } arguments { path
        value verdict action reason memory { ...Brief } replacement { ...Brief } } } query
        VerifyCall($tool: String!, $arguments: String!, $description: String, $template: String,
        $strict: Boolean, $asOf: Moment, $validAt: Moment) { verifyCall(tool: $tool arguments:
        $arguments description: $description template: $template strict: $strict asOf: $asOf
        validAt: $validAt) { ...CallVerification } }"""
    return Operation(
        document,
        {
            "tool": tool,
            "arguments": arguments,
            "description": description,
            "template": template,
            "strict": strict,
            "asOf": as_of,
            "validAt": valid_at,
        },
        reads=True,
    )


def verify_call_and_log(
    *,
    agent: str,
    tool: str,
    arguments: str,
    description: str | None = None,
    template: str | None = None,
    strict: bool | None = None,
) -> Operation[CallVerification]:
    document = """
        fragment Origin on Source { id kind author system statedAt url } fragment Memory on
        Memory { id type content tag wording validFrom validTo trusted disputed source {
        ...Origin } } fragment Brief on Memory { id content } fragment CallVerification on
        CallVerification { action verdict advice replacement { ...Memory } arguments { path
        value verdict action reason memory { ...Brief } replacement { ...Brief } } } mutation
        VerifyCallAndLog($agent: String!, $tool: String!, $arguments: String!, $description:
        String, $template: String, $strict: Boolean) { verifyCallAndLog(agent: $agent tool:
        $tool arguments: $arguments description: $description template: $template strict:
        $strict) { ...CallVerification } }"""
    return Operation(
        document,
        {
            "agent": agent,
            "tool": tool,
            "arguments": arguments,
            "description": description,
            "template": template,
            "strict": strict,
        },
        reads=False,
    )


def timeline(
    *,
    entity: str | None = None,
    since: Moment | None = None,
    until: Moment | None = None,
    first: int | None = None,
    after: str | None = None,
    as_of: Moment | None = None,
    valid_at: Moment | None = None,
) -> Operation[Timeline | None]:
    document = """
        fragment Origin on Source { id kind author system statedAt url } fragment PageInfo on
        PageInfo { hasNextPage endCursor } fragment Timeline on Timeline { counts { recorded
        withdrawn finished } entries(first: $first, after: $after) { nodes { id at content
        standing validFrom validTo source { ...Origin } replacedBy { id content } } pageInfo {
        ...PageInfo } } } query Timeline($entity: String, $since: Moment, $until: Moment,
        $first: Int, $after: String, $asOf: Moment, $validAt: Moment) { timeline(entity: $entity
        since: $since until: $until asOf: $asOf validAt: $validAt) { ...Timeline } }"""
    return Operation(
        document,
        {
            "entity": entity,
            "since": since,
            "until": until,
            "first": first,
            "after": after,
            "asOf": as_of,
            "validAt": valid_at,
        },
        reads=True,
    )


def changes(
    *,
    entity: str | None = None,
    topic: str | None = None,
    since: Moment | None = None,
    first: int | None = None,
    after: str | None = None,
    as_of: Moment | None = None,
    valid_at: Moment | None = None,
) -> Operation[Changes]:
    document = """
        fragment Origin on Source { id kind author system statedAt url } fragment Memory on
        Memory { id type content tag wording validFrom validTo trusted disputed source {
        ...Origin } } fragment Brief on Memory { id content } fragment PageInfo on PageInfo {
        hasNextPage endCursor } fragment Changes on ChangeConnection { nodes { step at memory {
        ...Memory } before { ...Brief } replacedBy { ...Brief } } pageInfo { ...PageInfo } }
        query Changes($entity: String, $topic: String, $since: Moment, $first: Int, $after:
        String, $asOf: Moment, $validAt: Moment) { changes(entity: $entity topic: $topic since:
        $since first: $first after: $after asOf: $asOf validAt: $validAt) { ...Changes } }"""
    return Operation(
        document,
        {
            "entity": entity,
            "topic": topic,
            "since": since,
            "first": first,
            "after": after,
            "asOf": as_of,
            "validAt": valid_at,
        },
        reads=True,
    )
