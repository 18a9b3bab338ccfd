"""A loopback stand-in for every archive and live source, as PAPERBOT_SOURCE_MIRROR expects it."""

import json
import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit
from xml.sax.saxutils import escape

from tests.harness.pdfs import pdf_of


@dataclass
class Reply:
    body: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Trickle:
    """Sends `start`, and then a byte now and then for as long as the stand-in runs."""

    start: bytes = b"HTTP/1.0 200 OK\r\n\r\n%PDF-"


def _indexed(text):
    """As arXiv's index splits it: "don't" and "3.5" are one word each."""
    words = re.findall(r"\w+(?:['.]\w+)*", text.lower())
    return f" {' '.join(words)} "


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        self.query, self.at = dict(parse_qsl(address.query)), time.monotonic()
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(self)
        reply = self.server.routes.get(address.path, Reply(status=404))
        reply = reply(self) if callable(reply) else reply
        if isinstance(reply, Trickle):
            self._trickle(reply.start)
            return
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        body = reply.body
        body = (
            body
            if isinstance(body, bytes)
            else (body if isinstance(body, str) else json.dumps(body)).encode()
        )
        with suppress(ConnectionError):
            self.send_response(reply.status)
            for name, value in ({"Content-Length": len(body)} | reply.headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

    def _trickle(self, start):
        with suppress(ConnectionError):
            self.wfile.write(start)
            while not self.server.closing.wait(0.02):
                self.wfile.write(b"x")

    do_POST = do_GET  # noqa: N815

    def log_message(self, *arguments):
        pass


class Archive(ThreadingHTTPServer):
    """`routes` has a body, a Reply or a function of the request for each "/host/path"."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.routes, self.requests, self._on_arxiv = {}, [], {}
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.closing = threading.Event()

    def hang(self, request):
        """A route that gives no answer for as long as the stand-in runs."""
        self.closing.wait()
        return Reply(status=504)

    def publish(self, paper):
        """Puts a Manuscript on arXiv, and returns its id."""
        arxiv_id = f"2501.{len(self._on_arxiv) + 1:05}"
        self._on_arxiv[arxiv_id] = paper
        self.routes[f"/export.arxiv.org/pdf/{arxiv_id}"] = pdf_of(paper)
        self.routes["/export.arxiv.org/api/query"] = self._query
        return arxiv_id

    def asked_for(self, words):
        return [request for request in self.requests if words in request.path]

    def _query(self, request):
        ids, phrase = request.query.get("id_list", "").split(","), request.query.get("search_query", "")[3:]
        entries = [
            f"<entry><id>http://arxiv.org/abs/{arxiv_id}v1</id><title>{escape(paper.title)}</title>"
            f"<summary>{escape(paper.abstract)}</summary><published>2025-01-02T00:00:00Z</published>"
            + "".join(f"<author><name>{name}</name></author>" for name in paper.authors)
            + "</entry>"
            for arxiv_id, paper in self._on_arxiv.items()
            if arxiv_id in ids or (phrase and _indexed(phrase) in _indexed(f"{paper.title} {paper.abstract}"))
        ]
        return (
            '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:o="http://a9.com/-/spec/opensearch/1.1/">'
            f"<id>http://arxiv.org/api/query</id><o:totalResults>{len(entries)}</o:totalResults>{''.join(entries)}</feed>"
        )

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()
