"""Answer HTTP requests on loopback with canned replies. Returns once the port is open.

python http_replies.py [-H 'Name: value']... [--tls PEM] PORT '[/PATH] STATUS [BODY]'...

A reply with a path answers every request whose target starts with it. The others are used in
order, and the last one repeats. BODY is text or @FILE; without it, errors get an HTML page.
In place of a status, `hang` never answers and `drop` closes the connection.
"""

import argparse
import os
import ssl
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

ERROR_PAGE = """<html>
<head><title>{title}</title></head>
<body>
<center><h1>{title}</h1></center>
<hr><center>nginx</center>
</body>
</html>
"""
CONTENT_TYPES = {b"{": "application/json", b"[": "application/json", b"<": "text/html"}


def render_body(status: HTTPStatus, text: str) -> bytes:
    if text.startswith("@"):
        return Path(text[1:]).read_bytes()
    if not text and status >= HTTPStatus.MULTIPLE_CHOICES:
        text = ERROR_PAGE.format(title=f"{status.value} {status.phrase}")
    return text.encode()


class Server(ThreadingHTTPServer):
    def __init__(self, port: int, replies: list[str], headers: list[str]) -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.routes = dict(reply.split(" ", 1) for reply in replies if reply.startswith("/"))
        self.queue = [reply for reply in replies if not reply.startswith("/")] or ["404"]
        self.headers = dict(header.split(": ", 1) for header in headers)

    def choose_reply(self, target: str) -> str:
        for prefix, reply in self.routes.items():
            if target.startswith(prefix):
                return reply
        return self.queue.pop(0) if len(self.queue) > 1 else self.queue[0]


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    server: Server

    def version_string(self) -> str:
        return "nginx"

    def answer(self) -> None:
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        code, _, text = self.server.choose_reply(self.path).partition(" ")
        if code == "hang":
            threading.Event().wait()
        if code == "drop":
            self.close_connection = True
            return
        status = HTTPStatus(int(code))
        body = render_body(status, text)
        content_type = CONTENT_TYPES.get(body[:1], "text/plain")
        headers = {"Content-Type": content_type, "Content-Length": str(len(body))}
        self.send_response(status)
        for name, value in (headers | self.server.headers).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_PROPFIND = answer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-H", dest="headers", action="append", default=[])
    parser.add_argument("--tls", metavar="PEM", help="a key and its certificate")
    parser.add_argument("port", type=int)
    parser.add_argument("replies", nargs="+")
    options = parser.parse_args()
    server = Server(options.port, options.replies, options.headers)
    if options.tls:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(options.tls)
        server.socket = context.wrap_socket(server.socket, server_side=True)
    if os.fork() == 0:
        server.serve_forever()


if __name__ == "__main__":
    main()
