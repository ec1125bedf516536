"""Clauses that differ by one small word are about different things, when told and when checked."""

import pytest

FEE = "The Elm Foods retainer is £4,000 a month."
NEAR_MISSES = [
    ("Elm Foods owes us $8,000.", "We owe Elm Foods $8,000."),
    ("Elm Foods owes us $8,000.", "Elm Foods paid us $8,000."),
    ("Elm Foods pays Oak Haulage $300 a month.", "Oak Haulage pays Elm Foods $300 a month."),
    ("Elm Foods owns 30% of Oak Bakery.", "Oak Bakery owns 30% of Elm Foods."),
    ("Drivers are paid £15 an hour.", "Drivers pay £15 an hour."),
    ("The bus from York to Leeds leaves at 7:15.", "The bus from Leeds to York leaves at 7:15."),
    ("The ferry leaves at 7:15.", "The ferry arrives at 7:15."),
    ("Orders over $500 get a 10% discount.", "Orders under $500 get a 10% discount."),
    ("Orders over $500 get a 10% discount.", "All orders get a 10% discount."),
    ("The freezer must stay below -18°C.", "The freezer must stay above -18°C."),
    ("Payment is due 30 days after delivery.", "Payment is due 30 days before delivery."),
    ("The room rate is £110 excluding breakfast.", "The room rate is £110 with breakfast."),
    ("Full-time staff get 25 days of holiday.", "Contractors get 25 days of holiday."),
    ("Doctors work 12-hour shifts.", "Nurses work 12-hour shifts."),
    ("The price of copper is $8 per kg.", "The price of brass is $8 per kg."),
    ("Dogs are allowed on the terrace.", "Cats are allowed on the terrace."),
    ("Dogs are allowed on the terrace.", "Only dogs are allowed on the terrace."),
    ("Two-step login is enabled for admins.", "Two-step login is disabled for admins."),
    ("The deposit is refundable.", "The deposit is partly refundable."),
    ("The Elm lamp costs $40.", "The Elm lamp is $40 off."),
    ("The Elm lamp costs $40.", "The Elm lamp costs $40 more."),
    ("The Elm lamp costs $40.", "The Elm lamp costs $40 to repair."),
    ("The Elm licence costs $900.", "The Elm licence costs $900 per user."),
    ("The crate is 120 cm wide.", "The crate is 120 cm long."),
    ("Mara takes 20 mg of iron daily.", "Mara takes 20 mg of iron twice daily."),
    ("Mara takes 5 ml of syrup once a day.", "Give Mara 5 ml of syrup every hour."),
    ("Mr Voss's visit is on 4 June 2031.", "Mrs Voss's visit is on 4 June 2031."),
    ("The Elm lease starts on 1 July 2031.", "The Elm lease was signed on 1 July 2031."),
    ("Mara Lind is the CFO of Elm Foods.", "Mara Lind was not the CFO of Elm Foods."),
    ("Mara Lind owns the Elm account.", "Mara Lind has yet to own the Elm account."),
    ("The office is closed on Fridays.", "The office is closed except on Fridays."),
    ("Mara signs off orders for the Leeds site.", "Mara raises orders for the Leeds site."),
    ("Backups are stored in Glacier.", "Logs are stored in Glacier."),
    ("Backups are stored in Glacier.", "Backups are deleted from Glacier."),
    ("Elm Bank requires invoices in PDF format.", "Elm Bank requires contracts in PDF format."),
    ("The Elm job is 3 weeks behind schedule.", "The Elm job is 3 weeks ahead of schedule."),
    ("The fridge must be kept between 2 and 8°C.", "The fridge must be kept at 8°C."),
    (FEE, "Elm Foods owes us £4,000."),
    (FEE, "The Elm Foods retainer is over £4,000 a month."),
    (FEE, "The Elm Foods retainer rose by £4,000 a month."),
    (FEE, "Elm Foods has cancelled its £4,000 retainer."),
    ("The Atlas launch date is 9 March 2027.", "Atlas launches after 9 March 2027."),
    ("The notice period for Elm Foods is 60 days.", "Elm Foods has 60 days to pay."),
    ("Visitors must wear hard hats on site.", "Hard hats are optional for visitors on site."),
]
NEIGHBOURS = [
    ("Full-time staff get 25 days of holiday.", "Part-time staff get 15 days of holiday."),
    ("Members pay $12 for a class.", "Guests pay $18 for a class."),
    ("New customers get a 20% discount.", "Returning customers get a 5% discount."),
    ("Elm Foods owes us $8,000.", "We owe Elm Foods $1,500."),
    ("The bus from York to Leeds leaves at 7:15.", "The bus from Leeds to York leaves at 17:40."),
    ("Orders over $500 get a 10% discount.", "Orders under $500 get a 3% discount."),
    ("The room rate without breakfast is £110.", "The room rate with breakfast is £125."),
    ("Shipping to Canada costs $18.", "Express shipping to Canada costs $45."),
    ("Our competitor charges $15 per seat.", "We charge $19 per seat."),
    ("Mr Voss's visit is on 4 June 2031.", "Mrs Voss's visit is on 9 June 2031."),
    ("Dogs are allowed on the terrace.", "Cats are not allowed on the terrace."),
]


@pytest.mark.parametrize(("told", "statement"), NEAR_MISSES)
def test_the_right_value_of_another_thing_does_not_pass(space, told, statement):
    space.say(told)
    assert space.verdict(told) == "CURRENT"
    assert space.verdict(statement) == "UNSUPPORTED"


@pytest.mark.parametrize(("first", "second"), NEIGHBOURS)
def test_a_fact_about_another_thing_leaves_the_first_alone(space, first, second):
    space.say(first, "2026-01-05")
    space.say(second, "2026-02-05")
    assert space.verdict(first) == "CURRENT"


def test_news_may_turn_the_bound_of_a_value_round(space):
    space.say("The Elm backlog is under 300 tickets.", "2026-01-05")
    space.say("The Elm backlog is now over 500 tickets.", "2026-02-05")
    assert space.verdict("The Elm backlog is under 300 tickets.") == "STALE"


def test_having_left_is_not_never_having_been_there(space):
    space.say("Mara Lind works at Acme.", "2026-01-05")
    space.say("Mara Lind has left Acme.", "2026-02-05")
    assert space.verdict("Mara Lind does not work at Acme.") == "CURRENT"
    assert space.verdict("Mara Lind never worked at Acme.") == "UNSUPPORTED"


def test_a_former_value_founds_no_fact(space):
    space.say("The old price of the Elm lamp was $40.")
    assert space.verdict("The price of the Elm lamp is $40.") == "UNSUPPORTED"


def test_a_name_that_begins_like_a_weekday_is_a_name(space):
    space.say("The Elm account is owned by Sun-mi Park.")
    assert space.verdict("Sun-mi Park owns the Elm account.") == "CURRENT"
    assert space.verdict("Sun-ja Park owns the Elm account.") == "UNSUPPORTED"
