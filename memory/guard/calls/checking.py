"""A verdict for each argument of a tool call, and what to do about the call."""

from collections.abc import Iterator
from dataclasses import dataclass

from extraction.calls.arguments import Argument, Call, filled, read_call
from extraction.candidates import Span
from extraction.checking.drafts import sentences_of
from graph.claims import Verdict
from memory.guard.calls.resting import Reliance, Resting
from memory.guard.verdicts import WORST_FIRST, Action, Finding, action_for
from memory.guard.verifying import Verification, verify_statement
from memory.limits import LONGEST_MESSAGE, LONGEST_NAME, LONGEST_QUERY, check_text
from memory.view import View

MOST_ARGUMENTS = 200
_SEVEREST_FIRST = (Action.BLOCK, Action.REVIEW, Action.ALLOW)
_NOTHING = "Memory has nothing on it."
_ONLY_LOOKS = "The tool only looks things up, so it was not checked."
_ASIDE = "It steers the tool or names what is left behind, so it was not checked."
_TOO_MUCH = (
    f"A call is checked up to {MOST_ARGUMENTS} values and {LONGEST_QUERY:,} characters, "
    "and this lies beyond."
)


@dataclass(frozen=True, slots=True)
class CheckedArgument:
    argument: Argument
    finding: Finding
    action: Action
    reliances: tuple[Reliance, ...] = ()
    """The worst first."""

    @property
    def statement(self) -> str | None:
        return self.reliances[0].statement if self.reliances else None


@dataclass(frozen=True, slots=True)
class CheckedCall:
    tool: str
    arguments: tuple[CheckedArgument, ...]
    whole: Reliance | None = None
    """The verdict on its template."""
    claims: tuple[Reliance, ...] = ()
    """The template's claims that matched a memory."""

    @property
    def action(self) -> Action:
        actions = [each.action for each in self.arguments]
        actions += [action_for(self.whole.finding.verdict)] if self.whole else []
        return min(actions, key=_SEVEREST_FIRST.index, default=Action.ALLOW)

    @property
    def reliances(self) -> list[Reliance]:
        return list(self.claims) if self.whole else [r for a in self.arguments for r in a.reliances]

    @property
    def worst(self) -> Finding:
        """An argument that memory has nothing on counts only if it holds the call back."""
        if self.whole:
            return self.whole.finding
        findings = [reliance.finding for reliance in self.reliances]
        findings += [each.finding for each in self.arguments if each.action != Action.ALLOW]
        nothing = Finding(Verdict.UNSUPPORTED, "No argument was found to rest on memory.")
        return min(findings, key=_worst_first, default=nothing)

    @property
    def advice(self) -> str:
        """For the agent to read in place of the tool's result."""
        if self.action == Action.ALLOW:
            return f"{self.tool} may be called."
        held = [(a.argument.path, a.finding) for a in self.arguments if a.action != Action.ALLOW]
        lines = [_told(*each) for each in ([("call", self.worst)] if self.whole else held)]
        step = "Correct it and call again." if self.worst.replacement else "Ask a person."
        return "\n".join((f"{self.tool} was not called.", *lines, step))


def _told(path: str, finding: Finding) -> str:
    parts = [f"{path} is {finding.verdict}."]
    parts += [f'It rests on: "{finding.memory.content}"'] if finding.memory else []
    parts += [finding.reason]
    if finding.replacement:
        parts.append(f'What holds now: "{finding.replacement.content}"')
    elif finding.opposition:
        parts.append(f'Against it: "{finding.opposition.excerpt.text}"')
    return " ".join(parts)


def _worst_first(finding: Finding) -> tuple[int, bool]:
    return WORST_FIRST.index(finding.verdict), finding.replacement is None


def verify_call(
    view: View,
    tool: str,
    arguments: str,
    description: str | None = None,
    template: str | None = None,
    *,
    strict: bool = False,
) -> CheckedCall:
    check_text(tool, "tool", LONGEST_NAME)
    check_text(arguments, "arguments", LONGEST_MESSAGE, blank=True)
    check_text(description, "description", LONGEST_QUERY, blank=True)
    check_text(template, "template", LONGEST_QUERY)
    call = read_call(tool, description or "", arguments)
    for argument in call.arguments:
        check_text(argument.path + argument.value, "arguments", 2 * LONGEST_MESSAGE)
    if template is not None:
        return _by_template(view, call, template)
    return CheckedCall(tool, tuple(_each_argument(view, call, strict=strict)))


def _by_template(view: View, call: Call, template: str) -> CheckedCall:
    """The builder has said what the call rests on, so that must be CURRENT."""
    statement, used = filled(template, call)
    checked = verify_statement(view, statement)
    worst, reliances = checked.worst, tuple(_claims_of(checked))
    action = action_for(worst.verdict)
    arguments = tuple(CheckedArgument(each, worst, action, reliances) for each in used)
    return CheckedCall(call.tool, arguments, Reliance(worst, statement), reliances)


def _each_argument(view: View, call: Call, *, strict: bool) -> Iterator[CheckedArgument]:
    resting, room = Resting(view, call), LONGEST_QUERY
    for place, argument in enumerate(call.arguments):
        room -= len(argument.value)
        if not strict and (call.only_looks or call.is_aside(argument)):
            yield _unchecked(argument, _ONLY_LOOKS if call.only_looks else _ASIDE, Action.ALLOW)
        elif place >= MOST_ARGUMENTS or room < 0:
            yield _unchecked(argument, _TOO_MUCH, Action.REVIEW)
        else:
            found = _of_prose(view, resting, argument) if argument.is_prose else None
            yield _weighed(view, argument, found or [resting.on(argument, argument.value)], strict)


def _unchecked(argument: Argument, reason: str, action: Action) -> CheckedArgument:
    return CheckedArgument(argument, Finding(Verdict.UNSUPPORTED, reason), action)


def _weighed(
    view: View, argument: Argument, found: list[Reliance | None], strict: bool
) -> CheckedArgument:
    """None stands for a part that rests on nothing."""
    reliances = tuple(sorted(filter(None, found), key=lambda each: _worst_first(each.finding)))
    nothing = Finding(Verdict.UNSUPPORTED, view.notice or _NOTHING)
    if not reliances:
        return CheckedArgument(argument, nothing, Action.REVIEW if strict else Action.ALLOW)
    worst = reliances[0].finding
    if strict and None in found and worst.verdict == Verdict.CURRENT:
        worst = nothing
    return CheckedArgument(argument, worst, action_for(worst.verdict), reliances)


def _of_prose(view: View, resting: Resting, argument: Argument) -> list[Reliance | None]:
    """Each sentence as it stands, and then by the names and figures that it carries."""
    text = argument.text
    if not text.strip():
        return []
    checked = verify_statement(view, text)
    found: list[Reliance | None] = list(_claims_of(checked))
    for sentence in sentences_of(text):
        findings = [
            claim.finding
            for claim in checked.claims
            if claim.finding.memory and _overlap(claim.candidate.span, sentence.span)
        ]
        verdicts = {finding.verdict for finding in findings}
        reliance = None if Verdict.STALE in verdicts else resting.on(argument, sentence.text)
        # A true name does not make the sentence around it true.
        if reliance and reliance.finding.verdict != Verdict.CURRENT:
            found += [] if _tells_the_news(findings, reliance.finding) else [reliance]
        elif not verdicts and not sentence.claims_nothing:
            found.append(None)
    return found or [None]


def _tells_the_news(sentence: list[Finding], stale: Finding) -> bool:
    """A sentence may name what is over in order to pass on the very source that ended it."""
    ended_by = stale.opposition.source if stale.opposition else None
    return bool(sentence) and all(
        each.verdict == Verdict.CURRENT and each.support and each.support.source == ended_by
        for each in sentence
    )


def _overlap(one: Span, other: Span) -> bool:
    return one.start < other.end and other.start < one.end


def _claims_of(checked: Verification) -> Iterator[Reliance]:
    for claim in (claim for claim in checked.claims if claim.finding.memory):
        yield Reliance(claim.finding, claim.candidate.span.of(checked.statement), claim.negated)
