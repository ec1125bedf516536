import pytest

from extraction.files import FileOptions, read_file
from tests.extraction.files.samples import read, said

LOG = """{0}  *** ada <ada!~ada@host.example> has joined #yard
{1}  <@ada> the crane is booked
{1}  -yard-bot- build 12 passed
{2} < bo|away> which day?
{2}  -!- cy has quit
"""


@pytest.mark.parametrize("form", ["2026-01-05T{}:00", "[2026-01-05 {}]"])
def test_a_log_gives_what_people_said_and_none_of_its_notices(form):
    log = LOG.format(*map(form.format, ("09:00", "09:01", "09:02")))
    entries = read_file("yard.txt", log.encode(), FileOptions(shared=True))
    assert [(e.author, e.stated_at.minute, e.text) for e in entries] == [
        ("ada", 1, "the crane is booked"),
        ("bo|away", 2, "which day?"),
    ]


def test_a_log_without_times_is_chat_too():
    log = "<dana> shall we start?\n<jon_ek> dana: yes, go ahead\n<dana> The fee is $5k now.\n"
    assert said(read("a.txt", log)) == [
        ("dana", "shall we start?"),
        ("jon_ek", "dana: yes, go ahead"),
        ("dana", "The fee is $5k now."),
    ]
