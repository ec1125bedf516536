"""WebVTT transcripts. One speaker's consecutive cues are one message."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

from extraction.documents import Entry
from extraction.files.dating import dated
from extraction.files.file import File, given_name_first, trim
from extraction.files.turns import is_name
from graph.claims import SourceKind
from graph.clocks import start_of

_VOICE = re.compile(r"<v(?:\.[^\s>]*)? +([^>]+)>")
_LABEL = re.compile(r"([^:]{1,60}): (.*)")


@dataclass(slots=True)
class Speech:
    who: str | None
    start: timedelta
    words: list[str]


def read(file: File) -> Iterator[Entry]:
    options = dated(file).options
    began = start_of(options.stated_at, options.zone) if options.stated_at else None
    for speech in _speeches(file):
        yield Entry(
            text=" ".join(speech.words),
            kind=options.kind or (SourceKind.PERSON if speech.who else SourceKind.DOCUMENT),
            author=speech.who or options.author or file.path.name,
            system=options.system or "transcript",
            stated_at=began and began + speech.start,
            external_id=file.unique(f"{file.name}#t={speech.start.total_seconds():.3f}"),
            thread=file.name,
        )


def _speeches(file: File) -> list[Speech]:
    import webvtt

    text = trim(file.text)
    if not text.startswith("WEBVTT"):
        raise file.unreadable("It is not WebVTT: the first line must be WEBVTT.")
    speeches: list[Speech] = []
    for cue in webvtt.from_string(text).captions:
        hours, minutes, seconds, milliseconds = cue.start_time.to_tuple()
        start = timedelta(hours=hours, minutes=minutes, seconds=seconds, milliseconds=milliseconds)
        for who, words in _voices(" ".join(cue.lines)):
            if not speeches or speeches[-1].who != who:
                speeches.append(Speech(who, start, []))
            speeches[-1].words.append(words)
    return speeches


def _voices(cue: str) -> Iterator[tuple[str | None, str]]:
    pieces = [None, *_VOICE.split(cue)]
    for who, marked in zip(pieces[::2], pieces[1::2], strict=True):
        words = " ".join(html.unescape(re.sub(r"<[^<>]*>", "", marked or "")).split())
        # Zoom writes "Name: words" in place of a voice tag.
        if not who and (label := _LABEL.fullmatch(words)) and is_name(label[1]):
            who, words = label[1], label[2]
        if words:
            yield who and given_name_first(html.unescape(who).strip()), words
