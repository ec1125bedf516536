"""Kinds of change that are told indirectly, and kinds of talk that change nothing."""

from datetime import UTC, datetime

import pytest

from tests.extraction.language.talk import Talk, links, slot

FEE = "The Elm Foods retainer is £4,000 a month."
LEAD = "Mara Lind leads the Kiln team."
RATE = "The night rate is £18 an hour."


@pytest.mark.parametrize(
    ("known", "news", "old", "new"),
    [
        (FEE, "Elm Foods talked us down to £3,500.", "£4,000", "£3,500"),
        (
            FEE,
            "Subject: RE: Elm Foods retainer\n\nThe partners cut it to £2,500.",
            "£4,000",
            "£2,500",
        ),
        (RATE, "Just wanted to let you know the night rate is now £20 an hour.", "£18", "£20"),
        (RATE, "You may have noticed that the night rate has gone up to £20.", "£18", "£20"),
        (RATE, "Your proposal was approved: the night rate is now £20 an hour.", "£18", "£20"),
        (RATE, "The night rate should be £20, not £18.", "£18", "£20"),
        (LEAD, "What has changed is that Jon Reed will lead the Kiln team.", "Mara", "Jon Reed"),
        (
            "The Elm Foods report goes out weekly.",
            "The Elm Foods report goes from weekly to monthly.",
            "weekly",
            "monthly",
        ),
        (
            'The Elm Foods slogan is "Fresh from the fold".',
            'The Elm Foods slogan is now "Better by the pint".',
            "fold",
            "Better by the pint",
        ),
        (
            "Elm Foods uses Brightpane for cleaning.",
            "Elm Foods has switched its cleaner from Brightpane to Clearway.",
            "Brightpane",
            "Clearway",
        ),
        (
            "The Kiln team is part of the Works division.",
            "The Kiln team has moved from the Works division to the Studio division.",
            "Works",
            "Studio",
        ),
    ],
)
def test_a_change_replaces_what_held(known, news, old, new):
    talk = Talk(known)
    assert old in " ".join(talk.holding())
    talk.say(news)
    holding = " ".join(talk.holding())
    assert new in holding and old not in holding


@pytest.mark.parametrize(
    "text",
    [
        "is the night rate £22 an hour or did i make that up",
        "has the night rate gone up to £22",
        "so the night rate is £22 now, right",
        "I vote we raise the night rate to £22 an hour.",
        "We need to raise the night rate to £22 an hour.",
        "One option is to raise the night rate to £22 an hour.",
        "The motion to raise the night rate to £22 an hour was defeated.",
        "There's talk of the night rate going to £22.",
        "The bot keeps telling people the night rate is £22 an hour.",
        "Back in 2019 the night rate was £12 an hour.",
        "Rejected:\n- night rate: £22 an hour",
        "No, sorry.\n\n> Can we put the night rate up to £22 an hour?",
    ],
)
def test_a_figure_that_is_only_asked_wished_or_recalled_changes_nothing(text):
    assert not Talk(RATE).say(text)


@pytest.mark.parametrize(
    "text",
    [
        "Jon Reed has offered to lead the Kiln team.",
        "Jon Reed is tipped to lead the Kiln team.",
        "Jon Reed has now met the Kiln team lead.",
    ],
)
def test_coming_near_a_role_is_not_taking_it(text):
    talk = Talk(LEAD)
    talk.say(text)
    assert talk.holding() == [LEAD]


def test_a_pronoun_goes_by_the_question_before_it():
    talk = Talk("Mara Lind owns the Elm Foods account.", "Jon Reed owns the Oak Mills account.")
    talk.say("who do i ask about elm foods?")
    assert links(talk.reply("it's mine as of last week")) == {("Bo Tamsin", "owns", "Elm Foods")}


def test_she_is_not_he():
    said = Talk(LEAD).say("she handed the Kiln team to Jon Reed, he reports to Ada Voss now")
    assert ("Jon Reed", "reports_to", "Ada Voss") in links(said)


@pytest.mark.parametrize(("name", "short"), [("Jean-Paul Roux", "jp"), ("Robin Hale", "robbo")])
def test_a_pet_name_in_chat_is_the_person_known(name, short):
    said = Talk(f"{name} works at Acme.").say(f"{short} reports to Mara Lind now")
    assert links(said) == {(name, "reports_to", "Mara Lind")}


def test_a_known_person_is_somewhere_based():
    said = Talk("Jon Reed works at Acme.").say("Jon Reed is Dundee-based")
    assert links(said) == {("Jon Reed", "based_in", "Dundee")}


def test_a_dated_heading_starts_the_lines_under_it():
    [rise] = Talk(RATE).say("Coming 1 August 2026:\n- the night rate rises to £20 an hour")
    assert rise.valid_from == datetime(2026, 8, 1, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "link"),
    [
        (
            "Jon Reed leads the Institute for Soil Health.",
            ("Jon Reed", "leads", "Institute for Soil Health"),
        ),
        ("Jon Reed leads Songs of the Estuary.", ("Jon Reed", "leads", "Songs of the Estuary")),
        ("Jon Reed leads the Under 11s.", ("Jon Reed", "leads", "Under 11s")),
        ("Mara Lind heads up the Kiln team.", ("Mara Lind", "leads", "Kiln team")),
        (
            "Jon Reed works at Acme and reports to Mara Lind.",
            ("Jon Reed", "reports_to", "Mara Lind"),
        ),
        ("Jon Reed is Dundee-based.", ("Jon Reed", "based_in", "Dundee")),
        ("We've moved Jon Reed onto the Kiln team.", ("Jon Reed", "member_of", "Kiln team")),
        ("Oak Mills has signed Elm Foods as a client.", ("Elm Foods", "customer_of", "Oak Mills")),
    ],
)
def test_a_relationship_is_read_whole(text, link):
    assert link in links(Talk().say(text))


@pytest.mark.parametrize(
    "text",
    [
        "Thanks so much! Your support is a real gift to me. Kindness is everything, Ada.",
        "I'm so glad you came! I really want to make a difference. It means a lot to me.",
        "[photo: a photo of a dog sitting on a beach]",
        "The caterers lost our trays again.",
    ],
)
def test_small_talk_gives_no_claim(text):
    assert not Talk("Morning!").reply(text)


def test_content_has_its_articles():
    said = Talk().say("Mara Lind leads the Kiln team. The Kiln team uses Atlas.")
    assert [c.content for c in said] == [LEAD, "The Kiln team uses Atlas."]


def test_an_attribute_without_an_owner_is_the_speakers_employers():
    [rate] = Talk("Ada Voss works at Acme.").say("The night rate is £18 an hour.")
    assert (rate.subject.name, rate.content) == ("Acme", RATE)


def test_an_account_named_like_a_person_is_a_firm_and_can_be_handed_on():
    talk = Talk("Mara Lind owns the Morgan account.")
    handed = talk.say("Morgan pays $500 now. I'm handing them to Jon Reed.")
    assert links(handed) == {("Jon Reed", "owns", "Morgan")}


@pytest.mark.parametrize(
    ("known", "news", "name"),
    [
        (
            "Elm Farms supplies our eggs at £2 a dozen.",
            "Our eggs now come from Oak Hill.",
            "Oak Hill",
        ),
        ("Elm Labs is on the Growth plan with 40 seats.", "Elm has upgraded to Summit.", "Summit"),
    ],
)
def test_a_name_given_beside_a_figure_is_a_fact_that_can_change(known, news, name):
    talk = Talk()
    named = [c for c in talk.say(known) if c.value and c.value.type == "NAME"]
    (changed,) = [c for c in talk.say(news) if c.value and c.value.text == name]
    assert list(map(slot, named)) == [slot(changed)]
