"""Everyday talk has the words and the kinds of figure that facts have. It must not replace them."""

import pytest

from extraction.context import Standing
from tests.extraction.language.talk import Talk

STAFF = "Mara Lind works at Acme. Mara Lind is based in Hull. Mara Lind leads the Kiln team."
CUSTOMER = "Elm Foods is a customer of Acme. Jon Reed owns the Elm Foods account."


def displaced(context, candidates):
    """The facts that held, and that these candidates end or compete with."""
    slot = context.policy.slot
    return [
        fact
        for fact in context.facts
        for c in candidates
        if fact.standing == Standing.HOLDS and not c.doubt and slot(c.claim) == slot(fact.claim)
        if (c.claim == fact.claim) == (c.stance in ("ENDS", "DENIES"))
    ]


@pytest.mark.parametrize(
    ("known", "text"),
    [
        ("The minimum order is 200 units.", "Got an order for 400 units this morning!"),
        ("The minimum order is 200 units.", "The order from Leeds is 650 units."),
        ("The sales commission is 8%.", "Sales grew 6% last quarter."),
        ("The pool is heated to 28°C.", "It hit 31°C outside today."),
        ("The pool is heated to 28°C.", "The baby pool is 32°C."),
        ("The Elm launch is on 20 April.", "The new starter needs a laptop by Friday."),
        ("The travel budget is £20,000.", "We've spent £7,500 of the travel budget so far."),
        ("The travel budget is £20,000.", "There's £12,500 left in the travel budget."),
        ("The Elm budget is $60k.", "Elm is $5k under budget."),
        ("The response time target is 4 hours.", "Response time is down to 3 hours."),
        ("The clinic closes at 6pm.", "The clinic closes at 1pm on Christmas Eve."),
        ("The night shift starts at 10pm.", "The day shift starts at 6am."),
        ("The night shift starts at 10pm.", "Tonight the night shift starts at 9pm."),
        ("The board meeting is on 14 June.", "The last board meeting was on 10 January."),
        ("The Elm contract renews on 1 September.", "I'll send the Elm renewal quote on Friday."),
        ("The Hull depot holds 900 pallets.", "We moved 120 pallets to the Hull depot."),
        ("The Hull depot holds 900 pallets.", "The Hull depot handled 4,000 pallets last month."),
        ("The Elm rate is €42 per pallet.", "Elm were charged €15 per pallet for the rewrap."),
        ("The Pro plan costs $49 a month.", "For charities the Pro plan costs $25 a month."),
        ("The Pro plan costs $49 a month.", "In Canada the Pro plan costs C$65 a month."),
        ("The venue for the gala is Elm Hall.", "Last year the gala was at Oak Park."),
        ("The contact at Elm Foods is Anja Roth.", "The billing contact at Elm Foods is Uwe Lang."),
        ("We use Tallyo for accounting.", "I exported it from Tallyo to Excel."),
        (f"{CUSTOMER} Our payroll provider is Tallyo.", "Elm Foods' payroll provider is Paywise."),
        (CUSTOMER, "We dropped Elm Foods an email."),
        (f"{STAFF} {CUSTOMER}", "Mara took over the meeting when Jon's wifi died."),
        (f"{STAFF} {CUSTOMER}", "Mara is at Elm Foods today."),
        (STAFF, "Mara is in Bremen with the buyers."),
        (STAFF, "Mara left early."),
        (f"{STAFF} {CUSTOMER}", "Jon gave Mara the Elm Foods list."),
        ("Term ends on 18 July.", "Last term ended on 4 April."),
    ],
)
def test_talk_near_a_fact_does_not_replace_it(known, text):
    talk = Talk(known)
    before = talk.context
    assert talk.holding()
    assert displaced(before, talk.say(text)) == []
    # The same reader must still hear the fact itself, so silence does not pass.
    assert talk.say(known)


@pytest.mark.parametrize(
    ("known", "text"),
    [
        ("Mara Lind's salary is £31,000.", "Jon Reed's salary is £44,000."),
        ("Mara Lind's salary is £31,000.", "Jon Reed earns £44k."),
        ("Elm Foods pays us $88k a year.", "We agreed $84,000 a year with Oak Sports."),
        ("The Hull depot holds 900 pallets.", "The Goole depot holds 500 pallets."),
        ("The release date for Elm is 12 May.", "The release date for Oak is 3 July."),
    ],
)
def test_the_same_attribute_of_a_newcomer_raises_no_doubt(known, text):
    (candidate,) = Talk(known).say(text)
    assert not candidate.doubt


def test_a_clause_with_a_hedge_and_no_verb_is_read():
    assert Talk().say("Sound fun! Did they have a good time?") == ()
