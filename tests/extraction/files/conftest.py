import httpx
import pytest


@pytest.fixture
def upload(space):
    """Sends files by name to the upload route, or a string as pasted text."""

    def upload(files, status=200, into=space, **parameters):
        if isinstance(files, str):
            body = {"content": files}
        else:
            body = {"files": [("file", item) for item in files.items()]}
        url = f"{into.url}/import"
        response = httpx.post(url, params=parameters, headers=into.headers, timeout=120, **body)
        assert response.status_code == status, response.text
        return response.json()

    return upload
