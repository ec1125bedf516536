import time

import pytest

from connectors.github import GitHub
from graph.errors import Forbidden, NotFound
from tests.connectors import stand_ins
from tests.connectors.linking import NOTHING
from tests.connectors.test_folder import FEE, NEW_FEE, fee
from tests.harness import claim, closed_port


@pytest.fixture
def github(stand_in):
    return stand_in(stand_ins.GitHub())


def depot(github, name="team/depot"):
    return GitHub(repository=name, api_url=github.url)


def status(number, value):
    return claim(f"team/depot#{number}", "status", value=value)


def test_issues_pull_requests_comments_and_reviews(link, space, github):
    issue = github.add("issues", "<!-- Describe it -->\r\nOak uses Atlas.", 9)
    pull = github.add("issues", None, 8, pull_request={"merged_at": None})
    comment = github.add("issues/comments", FEE, 7)
    github.add("issues/comments", "The Acme fee is $1.", 6, author_association="NONE")
    github.add("issues/comments", "Coverage fell.", 5, user={"login": "ci[bot]", "type": "Bot"})
    remark = github.add("pulls/comments", "Rename this.", 5, user=None)
    github.add("pulls/2/reviews", "Not sent yet.", 4, state="PENDING", submitted_at=None)
    hub = link(depot(github))
    assert hub.sync() == (8, 0, 0)
    assert "# Task 1\n\nOak uses Atlas." in hub.sources()
    assert [text for kind, text in hub.sources("kind", "text") if kind == "AGENT"] == [
        "Coverage fell.",
        "The Acme fee is $1.",
    ]
    assert space.verdict(fee("$5,000")) == space.verdict(status(2, "open")) == "CURRENT"
    hub.assert_idle()

    github.edit(comment, body=NEW_FEE)
    github.add("pulls/2/reviews", "Looks right.", 0)
    github.edit(pull, state="closed", pull_request={"merged_at": pull["updated_at"]})
    github.lists["pulls/comments"].remove(remark)
    github.lists["issues"].remove(issue)
    assert hub.sync() == (1, 2, 3)
    assert [space.verdict(status(2, each)) for each in ("open", "merged")] == ["STALE", "CURRENT"]
    assert space.verdict(fee("$6,000")) == "CURRENT"


def test_a_change_during_the_paging_loses_nothing(link, github):
    oldest, *_, newest = [github.add("issues/comments", f"Note {n}.", 9 - n) for n in range(5)]
    hub, pending = link(depot(github)), []
    hub.sync()
    github.before_page = lambda path, number: number == 2 and pending and pending.pop()()
    pending.append(lambda: github.lists["issues/comments"].remove(newest))
    assert (hub.sync(), hub.sync()) == (NOTHING, (0, 0, 1))
    pending.append(lambda: github.edit(oldest, body="Changed."))
    assert (hub.sync(), hub.sync()) == (NOTHING, (0, 1, 0))


def test_private_missing_and_renamed_repositories(link, github):
    github.about["private"] = True
    github.add("issues/comments", FEE, 1, author_association="NONE")
    with pytest.raises(Forbidden, match="private repository"):
        link(depot(github))
    with pytest.raises(NotFound):
        link(depot(github, "team/other"))
    hub = link(depot(github, "team/old-name"), user="ann")
    assert (hub.sync(), hub.sources("scope", "kind")) == ((1, 0, 0), [("user:ann", "PERSON")])


def test_rate_limits_and_an_expired_token(link, github, waits):
    hub, slow = link(depot(github)), {"message": "You have exceeded a secondary rate limit."}

    def spent(seconds):
        return {"x-ratelimit-remaining": "0", "x-ratelimit-reset": str(time.time() + seconds)}

    github.mishaps = [
        ("issues", 403, slow, {}),
        ("issues", 403, slow, {}),
        ("issues", 429, slow, {"retry-after": "7"}),
        ("issues", 403, {"message": "API rate limit exceeded"}, spent(39.2)),
    ]
    assert (hub.sync(), waits) == (NOTHING, [60, 120, 7, 40])
    github.mishaps = [("issues", 403, {}, spent(3000))]
    assert hub.failure()[0] == "RATE_LIMITED"
    github.mishaps = [("issues", 403, {"message": "Resource not accessible"}, {})]
    assert hub.failure()[0] == "FORBIDDEN"
    github.token = "another"
    assert hub.failure()[0] == "UNAUTHENTICATED"
    assert (hub.stored.due_at - hub.stored.tried_at).seconds // 60 == 20


def test_the_token_follows_no_link_to_another_host(link, github):
    hub = link(depot(github))
    with closed_port() as other:
        github.mishaps = [("issues", 200, [], {"Link": f'<{other}/next>; rel="next"'})]
        assert "another host" in hub.failure()[1]
