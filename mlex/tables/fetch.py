"""Get a user's file from a path or a URL, and make its text UTF-8."""

import os
import re
import time

MAX_BYTES = 500_000_000
TIMEOUT = 30  # seconds


def load(source: str) -> tuple[bytes, str | None]:
    """The file's bytes, and its full path if it is on this machine."""
    if re.match("(?i)https?://", source):
        return _download(source), None
    path = os.path.abspath(os.path.expanduser(source))
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        raise ValueError(f"There is no file {source!r:.200} to read (from {os.getcwd()}).")
    limit(os.path.getsize(path), MAX_BYTES)
    with open(path, "rb") as file:
        return file.read(), path


def _download(url: str) -> bytes:
    import requests
    import urllib3

    deadline, data = time.monotonic() + TIMEOUT, bytearray()
    try:
        with requests.get(url, headers={"User-Agent": "mlex"}, stream=True, timeout=TIMEOUT) as got:
            if not got.ok:
                raise ValueError(f"HTTP {got.status_code}: is the link right, and is it public?")
            while piece := got.raw.read1(2**16, decode_content=True):
                data += piece
                limit(len(data) + (got.raw.length_remaining or 0), MAX_BYTES)
                if time.monotonic() > deadline:
                    raise ValueError(f"The download timed out after {TIMEOUT:g} seconds.")
    except (OSError, urllib3.exceptions.HTTPError) as e:
        raise ValueError(f"The download failed ({type(e).__name__}): check the link.") from e
    return bytes(data)


def limit(size: int, most: int) -> None:
    if size > most:
        raise ValueError(f"source is too large, over {most / 1e6:g} MB: save a part of it as CSV.")


def as_text(data: bytes) -> bytes:
    """The same text in UTF-8. Lines that end in CR alone or in CR CR LF are made to end in LF."""
    if not data.isascii():
        from bs4 import UnicodeDammit

        data = str(UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup).encode()
    if b"\0" in data:
        raise ValueError("source is not text that can be read: save it as CSV UTF-8 or as .xlsx.")
    if re.match(rb"(?i)\s*<(!|\?xml|html|head|body|meta|script|div|table)", data):
        raise ValueError("source is a web page: use the link that downloads (on GitHub, Raw).")
    return re.sub(rb"\r\r\n|\r\n?", b"\n", data) if re.search(rb"\r[^\n]", data[: 10**6]) else data
