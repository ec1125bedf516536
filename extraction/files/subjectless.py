"""Notes as agents' memories keep them: "Prefers tea", filed under whom it is about."""

import re

from extraction.files.file import File, tidy

_USER = re.compile(r"(?:The u|U)ser(?=['’]s | [a-z])")
_VERB = re.compile(
    r"(?:Is|Was|Has|Had|Does|Did|Can|Will|Would|Likes|Dislikes|Loves|Hates|Prefers|Enjoys|Wants"
    r"|Needs|Plans|Works|Worked|Lives|Lived|Leads|Manages|Owns|Uses|Speaks|Knows|Reports|Studies"
    r"|Joined|Left|Moved|Started|Graduated|Founded)(?:n['’]t)? (?!(?:is|are|was|were) )"
)


def plain_name(name: object) -> str:
    """Such memories write `Ines_Duarte`."""
    return " ".join(tidy(str(name)).replace("_", " ").split())


def about(file: File, name: str, note: str) -> str:
    """The note, saying whom it is about: in its sentence if that is plain, or else as a heading."""
    note = tidy(note).strip()
    if user := _USER.match(note):
        said = name + note[user.end() :]
    elif _VERB.match(note):
        said = f"{name} {note[0].lower()}{note[1:]}"
    else:
        return note if name.casefold() in note.casefold() else f"# {name}\n\n{note}"
    file.notices.guessed("a note with no subject is about whom it is filed under", said)
    return said
