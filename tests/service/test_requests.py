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
    assert "mutations are not allowed" in cause_of(get(query="mutation { __typename }"))
    assert "GET and POST" in cause_of(httpx.put(f"{url}/graphql", json={}), 405)
    assert get(query="{ __typename }", variables="null").json()["data"] == {"__typename": "Query"}
