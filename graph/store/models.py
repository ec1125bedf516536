"""The stored shape, declared with neomodel. docs/graph.md describes it for audits.

`tables` builds its queries from these declarations, and `migrations` creates the indexes.
"""

from neomodel import (
    ArrayProperty,
    BooleanProperty,
    FloatProperty,
    IntegerProperty,
    RelationshipTo,
    StringProperty,
    StructuredNode,
    StructuredRel,
)
from neomodel import DateTimeNeo4jFormatProperty as Instant


def _text(*, required: bool = True) -> StringProperty:
    return StringProperty(required=required)


def _texts() -> ArrayProperty:
    return ArrayProperty(StringProperty())


class Believed:
    """The belief clock, and whose belief it is."""

    workspace = _text()
    scope = _text()
    recorded_at = Instant(required=True)
    superseded_at = Instant(required=True)


class Valid:
    """The world clock."""

    valid_from = Instant(required=True)
    valid_to = Instant(required=True)


class Stored(Believed):
    space = _text()
    # neomodel reserves the attribute `id`.
    id_ = StringProperty(required=True, db_property="id")


class Spoken:
    kind = _text()
    author = _text()
    system = _text()
    stated_at = Instant(required=True)


class Searchable:
    search_text = _text(required=False)
    # Signed bytes, or floats in format 1. Only its direction counts.
    embedding = ArrayProperty(FloatProperty())


class Statement(Stored, Spoken):
    subject = _text()
    predicate = _text()
    object = _text(required=False)
    value = _text(required=False)
    value_text = _text(required=False)
    value_type = _text(required=False)
    about = _texts()
    content = _text()
    wording = _text()
    gist = _text()
    type = _text()
    folds = _texts()
    source_id = _text()


class Said(Statement):
    stance = _text()
    stated_day_end = Instant()
    valid_from = Instant()
    valid_to = Instant()
    span_start = IntegerProperty(required=True)
    span_end = IntegerProperty(required=True)
    mentions = _text()
    successor = _text(required=False)
    alongside = _texts()
    updates = _text(required=False)
    by_model = BooleanProperty(required=True)
    judged_by = _text(required=False)
    judged_label = _text(required=False)
    judged_score = FloatProperty()
    judged_against = _text(required=False)


class Supports(StructuredRel, Believed):
    """From an assertion to a version that rests on it."""


class Edge(StructuredRel, Believed, Valid):
    """A claim between two entities. Its type is the predicate in capitals, or RELATED_TO."""

    memory_id = _text()
    predicate = _text()
    trusted = BooleanProperty(required=True)


class AccessKey(StructuredNode):
    id_ = StringProperty(required=True, db_property="id")
    sha256 = _text()
    user = _text()
    role = _text()
    highest_kind = _text()
    all_workspaces = BooleanProperty(required=True)
    workspaces = _texts()
    note = _text(required=False)
    created_at = Instant(required=True)
    revoked_at = Instant()


class Outbox(StructuredNode):
    destination = _text()
    uid = _text()
    started_at = Instant(required=True)
    read_to = Instant(required=True)
    queue = _texts()
    told = _texts()
    delivered = IntegerProperty(required=True)
    delivered_at = Instant()
    failures = IntegerProperty(required=True)
    error = _text(required=False)
    failing_since = Instant()
    retry_at = Instant()
    holder = _text(required=False)
    held_until = Instant()


class Connector(StructuredNode):
    id_ = StringProperty(required=True, db_property="id")
    workspace_uid = _text()
    name = _text()
    type = _text()
    settings = _text()
    place = _text()
    kind = _text(required=False)
    user = _text(required=False)
    personal = BooleanProperty(required=True)
    shared = BooleanProperty(required=True)
    review_first = BooleanProperty(required=True)
    keep_removed = BooleanProperty(required=True)
    replay = BooleanProperty(required=True)
    every = IntegerProperty(required=True)
    paused = BooleanProperty(required=True)
    created_at = Instant(required=True)
    due_at = Instant(required=True)
    claim = _text(required=False)
    seen_at = Instant()
    tried_at = Instant()
    synced_at = Instant()
    swept_at = Instant()
    changed_at = Instant()
    failures = IntegerProperty(required=True)
    report = _text()


class Workspace(StructuredNode):
    name = _text()
    uid = _text()
    timezone = _text()
    day_first = BooleanProperty(required=True)
    day_first_given = BooleanProperty(required=True)
    demo = BooleanProperty(required=True)
    created_at = Instant(required=True)
    first_write = Instant()
    last_write = Instant()
    scopes = _texts()
    terms_changed_at = Instant()


class Source(StructuredNode, Stored, Spoken):
    text = _text()
    sha256 = _text()
    fingerprint = _text()
    stated_day_end = Instant()
    external_id = _text(required=False)
    record = _text(required=False)
    url = _text(required=False)
    thread = _text(required=False)
    position = IntegerProperty(required=True)
    actor = _text()
    structured = BooleanProperty(required=True)
    review_first = BooleanProperty()
    states = RelationshipTo("Assertion", "STATES")


class Pending(StructuredNode, Stored):
    error = _text()
    claim = _text(required=False)
    assist_only = BooleanProperty(required=True)


class SyncMark(StructuredNode, Stored):
    feed = _text()
    collection = _text()
    revision = _text()
    written_at = Instant(required=True)
    records = _texts()


class Unjudged(StructuredNode, Stored):
    stated_at = Instant(required=True)
    statements = IntegerProperty(required=True)
    judged_edition = _text(required=False)
    replayed = BooleanProperty(required=True)
    taken_until = Instant()


class Passage(StructuredNode, Stored, Spoken, Valid, Searchable):
    __optional_labels__ = ("Searchable",)
    source_id = _text()
    start = IntegerProperty(required=True)
    end = IntegerProperty(required=True)
    text = _text()
    rest = _text()
    turn = _text(required=False)
    created_at = Instant(required=True)


class Assertion(StructuredNode, Said):
    reviewer = _text(required=False)
    slot = _text()
    person = _text(required=False)
    loaded_until = Instant(required=True)
    flag = _text(required=False)
    supports = RelationshipTo("Version", "SUPPORTS", model=Supports)


class Candidate(StructuredNode, Said):
    doubt = _text()


class Flag(StructuredNode, Stored):
    reason = _text()
    explanation = _text()
    against = _text(required=False)


class Review(StructuredNode, Stored):
    outcome = _text()
    reviewer = _text()
    source_id = _text()
    assertion_id = _text(required=False)
    label = _text(required=False)
    span_start = IntegerProperty()
    span_end = IntegerProperty()


class Version(StructuredNode, Statement, Valid, Searchable):
    """A Memory while it is believed; a Withdrawal, with no edge and no vector, once revised."""

    __optional_labels__ = ("Memory", "Searchable", "Withdrawal")
    number = IntegerProperty(required=True)
    step = _text(required=False)
    created_at = Instant(required=True)
    slot = _text()
    claim_key = _text()
    period = _text()
    assertion_id = _text()
    trusted = BooleanProperty(required=True)
    revised_at = Instant()
    lapse = _text(required=False)
    closed_by = _text(required=False)
    closing_rule = _text(required=False)
    replaced_by = _text(required=False)
    successor = _text(required=False)
    rivals = _texts()
    contested_from = Instant()
    contested_to = Instant()
    former_of = _text(required=False)
    cause = _text(required=False)
    edge_type = _text(required=False)
    parties = RelationshipTo("Entity", "ABOUT")
    others = RelationshipTo("Entity", "MENTIONS")


class Entity(StructuredNode, Stored, Valid):
    name = _text()
    kind = _text()
    edges = RelationshipTo("Entity", None, model=Edge)  # type: ignore[arg-type]


class Name(StructuredNode, Stored):
    text = _text()
    key = _text()
    role = _text()
    kind = _text()
    source_id = _text(required=False)


class Use(StructuredNode, Stored):
    count = IntegerProperty(required=True)
    doubled_at = ArrayProperty(IntegerProperty())


class LoggedVerdict(StructuredNode, Stored):
    check = _text()
    agent = _text()
    actor = _text()
    verdict = _text()
    overall = _text()
    negated = BooleanProperty(required=True)
    words = _text()
    memory_id = _text()
    version_at = Instant(required=True)


class Policy(StructuredNode, Stored):
    settings = _text()
    actor = _text()


class Erasure(StructuredNode, Stored):
    actor = _text()
    target = _text()
    sources = IntegerProperty(required=True)
    redacted = IntegerProperty(required=True)
    assertions = IntegerProperty(required=True)
    memories = IntegerProperty(required=True)
    entities = IntegerProperty(required=True)


class Merge(StructuredNode, Stored):
    into = _text()
    actor = _text()
