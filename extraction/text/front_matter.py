"""The block of fields that may open a Markdown file: YAML between `---`, or TOML between `+++`."""

import re

_LONGEST = 10_000
_KEY = r"[\w.-]+(?: [\w.-]+){0,3}"
_BLOCK = re.compile(
    rf"(?:---[ \t]*\r?\n(?:(?:#.*|[ \t]*)\r?\n)*{_KEY}:(?s:.*?)\n---"
    rf"|\+\+\+[ \t]*\r?\n(?s:.*?)\n\+\+\+)(?=[ \t]*(?:\r?\n|\Z))"
)
_FIELD = re.compile(rf"""({_KEY})(?::| *=) +(?:"(.*)"|'(.*)'|(.*?))(?: +#.*)?\s*""")


def front_matter(text: str) -> str:
    """With its fences. Empty if the text has none."""
    found = _BLOCK.match(text[:_LONGEST])
    # A rule, a line such as "Note: ...", some paragraphs and another rule are no front matter.
    return found[0] if found and not re.search(r"\n\n(?![\w. -]+ ?[:=]|[-+#[\s])", found[0]) else ""


def field_in(line: str) -> tuple[str, str] | None:
    """Read line by line, since people's front matter is often not valid YAML."""
    found = _FIELD.fullmatch(line)
    value = found and (found[2] or found[3] or found[4])
    return (found[1].lower(), value) if found and value else None
