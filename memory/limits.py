"""Limits on what one request may bring, each refused by name."""

import re

from graph.errors import BadInput, LimitExceeded

MOST_IN_BATCH = 1_000
MOST_IN_PAGE = 500
LONGEST_MESSAGE = 200_000
LONGEST_QUERY = 20_000
LONGEST_NAME = 500
LONGEST_FIELD = 2_000
# It travels in a header and in URLs.
_WORKSPACE_NAME = re.compile(r"[A-Za-z0-9][\w.-]{0,63}", re.ASCII)


def check_text(text: str | None, argument: str, longest: int, *, blank: bool = False) -> None:
    if text is None:
        return
    if len(text) > longest:
        raise LimitExceeded(
            f"{len(text):,} characters is over the length limit of {longest:,}.", argument=argument
        )
    if not blank and not text.strip():
        raise BadInput("It is blank. Give some text.", argument=argument)
    try:
        text.encode()
    except UnicodeEncodeError as error:
        cause = f"Character {error.start} is half of a surrogate pair. Send whole characters."
        raise BadInput(cause, argument=argument) from None


def check_batch(size: int, argument: str) -> None:
    if size > MOST_IN_BATCH:
        raise LimitExceeded(
            f"{size:,} items is over the batch limit of {MOST_IN_BATCH:,}. Send several requests.",
            argument=argument,
        )


def check_page(size: int, argument: str = "first") -> int:
    if size < 0:
        raise BadInput(f"{size} is negative. Ask for 0 to {MOST_IN_PAGE}.", argument=argument)
    if size > MOST_IN_PAGE:
        raise LimitExceeded(
            f"{size:,} is over the page size limit of {MOST_IN_PAGE}.", argument=argument
        )
    return size


def check_workspace_name(name: str, argument: str) -> None:
    if not _WORKSPACE_NAME.fullmatch(name):
        raise BadInput(
            f"{name!r:.80} cannot name a workspace. Use up to 64 letters, digits, dots, hyphens "
            "and underscores, starting with a letter or digit.",
            argument=argument,
        )
