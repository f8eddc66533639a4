"""`read_table` on URLs, from a server that the tests start on this machine."""

import gzip
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import mlex
from mlex.tables import fetch

TABLE = b"a,b\n1,2\n3,5\n"
GZIP = {"Content-Encoding": "gzip"}
REPLIES = {
    "/table": (200, {}, TABLE),
    "/table?key=secret": (200, {}, TABLE),
    "/moved": (302, {"Location": "/table"}, b""),
    "/caf%C3%A9%20sales.csv": (200, {}, TABLE),
    "/gzip": (200, GZIP, gzip.compress(TABLE)),
    "/page": (200, {}, b"\n\n<!DOCTYPE html><title>houses.csv at main</title>"),
    "/huge": (200, {}, TABLE * 100),
    "/huge-unpacked": (200, GZIP, gzip.compress(TABLE * 100)),
    "/said-to-be-huge": (200, {"Content-Length": "5000"}, TABLE),
    "/cut": (200, {"Content-Length": "500"}, TABLE),
    "/silent": (200, {}, TABLE),
    "/drip": (200, {}, TABLE),
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        status, headers, body = REPLIES.get(self.path, (404, {}, b""))
        self.send_response(403 if "python" in self.headers["User-Agent"].lower() else status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        with suppress(OSError):  # the reader may hang up
            for _ in range(10 if self.path == "/drip" else 1):
                time.sleep({"/drip": 0.1, "/silent": 1}.get(self.path, 0))
                self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def site():
    with (
        pytest.MonkeyPatch.context() as patch,
        ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server,
    ):
        patch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("path", ["/moved", "/café sales.csv", "/gzip", "/table?key=secret"])
def test_a_url_from_a_server_that_turns_python_away(site, path):
    table = mlex.read_table(site + path)
    assert table.to_dict("list") == {"a": [1, 3], "b": [2, 5]}
    assert "secret" not in table.attrs["source"]  # the lessons print it


@pytest.mark.parametrize(
    "path, message",
    [
        ("/missing", "HTTP 404"),
        ("/page", "a web page.*Raw"),
        ("/huge", "too large"),
        ("/huge-unpacked", "too large"),
        ("/said-to-be-huge", "too large"),
        ("/cut", "failed .ProtocolError"),
        ("/silent", "failed .ReadTimeout"),
        ("/drip", "timed out"),
    ],
)
def test_a_failed_download_gets_one_sentence(site, path, message, monkeypatch):
    monkeypatch.setattr(fetch, "MAX_BYTES", 1000)
    if path in ["/silent", "/drip"]:
        monkeypatch.setattr(fetch, "TIMEOUT", 0.3)
    with pytest.raises(ValueError, match=message) as caught:
        mlex.read_table(site + path)
    assert ". " not in str(caught.value)
