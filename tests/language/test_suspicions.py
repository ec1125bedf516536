"""The safety net: news that cannot be read puts the right fact in doubt, and chat does not."""

import pytest

from tests.language.talk import Talk

KNOWN = (
    "Mara Lind works at Acme. Mara Lind leads the Kiln team. Jon Reed is based in Leeds.",
    "Elm Foods is a customer of Acme. The Elm Foods retainer is £4,000 a month.",
    "We use Tallyo for payroll. Dogs are allowed in the office.",
)
FEE = "The Elm Foods retainer is £4,000 a month."


def doubted(text):
    return [candidate.content for candidate in Talk(*KNOWN).say(text) if candidate.doubt]


@pytest.mark.parametrize(
    ("text", "fact"),
    [
        ("Mara has hung up her apron after 30 years.", "Mara Lind works at Acme."),
        ("Mara Lind's contract ran out on Friday.", "Mara Lind works at Acme."),
        ("Did you see that Mara has left Acme?", "Mara Lind works at Acme."),
        ("Kiln team: Mara out, Oona Platt in.", "Mara Lind leads the Kiln team."),
        ("greetings from jon's new flat in Porto", "Jon Reed is based in Leeds."),
        ("Elm Foods have taken their business elsewhere.", "Elm Foods is a customer of Acme."),
        ("We shook hands with Elm Foods on £4,600.", FEE),
        ("The Elm Foods retainer has been halved.", FEE),
        ("The Elm Foods retainer is going up by 10% from today.", FEE),
        ("Let's make the Elm Foods retainer £4,200, effective today.", FEE),
        (f"That is wrong, please don't quote it.\n\n> {FEE}", FEE),
        ("We have defenestrated Tallyo.", "Acme uses Tallyo."),
        ("It's a no to dogs from now on.", "Dogs are allowed in the office."),
    ],
)
def test_news_in_unknown_words_puts_its_fact_in_doubt(text, fact):
    assert fact in doubted(text)


@pytest.mark.parametrize(
    "text",
    [
        "Mara sent the slides round this morning.",
        "Mara is on holiday until Monday.",
        "Mara stepped out for a coffee.",
        "Mara still leads the Kiln team.",
        "Mara isn't going anywhere.",
        "Oona Platt visited the Kiln team on Tuesday.",
        "Jon went to Paris for a conference.",
        "Elm Foods paid the March invoice.",
        "The Elm Foods deposit is £1,500.",
        f"As a reminder: {FEE}",
        "Could the Elm Foods retainer go up to £5,000?",
        "I've uploaded the timesheets to Tallyo.",
        "The taxi cost £35.",
    ],
)
def test_everyday_talk_raises_no_doubt(text):
    assert not doubted(text)


def test_a_new_fact_does_not_unsettle_the_one_just_before():
    talk = Talk("Ada Voss works at Acme.", "Acme is based in Ghent. The Elm fee is £400.")
    said = [
        *talk.reply("Acme uses Atlas for stocktaking."),
        *talk.reply("The Elm deposit is £300."),
    ]
    assert said and not any(candidate.doubt for candidate in said)


@pytest.mark.parametrize(
    ("known", "text"),
    [
        ("The sourdough loaf costs £4.20.", "All breads go up 30p from today."),
        ("The shop opens at 9am.", "Starting this weekend doors open an hour earlier."),
        ("The Elm report is due on 30 June.", "Elm gave us two more weeks."),
        ("The mileage rate is 45p per mile.", "Use of a private car is reimbursed at 52p a mile."),
    ],
)
def test_a_figure_in_other_words_is_tied_to_its_fact_by_meaning(known, text):
    talk = Talk("The wifi password is tulip9. The dress code is smart casual.", known)
    assert [candidate.content for candidate in talk.say(text) if candidate.doubt] == [known]


FORWARD = "\n\n---------- Forwarded message ---------\nFrom: Jo <jo@elm.example>\nSubject: fee\n\n"


@pytest.mark.parametrize(
    ("words", "fact"),
    [
        (f"{FORWARD}The Elm Foods retainer is now £4,600 a month.", FEE),
        ("\n\n> Mara Lind is no longer with Acme.", "Mara Lind works at Acme."),
    ],
)
def test_forwarded_news_raises_a_doubt_and_claims_nothing(words, fact):
    text = f"FYI, see below.{words}"
    (candidate,) = Talk(*KNOWN).say(text)
    assert candidate.doubt and candidate.content == fact
    assert candidate.span.of(text) == words.splitlines()[-1].removeprefix("> ")


@pytest.mark.parametrize(
    "text",
    [
        f"We have not agreed to this.{FORWARD}The Elm Foods retainer is now £4,600 a month.",
        f"FYI.{FORWARD}{FEE}",
        f"FYI.{FORWARD}We would like to raise the Elm Foods retainer to £4,600 a month.",
        "Noted.\n\nOn 2 March, Jo wrote:\n> The Elm Foods retainer is £3,000 a month.",
    ],
)
def test_other_forwards_and_replies_raise_none(text):
    assert doubted(text) == []
