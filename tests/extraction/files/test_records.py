import json
import unicodedata
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest

from extraction.documents import StatedClaim
from graph.claims import SourceKind, Stance
from graph.errors import UnreadableFile
from tests.extraction.files.samples import ids, read, said

HEADER = "subject,predicate,object,value,valid_from,valid_to\n"
CLEAN = HEADER + "Jörg Ek,works_at,Acme,,2024-03-25,2025-06-03\nAcme,fee,,1200.50,2025-01-02,\n"


def dated(first, second, third):
    return (
        CLEAN.replace("2024-03-25", first)
        .replace("2025-06-03", second)
        .replace("2025-01-02", third)
    )


def test_a_table_of_claims():
    job, fee = read("a.csv", CLEAN)
    assert job.claim == StatedClaim(
        subject="Jörg Ek",
        predicate="works_at",
        object="Acme",
        valid_from=date(2024, 3, 25),
        valid_to=date(2025, 6, 3),
    )
    assert (fee.claim.value, fee.claim.object, fee.kind) == ("1200.50", None, SourceKind.DOCUMENT)


SAVED = {
    "semicolons": CLEAN.replace(",", ";").replace("1200.50", "1.200,50"),
    "thousands": CLEAN.replace("1200.50", '"1,200.50"'),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", ", "),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "mac": unicodedata.normalize("NFD", CLEAN).replace("\n", "\r"),
    "synonyms": CLEAN.replace(HEADER, "Entity,Relation,OBJECT,Value ,Start date,Until\n"),
    "predicates": CLEAN.replace("works_at", "Works at"),
    "title": f"Staff list\nExported,2026-01-01\n\n{CLEAN}",
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows": CLEAN.replace("\n", "\n\n,,,\n"),
    "extra column": CLEAN.replace("\n", ",x\n"),
    "fenced": f"```csv\n{CLEAN}```",
    "day first": dated("25/03/2024", "03/06/2025", "02/01/2025"),
    "month first": dated("3/25/24", "6/3/25", "1/2/25"),
    "dots": dated("25.03.2024", "3.6.2025", "2.1.2025"),
    "names": dated("25 Mar 2024", '"June 3rd, 2025"', "02-Jan-2025"),
    "year first": dated("2024/03/25", "2025/06/03", "20250102"),
    "serial": dated("45376", "45811", "45659"),
    "open end": CLEAN.replace("2025-01-02,", "2025-01-02,present"),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_as_people_save_it_equals_the_clean_one(way):
    assert read("a.csv", SAVED[way], day_first=True) == read("a.csv", CLEAN, day_first=True)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (dated("03/04/2024", "", ""), "Row 2, column 'valid_from': 03/04/2024 is ambiguous"),
        (dated("25/03/2024", "06/30/2025", ""), "25/03/2024 has the day first and 06/30/2025"),
        (dated("", "", "2025-13-01"), "Row 3, column 'valid_from': '2025-13-01' is not a date"),
        (dated("", "31/02/2025", ""), "Row 2, column 'valid_to': '31/02/2025' is not a date"),
        (dated("5 March", "", ""), "has no year"),
        (dated("2026-01-01", "2025-01-01", ""), "is not after the start"),
        (CLEAN.replace("1200.50", "#REF!"), "Row 3, column 'value': '#REF!'"),
        (CLEAN.replace("Acme,,", "Acme,5,"), "exactly one"),
        (CLEAN.replace("Jörg Ek", ""), "Row 2, column 'subject': it is empty"),
        (CLEAN.replace("Jörg Ek", "Ek, Jörg"), "Row 2 has 7 cells but the header has 6"),
        (CLEAN.replace("Jörg", '"Jörg'), "Row 2: a quotation mark is not closed"),
        (CLEAN.replace(",", ";").replace("1200.50", "1.200"), "'1.200' is ambiguous"),
        ("Message,Body\na,b\n", "'Message' and 'Body' are ambiguous"),
        ("subject,predicate,note\na,b,c\n", "No row names the columns"),
        ("subject,predicate,object,stance\na,b,c,maybe\n", "not one of HOLDS"),
        (HEADER, "no rows"),
    ],
)
def test_a_bad_table_is_refused_with_the_place_and_cause(content, cause):
    with pytest.raises(UnreadableFile, match=f"^a.csv: .*{cause}"):
        read("a.csv", content)


def test_a_month_or_a_year_covers_its_whole_length():
    job, fee = read("a.csv", dated("2024", "2025-06", "Jan 2025"))
    assert (job.claim.valid_from, job.claim.valid_to) == (date(2024, 1, 1), date(2025, 7, 1))
    assert fee.claim.valid_from == date(2025, 1, 1)


def test_values_are_spelled_to_mean_the_same_outside_the_file():
    text = "subject;predicate;object\nA;due;03/04/2026\nB;due;03/25/2026\nA;fee;€1.200\nB;fee;2,5"
    values = [entry.claim.value for entry in read("a.csv", text, day_first=True)]
    assert values == ["2026-03-04", "2026-03-25", "€1200", "2.5"]


def test_rows_keep_their_ids_through_an_edit_and_a_new_order():
    rows = ["Mara,works_at,Acme,", "Mara,member_of,Red,", "Mara,member_of,Blue,", "Acme,fee,,5"]
    before = ids(read("a.csv", HEADER + "\n".join(rows)))
    edited = "\n".join(reversed(rows)).replace("at,Acme", "at,Borealis").replace("5", "6")
    assert ids(read("a.csv", HEADER + edited)) == before[::-1]
    assert len({*before, *ids(read("b.csv", HEADER + "\n".join(rows)))}) == 8


def test_only_an_external_id_with_its_system_reaches_beyond_the_file():
    assert ids(read("a.csv", "id,text\n1,x\n1,y")) == ["a.csv#1", "a.csv#1~2"]
    assert ids(read("a.csv", "external_id,text\n1,x")) == ["a.csv#1"]
    assert ids(read("a.csv", "external_id,text\n1,x", system="crm")) == ["1"]


def test_a_table_of_messages():
    text = 'Date,Time,From,Email,Message\n2026-03-02,10:00,Dana,D@a.example,"One,\ntwo"\n'
    [entry] = read("a.csv", text, zone=ZoneInfo("Europe/Berlin"))
    assert said([entry]) == [("Dana <d@a.example>", "One,\ntwo")]
    assert (entry.kind, entry.stated_at) == ("PERSON", datetime(2026, 3, 2, 9, tzinfo=UTC))


@pytest.mark.parametrize(
    "at",
    [
        "2026-03-02T09:00:00Z",
        "2026-03-02 14:30+0530",
        "2 Mar 2026 4am EST",
        1772442000,
        1772442000000.0,
        "2026-03-02 11:00 UTC+2",
    ],
)
@pytest.mark.parametrize(
    "written",
    [
        json.dumps,
        lambda items: "\n".join(map(json.dumps, items)),
        lambda items: json.dumps({"messages": items}, indent=1),
    ],
)
def test_json_messages(written, at):
    items = [
        {"text": "One", "user": {"name": "Dana"}, "timestamp": at},
        {"role": "assistant", "content": [{"text": "Two"}]},
    ]
    first, second = read("a.json", written(items))
    assert said([first, second]) == [("Dana", "One"), ("assistant", "Two")]
    assert first.stated_at == datetime(2026, 3, 2, 9, tzinfo=UTC)
    assert (first.kind, second.kind) == (SourceKind.PERSON, SourceKind.AGENT)


def test_json_in_the_shape_of_the_api():
    item = {
        "claim": {"subject": "Acme", "predicate": "seats", "value": 40.0},
        "stance": "corrects",
        "validFrom": "2026-01-01",
        "source": {
            "kind": "SYNC",
            "author": "CRM",
            "system": "crm",
            "externalId": "7",
            "visibility": "PERSONAL",
        },
    }
    [entry] = read("a.jsonl", json.dumps(item), author="ignored")
    assert (entry.claim.value, entry.claim.stance) == ("40", Stance.CORRECTS)
    assert (entry.kind, entry.author, entry.external_id, entry.personal) == (
        "SYNC",
        "CRM",
        "7",
        True,
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"text": "a"}\n{"text": "b",}', "Line 2, column 1[34]: not valid JSON"),
        ('{"text": "a"}\n\n{"colour": "b"}', "Line 3 is neither a message nor a claim"),
        ('[{"text": "a", "at": "soon"}]', "Item 1, key 'at': 'soon' is not a date"),
        ("[1]", "Item 1 is not an object"),
        ("[]", "holds no message"),
    ],
)
def test_bad_json_is_refused_with_the_place_and_cause(content, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read("a.json", content)
