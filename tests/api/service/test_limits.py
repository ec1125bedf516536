"""Each stated limit is refused by its name, and what is just within it is not."""

import http.client
import json
from urllib.parse import urlsplit

import httpx
import pytest
from graphql import get_introspection_query

from api.access import size
from api.graphql.cost import DEEPEST
from api.graphql.documents import LONGEST_DOCUMENT
from memory.limits import LONGEST_MESSAGE, LONGEST_QUERY, MOST_IN_BATCH, MOST_IN_PAGE
from tests.harness import Refused, source


def refusal(call, *arguments, **variables):
    with pytest.raises(Refused) as refused:
        call(*arguments, **variables)
    assert refused.value.code == "LIMIT_EXCEEDED"
    return str(refused.value)


def hops(count, first, inner="name"):
    for _ in range(count):
        inner = f"relationships(first: {first}) {{ nodes {{ object {{ {inner} }} }} }}"
    return f'{{ entity(name: "Acme") {{ {inner} }} }}'


def test_a_large_request_is_refused_before_its_body_is_sent(url):
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=10)
    connection.request("POST", "/graphql", headers={"Content-Length": size.LARGEST_REQUEST + 1})
    response = connection.getresponse()
    assert response.status == 413
    assert "request size limit of 32 MB" in response.read().decode()
    connection.close()


def test_a_request_of_unstated_size_is_counted(url, monkeypatch):
    monkeypatch.setattr(size, "LARGEST_REQUEST", 1000)

    def post(padding):
        parts = [json.dumps({"query": "{ __typename }"}).encode(), b" " * padding]
        headers = {"Content-Type": "application/json"}
        return httpx.post(f"{url}/graphql", content=iter(parts), headers=headers)

    assert post(900).json()["data"] == {"__typename": "Query"}
    assert post(1000).status_code == 413


def test_message_batch_query_and_page(space):
    assert "length limit of 200,000" in refusal(space.say, "a" * (LONGEST_MESSAGE + 1))
    batch = [{"text": "Hello.", "source": source()}] * (MOST_IN_BATCH + 1)
    assert "batch limit of 1,000" in refusal(space.ingest, batch)
    recall = "query ($q: String!, $n: Int!) { recall(query: $q, first: $n) { text } }"
    assert "length limit" in refusal(space.call, recall, q="a" * (LONGEST_QUERY + 1), n=1)
    assert "length limit" in refusal(space.verify, "a" * (LONGEST_MESSAGE + 1))
    assert "page size limit of 500" in refusal(space.call, recall, q="a", n=10**9)
    assert space.call(recall, q="a " * (LONGEST_QUERY // 2), n=MOST_IN_PAGE) == {"recall": []}


def test_document_length(space):
    assert "document length limit" in refusal(space.call, "{ __typename }" + " " * LONGEST_DOCUMENT)
    assert space.call("{ __typename }" + " " * (LONGEST_DOCUMENT - 14))


def test_depth(space):
    within = (DEEPEST - 2) // 3
    assert space.call(hops(within, 1)) == {"entity": None}
    assert "depth limit of 20" in refusal(space.call, hops(within + 1, 1))


def test_nesting_too_deep_to_parse_is_a_bad_query(space):
    [error] = space.post("{ a " * 5000 + "}" * 5000)["errors"]
    assert error["extensions"]["code"] == "BAD_QUERY"


def test_cost_follows_variables_and_their_defaults(space):
    query = f"query ($n: Int = 200) {hops(3, '$n')}"
    assert "cost limit" in refusal(space.call, query)
    assert "cost limit" in refusal(space.call, query, n=100)
    assert space.call(query, n=20) == {"entity": None}


def test_cost_counts_aliases(space):
    aliases = " ".join(f'a{i}: recall(query: "x") {{ text }}' for i in range(300))
    assert "cost limit" in refusal(space.call, f"{{ {aliases} }}")


def test_cost_counts_fragments_that_double(space):
    doubling = (f"fragment f{i} on Entity {{ ...f{i + 1} ...f{i + 1} }}" for i in range(40))
    query = f"{hops(0, 1, '...f0')} {' '.join(doubling)} fragment f40 on Entity {{ name }}"
    assert "cost limit" in refusal(space.call, query)


def test_tools_can_read_the_schema(space):
    assert space.call(get_introspection_query())["__schema"]["queryType"]["name"] == "Query"
