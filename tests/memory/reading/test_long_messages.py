"""A long message is read in sections, and gives what it would give read whole."""

from extraction.text.sections import LONGEST_SECTION
from tests.harness import source

# Wide, so that few words fill a section.
GAP = "\n" + " " * 400 + "\n"
FILLER = GAP * (LONGEST_SECTION // len(GAP) + 1)


def previewed(space, text):
    document = "query ($m: MessageInput!) { preview(message: $m) { content span { text } } }"
    found = space.call(document, m={"text": text, "source": source()})["preview"]
    return [(candidate["content"], candidate["span"]["text"]) for candidate in found]


def test_later_sections_know_the_earlier_and_keep_their_places(space):
    said = ["Marit Solberg works at Quillon Freight.", "Marit is based in Bergen."]
    assert previewed(space, FILLER.join(said)) == [
        (said[0], said[0]),
        ("Marit Solberg is based in Bergen.", said[1]),
    ]


def test_a_quoted_message_stays_quoted_past_the_end_of_a_section(space):
    own = "Marit Solberg works at Quillon Freight."
    text = f"{own}\n\n-----Original Message-----\nHello.{FILLER}Ines Halloran leads Project Heron."
    assert previewed(space, text) == [(own, own)]


def test_a_table_keeps_its_header_across_sections(space):
    rows = [f"| Plan {n} | ${n + 10}{' ' * 900} |" for n in range(30)]
    text = "\n".join(["| Plan | Price |", "|---|---|", *rows])
    assert len(text) > LONGEST_SECTION
    found = previewed(space, text)
    assert len(found) == len(rows)
    for number, (content, words) in enumerate(found):
        assert f"${number + 10}" in content
        assert f"${number + 10}" in words
        assert "price" in content.lower()
