import json
import logging

from api.logs import JsonFormatter

SECRET = "ZEBRA77"


def line(logger, message, error=None):
    info = (type(error), error, error.__traceback__) if error else None
    return JsonFormatter().format(logging.LogRecord(logger, 40, "lib.py", 7, message, (), info))


def test_an_exception_is_logged_by_type_and_place_only():
    try:
        try:
            {}[SECRET]
        except KeyError as error:
            raise ValueError(SECRET) from error
    except ValueError as error:
        written = line("memory.ingest", "It failed.", error)
    assert SECRET not in written
    causes = json.loads(written)["errors"]
    assert [cause["type"] for cause in causes] == ["ValueError", "KeyError"]
    assert "test_logs.py" in causes[0]["stack"][-1]


def test_a_librarys_message_is_left_out():
    written = line("strawberry.execution", f"Bad value {SECRET}")
    assert SECRET not in written
    assert json.loads(written)["at"] == "lib.py:7"


def test_a_message_stays_on_one_line():
    written = line("graph.local", 'one\n{"level": "forged"}\u2028\x1b[2J')
    assert written.isascii() and written.isprintable()
