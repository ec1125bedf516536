import functools
import hashlib
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from graph.errors import Unavailable
from graph.local.jars import NEO4J_VERSION, Jar, fetch_jars, pinned_jars

CONTENT = b"a jar's bytes" * 100
PLAIN = Jar(hashlib.sha256(CONTENT).hexdigest(), "org.example", "thing", "1.0")
NATIVE = Jar(PLAIN.sha256, "org.example", "thing", "1.0", "linux-x86_64")


@pytest.fixture
def published(tmp_path):
    folder = tmp_path / "published"
    for jar in (PLAIN, NATIVE):
        (folder / jar.path).parent.mkdir(parents=True, exist_ok=True)
        (folder / jar.path).write_bytes(CONTENT)
    return folder


@pytest.fixture
def fetch(published, tmp_path):
    handler = functools.partial(SimpleHTTPRequestHandler, directory=published)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as mirror:
        threading.Thread(target=mirror.serve_forever, args=[0.01], daemon=True).start()
        address = f"http://127.0.0.1:{mirror.server_port}/"
        yield lambda *jars, progress=print: fetch_jars(jars, tmp_path / "jars", progress, address)
        mirror.shutdown()


def test_jars_are_fetched_with_progress(fetch):
    lines = []
    paths = fetch(PLAIN, NATIVE, progress=lines.append)
    assert [path.name for path in paths] == ["thing-1.0.jar", "thing-1.0-linux-x86_64.jar"]
    assert [path.read_bytes() for path in paths] == [CONTENT, CONTENT]
    assert lines[-1].endswith("2 of 2 files")


def test_a_later_start_downloads_nothing(fetch, published):
    fetch(PLAIN)
    (published / PLAIN.path).unlink()
    assert fetch(PLAIN)[0].read_bytes() == CONTENT


def test_an_interrupted_download_is_fetched_again(fetch):
    [path] = fetch(PLAIN)
    path.write_bytes(CONTENT[:20])
    assert fetch(PLAIN)[0].read_bytes() == CONTENT


def test_an_altered_jar_is_refused_and_not_kept(fetch, published, tmp_path):
    (published / PLAIN.path).write_bytes(b"something else")
    with pytest.raises(Unavailable, match=r"org.example:thing:1.0 arrived with the wrong sha256"):
        fetch(PLAIN)
    assert not list((tmp_path / "jars").rglob("*.jar"))


def test_a_jar_that_cannot_be_had_is_named(fetch, published):
    (published / NATIVE.path).unlink()
    with pytest.raises(Unavailable, match="linux-x86_64 could not be downloaded"):
        fetch(PLAIN, NATIVE)


def test_the_pins_are_for_this_version():
    assert f"org.neo4j:neo4j:{NEO4J_VERSION}" in {jar.coordinates for jar in pinned_jars()}
