"""What is not a GraphQL request is refused in a form that a GraphQL client can read."""

import httpx
import pytest

JSON = {"Content-Type": "application/json"}


def cause_of(response, status=400):
    assert response.status_code == status
    [error] = response.json()["errors"]
    assert error["extensions"] == {"code": "BAD_QUERY"}
    return error["message"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b'{"query": "query A { __typename }", "operationName": "B"}', 'operation named "B"'),
        (rb'{"query": "{ __typename }", "operationName": "\ud83d"}', "Unknown operation"),
        (b"{}", "No GraphQL query"),
        (b'{"query": 7}', "`query` must be a string"),
        (b'{"query": "{ __typename }", "variables": []}', "`variables` must be an object"),
        (b'{"query": ', "not valid JSON: Expecting value"),
        (b"", "not valid JSON"),
        (b'{"query": "caf\xe9"}', "not valid JSON"),
        (b"null", "not one object"),
        (b'[{"query": "{ __typename }"}]', "not one object"),
    ],
)
def test_a_malformed_body(url, body, cause):
    assert cause in cause_of(httpx.post(f"{url}/graphql", content=body, headers=JSON))


def test_a_malformed_get_or_another_method(url):
    def get(**parameters):
        return httpx.get(f"{url}/graphql", params=parameters)

    assert "No GraphQL query" in cause_of(get())
    assert "not valid JSON" in cause_of(get(query="{ __typename }", variables="{"))
    assert "mutations are not allowed" in cause_of(get(query="mutation { __typename }"), 405)
    assert "GET and POST" in cause_of(httpx.put(f"{url}/graphql", json={}), 405)
    assert get(query="{ __typename }", variables="null").json()["data"] == {"__typename": "Query"}


def test_half_a_character_in_an_id_is_bad_input(space):
    space.say("Mara works at Acme.")
    body = rb'{"query": "query ($i: ID!) { memory(id: $i) { id } }", "variables": {"i": "\ud83d"}}'
    answer = httpx.post(f"{space.url}/graphql", content=body, headers=JSON | space.headers).json()
    assert answer["errors"][0]["extensions"] == {"code": "BAD_INPUT"}


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ("query A { __typename } query B { __typename }", "several operations"),
        ("subscription { changes { cursor } }", "needs a WebSocket"),
    ],
)
def test_an_operation_that_cannot_be_run_this_way(space, document, cause):
    [error] = space.post(document)["errors"]
    assert error["extensions"] == {"code": "BAD_QUERY"} and cause in error["message"]


def test_one_of_several_operations_is_run_by_its_name(url):
    body = {"query": "query A { a: __typename } query B { b: __typename }", "operationName": "B"}
    assert httpx.post(f"{url}/graphql", json=body).json()["data"] == {"b": "Query"}


NEWER = "application/graphql-response+json"


@pytest.mark.parametrize(
    ("accept", "given"),
    [
        (NEWER, NEWER),
        (f"{NEWER}; charset=utf-8, application/json;q=0.9", NEWER),
        (f"{NEWER};q=0.5, application/json", "application/json"),
        (f"{NEWER};q=0", "application/json"),
        ("*/*", "application/json"),
    ],
)
def test_the_media_type_is_the_one_accepted_and_decides_the_status(url, accept, given):
    def ask(query):
        response = httpx.post(f"{url}/graphql", json={"query": query}, headers={"Accept": accept})
        assert response.headers["Content-Type"].partition(";")[0] == given
        return response.status_code, "data" in response.json()

    assert ask("{ __typename }") == (200, True)
    assert ask('mutation { eraseSource(id: "none") { id } }') == (200, True)
    assert ask(7) == (400, False)
    for never_begun in ("{", "{ nothing }", "query ($i: ID!) { memory(id: $i) { id } }"):
        assert ask(never_begun) == ((400, False) if given == NEWER else (200, True))
