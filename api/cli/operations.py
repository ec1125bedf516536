"""Written by `python -m clients.generate` from api/cli/operations.graphql. Do not edit."""

from typing import Any

from erstwhile_client.protocol import Moment, Operation


def caller() -> Operation[Any]:
    document = """
        query Caller { system { caller { user highestKind } } }"""
    return Operation(document, {}, reads=True)


def workspace() -> Operation[Any]:
    document = """
        query Workspace { workspace { name timezone } }"""
    return Operation(document, {}, reads=True)


def workspaces() -> Operation[Any]:
    document = """
        fragment Listed on Workspace { name timezone dayFirst demo createdAt firstWrite
        lastWrite } query Workspaces { system { workspaces { ...Listed } } }"""
    return Operation(document, {}, reads=True)


def create_workspace(
    *, name: str, timezone: str | None = None, day_first: bool | None = None
) -> Operation[Any]:
    document = """
        fragment Listed on Workspace { name timezone dayFirst demo createdAt firstWrite
        lastWrite } mutation CreateWorkspace($name: String!, $timezone: String, $dayFirst:
        Boolean) { createWorkspace(name: $name, timezone: $timezone, dayFirst: $dayFirst) {
        ...Listed } }"""
    return Operation(
        document, {"name": name, "timezone": timezone, "dayFirst": day_first}, reads=False
    )


def delete_workspace(*, name: str, confirm: str) -> Operation[Any]:
    document = """
        mutation DeleteWorkspace($name: String!, $confirm: String!) { deleteWorkspace(name:
        $name, confirm: $confirm) { name deletedAt deletedBy sources memories entities
        otherUsers } }"""
    return Operation(document, {"name": name, "confirm": confirm}, reads=False)


def reset_demo() -> Operation[Any]:
    document = """
        mutation ResetDemo { resetDemo { name } }"""
    return Operation(document, {}, reads=False)


def check(*, as_of: Moment | None = None) -> Operation[Any]:
    document = """
        query Check($asOf: Moment) { check(asOf: $asOf) { clean sources assertions memories
        problems { part id detail } } }"""
    return Operation(document, {"asOf": as_of}, reads=True)


def recall(
    *,
    query: str,
    first: int,
    filter: dict[str, Any] | None = None,
    order: str,
    direction: str,
    as_of: Moment | None = None,
    valid_at: Moment | None = None,
) -> Operation[Any]:
    document = """
        query Recall($query: String!, $first: Int!, $filter: RecallFilter, $order: RecallOrder!,
        $direction: Direction!, $asOf: Moment, $validAt: Moment) { recall(query: $query first:
        $first filter: $filter orderBy: $order direction: $direction asOf: $asOf validAt:
        $validAt) { text tag score explanation { signal score } memory { id type } source { id
        author system statedAt externalId url } } }"""
    return Operation(
        document,
        {
            "query": query,
            "first": first,
            "filter": filter,
            "order": order,
            "direction": direction,
            "asOf": as_of,
            "validAt": valid_at,
        },
        reads=True,
    )


def context(
    *,
    query: str,
    budget: int,
    filter: dict[str, Any] | None = None,
    as_of: Moment | None = None,
    valid_at: Moment | None = None,
) -> Operation[Any]:
    document = """
        query Context($query: String!, $budget: Int!, $filter: RecallFilter, $asOf: Moment,
        $validAt: Moment) { context(query: $query budget: $budget filter: $filter asOf: $asOf
        validAt: $validAt) { text tokens truncated } }"""
    return Operation(
        document,
        {"query": query, "budget": budget, "filter": filter, "asOf": as_of, "validAt": valid_at},
        reads=True,
    )


def verify(
    *, statement: str, as_of: Moment | None = None, valid_at: Moment | None = None
) -> Operation[Any]:
    document = """
        fragment Brief on Memory { id content } fragment Judged on Judgement { label score model
        span { start end text } source { id author system statedAt sha256 url } } fragment Proof
        on Memory { id content tag wording validFrom validTo source { id author system statedAt
        sha256 url } closedBy { span { text } source { id author system statedAt sha256 url } }
        } query Verify($statement: String!, $asOf: Moment, $validAt: Moment) { verify(statement:
        $statement, asOf: $asOf, validAt: $validAt) { verdict action reason reader support {
        ...Judged } opposition { ...Judged } memory { ...Proof } replacement { ...Proof } chain
        { ...Brief } claims { verdict reason span { start end text } } unread { start end text }
        claimless { start end text } } }"""
    return Operation(
        document, {"statement": statement, "asOf": as_of, "validAt": valid_at}, reads=True
    )


def protected_run(
    *,
    task: str,
    use_model: bool,
    max_corrections: int,
    as_of: Moment | None = None,
    valid_at: Moment | None = None,
) -> Operation[Any]:
    document = """
        subscription ProtectedRun($task: String!, $useModel: Boolean!, $maxCorrections: Int!,
        $asOf: Moment, $validAt: Moment) { protectedRun(task: $task useModel: $useModel
        maxCorrections: $maxCorrections asOf: $asOf validAt: $validAt) { number stage summary
        text model outcome context { hits { text tag } } verification { statement verdict reason
        unread { text } } replacements { stale { id content tag } current { id content tag } } }
        }"""
    return Operation(
        document,
        {
            "task": task,
            "useModel": use_model,
            "maxCorrections": max_corrections,
            "asOf": as_of,
            "validAt": valid_at,
        },
        reads=False,
    )


def remember(
    *,
    text: str,
    source: dict[str, Any],
    type: str | None = None,
    about: list[str] | None = None,
    valid_from: Moment | None = None,
    valid_to: Moment | None = None,
) -> Operation[Any]:
    document = """
        fragment Followed on Memory { id content claim { predicate } } fragment Written on
        MemoryWrite { applied version memory { id content tag } receipt { recordedAt duplicates
        held { id reason } overruled { id } pending { id } added { ...Followed } confirmed {
        ...Followed } ended { ...Followed } revised { ...Followed } contested { ...Followed } }
        } mutation Remember($text: String!, $source: SourceInput!, $type: MemoryType, $about:
        [String!], $validFrom: Moment, $validTo: Moment) { remember(text: $text source: $source
        type: $type about: $about validFrom: $validFrom validTo: $validTo) { ...Written } }"""
    return Operation(
        document,
        {
            "text": text,
            "source": source,
            "type": type,
            "about": about,
            "validFrom": valid_from,
            "validTo": valid_to,
        },
        reads=False,
    )


def update_memory(
    *,
    id: str,
    source: dict[str, Any],
    text: str | None = None,
    value: str | None = None,
    type: str | None = None,
    valid_from: Moment | None = None,
    expected_version: int | None = None,
) -> Operation[Any]:
    document = """
        fragment Followed on Memory { id content claim { predicate } } fragment Written on
        MemoryWrite { applied version memory { id content tag } receipt { recordedAt duplicates
        held { id reason } overruled { id } pending { id } added { ...Followed } confirmed {
        ...Followed } ended { ...Followed } revised { ...Followed } contested { ...Followed } }
        } mutation UpdateMemory($id: ID!, $source: SourceInput!, $text: String, $value: String,
        $type: MemoryType, $validFrom: Moment, $expectedVersion: Int) { updateMemory(id: $id
        source: $source text: $text value: $value type: $type validFrom: $validFrom
        expectedVersion: $expectedVersion) { ...Written } }"""
    return Operation(
        document,
        {
            "id": id,
            "source": source,
            "text": text,
            "value": value,
            "type": type,
            "validFrom": valid_from,
            "expectedVersion": expected_version,
        },
        reads=False,
    )


def end_memory(
    *,
    id: str,
    source: dict[str, Any],
    valid_to: Moment | None = None,
    reason: str | None = None,
    expected_version: int | None = None,
) -> Operation[Any]:
    document = """
        fragment Followed on Memory { id content claim { predicate } } fragment Written on
        MemoryWrite { applied version memory { id content tag } receipt { recordedAt duplicates
        held { id reason } overruled { id } pending { id } added { ...Followed } confirmed {
        ...Followed } ended { ...Followed } revised { ...Followed } contested { ...Followed } }
        } mutation EndMemory($id: ID!, $source: SourceInput!, $validTo: Moment, $reason: String,
        $expectedVersion: Int) { endMemory(id: $id source: $source validTo: $validTo reason:
        $reason expectedVersion: $expectedVersion) { ...Written } }"""
    return Operation(
        document,
        {
            "id": id,
            "source": source,
            "validTo": valid_to,
            "reason": reason,
            "expectedVersion": expected_version,
        },
        reads=False,
    )


def retract_memory(
    *,
    id: str,
    source: dict[str, Any],
    reason: str | None = None,
    expected_version: int | None = None,
) -> Operation[Any]:
    document = """
        fragment Followed on Memory { id content claim { predicate } } fragment Written on
        MemoryWrite { applied version memory { id content tag } receipt { recordedAt duplicates
        held { id reason } overruled { id } pending { id } added { ...Followed } confirmed {
        ...Followed } ended { ...Followed } revised { ...Followed } contested { ...Followed } }
        } mutation RetractMemory($id: ID!, $source: SourceInput!, $reason: String,
        $expectedVersion: Int) { retractMemory(id: $id source: $source reason: $reason
        expectedVersion: $expectedVersion) { ...Written } }"""
    return Operation(
        document,
        {"id": id, "source": source, "reason": reason, "expectedVersion": expected_version},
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
) -> Operation[Any]:
    document = """
        fragment Page on PageInfo { hasNextPage endCursor } fragment Origin on Source { id kind
        author system statedAt } query Timeline($entity: String, $since: Moment, $until: Moment,
        $first: Int, $after: String, $asOf: Moment, $validAt: Moment) { timeline(entity: $entity
        since: $since until: $until asOf: $asOf validAt: $validAt) { entries(first: $first,
        after: $after) { nodes { id at content standing recordedAt validFrom validTo endedAt
        revisedAt replacedAt memory { id } source { ...Origin } changedBy { ...Origin }
        replacedBy { id content } chain { id size startsBeforeWindow continuesAfterWindow } }
        pageInfo { ...Page } } } }"""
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


def timeline_counts(
    *,
    entity: str | None = None,
    since: Moment | None = None,
    until: Moment | None = None,
    as_of: Moment | None = None,
    valid_at: Moment | None = None,
) -> Operation[Any]:
    document = """
        query TimelineCounts($entity: String, $since: Moment, $until: Moment, $asOf: Moment,
        $validAt: Moment) { timeline(entity: $entity since: $since until: $until asOf: $asOf
        validAt: $validAt) { counts { recorded withdrawn finished } } }"""
    return Operation(
        document,
        {"entity": entity, "since": since, "until": until, "asOf": as_of, "validAt": valid_at},
        reads=True,
    )


def versions(
    *, id: str, as_of: Moment | None = None, valid_at: Moment | None = None
) -> Operation[Any]:
    document = """
        fragment Origin on Source { id kind author system statedAt } query Versions($id: ID!,
        $asOf: Moment, $validAt: Moment) { versions(id: $id, asOf: $asOf, validAt: $validAt) {
        number step content recordedAt supersededAt validFrom validTo revised memory { id }
        changedBy { ...Origin } } }"""
    return Operation(document, {"id": id, "asOf": as_of, "validAt": valid_at}, reads=True)


def explore(
    *,
    entity: str,
    hops: int | None = None,
    include_ended: bool | None = None,
    predicates: list[str] | None = None,
    limit: int | None = None,
    per_entity: int | None = None,
    as_of: Moment | None = None,
    valid_at: Moment | None = None,
) -> Operation[Any]:
    document = """
        query Explore($entity: String!, $hops: Int, $includeEnded: Boolean, $predicates:
        [String!], $limit: Int, $perEntity: Int, $asOf: Moment, $validAt: Moment) {
        explore(entity: $entity hops: $hops includeEnded: $includeEnded predicates: $predicates
        limit: $limit perEntity: $perEntity asOf: $asOf validAt: $validAt) { centre { id name }
        entities { hops cut entity { id name kind } } relationships { id predicate ended
        disputed trusted validFrom validTo subject { id name } object { id name } } truncated
        notice } }"""
    return Operation(
        document,
        {
            "entity": entity,
            "hops": hops,
            "includeEnded": include_ended,
            "predicates": predicates,
            "limit": limit,
            "perEntity": per_entity,
            "asOf": as_of,
            "validAt": valid_at,
        },
        reads=True,
    )


def diff(
    *,
    since: Moment,
    until: Moment | None = None,
    entity: str | None = None,
    topic: str | None = None,
    first: int | None = None,
    after: str | None = None,
    as_of: Moment | None = None,
    valid_at: Moment | None = None,
) -> Operation[Any]:
    document = """
        fragment Page on PageInfo { hasNextPage endCursor } fragment Origin on Source { id kind
        author system statedAt } fragment Brief on Memory { id content } fragment Changes on
        ChangeConnection { nodes { step at memory { id content validFrom validTo } before {
        content } replacedBy { ...Brief } source { ...Origin } } pageInfo { ...Page } } query
        Diff($since: Moment!, $until: Moment, $entity: String, $topic: String, $first: Int,
        $after: String, $asOf: Moment, $validAt: Moment) { diff(since: $since until: $until
        entity: $entity topic: $topic asOf: $asOf validAt: $validAt) { changes(first: $first,
        after: $after) { ...Changes } } }"""
    return Operation(
        document,
        {
            "since": since,
            "until": until,
            "entity": entity,
            "topic": topic,
            "first": first,
            "after": after,
            "asOf": as_of,
            "validAt": valid_at,
        },
        reads=True,
    )


def changes(
    *,
    since: Moment | None = None,
    entity: str | None = None,
    topic: str | None = None,
    first: int | None = None,
    after: str | None = None,
    as_of: Moment | None = None,
    valid_at: Moment | None = None,
) -> Operation[Any]:
    document = """
        fragment Page on PageInfo { hasNextPage endCursor } fragment Origin on Source { id kind
        author system statedAt } fragment Brief on Memory { id content } fragment Changes on
        ChangeConnection { nodes { step at memory { id content validFrom validTo } before {
        content } replacedBy { ...Brief } source { ...Origin } } pageInfo { ...Page } } query
        Changes($since: Moment, $entity: String, $topic: String, $first: Int, $after: String,
        $asOf: Moment, $validAt: Moment) { changes(since: $since entity: $entity topic: $topic
        first: $first after: $after asOf: $asOf validAt: $validAt) { ...Changes } }"""
    return Operation(
        document,
        {
            "since": since,
            "entity": entity,
            "topic": topic,
            "first": first,
            "after": after,
            "asOf": as_of,
            "validAt": valid_at,
        },
        reads=True,
    )


def evidence(
    *, id: str, as_of: Moment | None = None, valid_at: Moment | None = None
) -> Operation[Any]:
    document = """
        query Evidence($id: ID!, $asOf: Moment, $validAt: Moment) { evidence(id: $id, asOf:
        $asOf, validAt: $validAt) { memory { id content tag validFrom validTo } origins { kind
        author assertions } } }"""
    return Operation(document, {"id": id, "asOf": as_of, "validAt": valid_at}, reads=True)


def rulings(
    *,
    id: str,
    first: int | None = None,
    after: str | None = None,
    as_of: Moment | None = None,
    valid_at: Moment | None = None,
) -> Operation[Any]:
    document = """
        fragment Page on PageInfo { hasNextPage endCursor } fragment Origin on Source { id kind
        author system statedAt } query Rulings($id: ID!, $first: Int, $after: String, $asOf:
        Moment, $validAt: Moment) { evidence(id: $id, asOf: $asOf, validAt: $validAt) {
        rulings(first: $first, after: $after) { nodes { rule reason bearing repeats lastStatedAt
        assertion { id stance validFrom validTo span { start end text } source { ...Origin
        sha256 externalId url } } } pageInfo { ...Page } } } }"""
    return Operation(
        document,
        {"id": id, "first": first, "after": after, "asOf": as_of, "validAt": valid_at},
        reads=True,
    )


def dependents(
    *,
    id: str,
    first: int | None = None,
    after: str | None = None,
    as_of: Moment | None = None,
    valid_at: Moment | None = None,
) -> Operation[Any]:
    document = """
        fragment Page on PageInfo { hasNextPage endCursor } query Dependents($id: ID!, $first:
        Int, $after: String, $asOf: Moment, $validAt: Moment) { source(id: $id, asOf: $asOf,
        validAt: $validAt) { dependents(first: $first, after: $after) { nodes { bearing sole
        memory { id content tag } } pageInfo { ...Page } } } }"""
    return Operation(
        document,
        {"id": id, "first": first, "after": after, "asOf": as_of, "validAt": valid_at},
        reads=True,
    )


def stale_feeds(*, as_of: Moment | None = None, valid_at: Moment | None = None) -> Operation[Any]:
    document = """
        query StaleFeeds($asOf: Moment, $validAt: Moment) { staleFeeds(asOf: $asOf, validAt:
        $validAt) { kind author system times claimCount lastStatedAt claims { times lastStatedAt
        memory { id content tag } } } }"""
    return Operation(document, {"asOf": as_of, "validAt": valid_at}, reads=True)


def contradictions(
    *,
    status: str | None = None,
    entity: str | None = None,
    first: int | None = None,
    after: str | None = None,
    as_of: Moment | None = None,
    valid_at: Moment | None = None,
) -> Operation[Any]:
    document = """
        fragment Page on PageInfo { hasNextPage endCursor } fragment Origin on Source { id kind
        author system statedAt } fragment Brief on Memory { id content } fragment Dispute on
        Contradiction { id status openedAt settledAt outcome upheld { ...Brief } sides { id
        content wording source { ...Origin } } settledBy { ...Origin text } } query
        Contradictions($status: ContradictionStatus, $entity: String, $first: Int, $after:
        String, $asOf: Moment, $validAt: Moment) { contradictions(status: $status entity:
        $entity first: $first after: $after asOf: $asOf validAt: $validAt) { nodes { ...Dispute
        } pageInfo { ...Page } } }"""
    return Operation(
        document,
        {
            "status": status,
            "entity": entity,
            "first": first,
            "after": after,
            "asOf": as_of,
            "validAt": valid_at,
        },
        reads=True,
    )


def settle(
    *,
    id: str,
    winner: str | None = None,
    value: str | None = None,
    both_hold: bool,
    reason: str | None = None,
    author: str | None = None,
) -> Operation[Any]:
    document = """
        fragment Origin on Source { id kind author system statedAt } fragment Brief on Memory {
        id content } fragment Dispute on Contradiction { id status openedAt settledAt outcome
        upheld { ...Brief } sides { id content wording source { ...Origin } } settledBy {
        ...Origin text } } mutation Settle($id: ID!, $winner: ID, $value: String, $bothHold:
        Boolean!, $reason: String, $author: String) { settle(id: $id winner: $winner value:
        $value bothHold: $bothHold reason: $reason author: $author) { contradiction { ...Dispute
        } } }"""
    return Operation(
        document,
        {
            "id": id,
            "winner": winner,
            "value": value,
            "bothHold": both_hold,
            "reason": reason,
            "author": author,
        },
        reads=False,
    )


def inbox(
    *,
    first: int | None = None,
    after: str | None = None,
    as_of: Moment | None = None,
    valid_at: Moment | None = None,
) -> Operation[Any]:
    document = """
        fragment Page on PageInfo { hasNextPage endCursor } fragment Linked on Source { id
        author system statedAt url } query Inbox($first: Int, $after: String, $asOf: Moment,
        $validAt: Moment) { inbox(first: $first, after: $after, asOf: $asOf, validAt: $validAt)
        { nodes { id kind reason content stance validFrom validTo byModel span { text } source {
        ...Linked } claim { subject predicate object value } against { content source {
        ...Linked } } } pageInfo { ...Page } } }"""
    return Operation(
        document, {"first": first, "after": after, "asOf": as_of, "validAt": valid_at}, reads=True
    )


def inbox_ids(*, first: int | None = None, after: str | None = None) -> Operation[Any]:
    document = """
        fragment Page on PageInfo { hasNextPage endCursor } query InboxIds($first: Int, $after:
        String) { inbox(first: $first, after: $after) { nodes { id } pageInfo { ...Page } } }"""
    return Operation(document, {"first": first, "after": after}, reads=True)


def reviews(
    *,
    first: int | None = None,
    after: str | None = None,
    as_of: Moment | None = None,
    valid_at: Moment | None = None,
) -> Operation[Any]:
    document = """
        fragment Page on PageInfo { hasNextPage endCursor } query Reviews($first: Int, $after:
        String, $asOf: Moment, $validAt: Moment) { reviews(first: $first, after: $after, asOf:
        $asOf, validAt: $validAt) { nodes { id outcome reviewer recordedAt content assertion {
        id content } } pageInfo { ...Page } } }"""
    return Operation(
        document, {"first": first, "after": after, "asOf": as_of, "validAt": valid_at}, reads=True
    )


def pending_sources(
    *,
    first: int | None = None,
    after: str | None = None,
    as_of: Moment | None = None,
    valid_at: Moment | None = None,
) -> Operation[Any]:
    document = """
        fragment Page on PageInfo { hasNextPage endCursor } fragment Linked on Source { id
        author system statedAt url } query PendingSources($first: Int, $after: String, $asOf:
        Moment, $validAt: Moment) { pendingSources(first: $first, after: $after, asOf: $asOf,
        validAt: $validAt) { nodes { error recordedAt source { ...Linked } } pageInfo { ...Page
        } } }"""
    return Operation(
        document, {"first": first, "after": after, "asOf": as_of, "validAt": valid_at}, reads=True
    )


def review_mode() -> Operation[Any]:
    document = """
        query ReviewMode { policy { review } }"""
    return Operation(document, {}, reads=True)


def set_review_mode(*, review: str) -> Operation[Any]:
    document = """
        mutation SetReviewMode($review: ReviewMode!) { setPolicy(review: $review) { recordedAt }
        }"""
    return Operation(document, {"review": review}, reads=False)


def approve(*, ids: list[str], edit: dict[str, Any] | None = None) -> Operation[Any]:
    document = """
        fragment Brief on Memory { id content } fragment Decided on Receipt { recordedAt
        duplicates added { ...Brief } confirmed { ...Brief } ended { ...Brief } revised {
        ...Brief } contested { ...Brief } } mutation Approve($ids: [ID!]!, $edit:
        InboxEditInput) { approve(ids: $ids, edit: $edit) { ...Decided } }"""
    return Operation(document, {"ids": ids, "edit": edit}, reads=False)


def reject(*, ids: list[str]) -> Operation[Any]:
    document = """
        fragment Brief on Memory { id content } fragment Decided on Receipt { recordedAt
        duplicates added { ...Brief } confirmed { ...Brief } ended { ...Brief } revised {
        ...Brief } contested { ...Brief } } mutation Reject($ids: [ID!]!) { reject(ids: $ids) {
        ...Decided } }"""
    return Operation(document, {"ids": ids}, reads=False)


def retry_pending(*, ids: list[str] | None = None) -> Operation[Any]:
    document = """
        mutation RetryPending($ids: [ID!]) { retryPending(ids: $ids) { sources { id } pending {
        id } } }"""
    return Operation(document, {"ids": ids}, reads=False)


def entity_named(*, name: str) -> Operation[Any]:
    document = """
        query EntityNamed($name: String!) { entity(name: $name) { id } }"""
    return Operation(document, {"name": name}, reads=True)


def erasure_preview(
    *, source: str | None = None, memory: str | None = None, entity: str | None = None
) -> Operation[Any]:
    document = """
        fragment Brief on Memory { id content } query ErasurePreview($source: ID, $memory: ID,
        $entity: ID) { erasurePreview(source: $source, memory: $memory, entity: $entity) {
        sources { id author system statedAt } redactedSources { id author system statedAt }
        memories { ...Brief } currentAgain { ...Brief } changed { ...Brief } } }"""
    return Operation(document, {"source": source, "memory": memory, "entity": entity}, reads=True)


def erase_source(*, id: str) -> Operation[Any]:
    document = """
        fragment Erased on ErasureReceipt { id target erasedAt erasedBy sources redactedSources
        assertions memories entities } mutation EraseSource($id: ID!) { eraseSource(id: $id) {
        ...Erased } }"""
    return Operation(document, {"id": id}, reads=False)


def erase_memory(*, id: str) -> Operation[Any]:
    document = """
        fragment Erased on ErasureReceipt { id target erasedAt erasedBy sources redactedSources
        assertions memories entities } mutation EraseMemory($id: ID!) { eraseMemory(id: $id) {
        ...Erased } }"""
    return Operation(document, {"id": id}, reads=False)


def erase_entity(*, id: str) -> Operation[Any]:
    document = """
        fragment Erased on ErasureReceipt { id target erasedAt erasedBy sources redactedSources
        assertions memories entities } mutation EraseEntity($id: ID!) { eraseEntity(id: $id) {
        ...Erased } }"""
    return Operation(document, {"id": id}, reads=False)


def backlog() -> Operation[Any]:
    document = """
        query Backlog { system { backlog } }"""
    return Operation(document, {}, reads=True)


def reread(*, after: str | None = None, apply: bool) -> Operation[Any]:
    document = """
        mutation Reread($after: String, $apply: Boolean!) { reread(after: $after, apply: $apply)
        { sources withdrawn added next } }"""
    return Operation(document, {"after": after, "apply": apply}, reads=False)


def alerts(*, workspace: str | None = None) -> Operation[Any]:
    document = """
        fragment Destination on AlertDestination { name workspace format events watch user state
        since delivered lastDeliveredAt waiting failures error failingSince retryAt } query
        Alerts($workspace: String) { system { alerts(workspace: $workspace) { ...Destination } }
        }"""
    return Operation(document, {"workspace": workspace}, reads=True)


def retry_alerts(*, destination: str | None = None, skip: bool) -> Operation[Any]:
    document = """
        fragment Destination on AlertDestination { name workspace format events watch user state
        since delivered lastDeliveredAt waiting failures error failingSince retryAt } mutation
        RetryAlerts($destination: String, $skip: Boolean!) { retryAlerts(destination:
        $destination, skip: $skip) { ...Destination } }"""
    return Operation(document, {"destination": destination, "skip": skip}, reads=False)
