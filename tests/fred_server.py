"""A server on loopback that speaks FRED's protocol, and fails in the ways that FRED does.

with serve_fred({"UNRATE": [("2026-01-01", "4.1", "2026-02-06")]}) as fred:
    os.environ.update(fred.environment)
    fred.fault = 500
"""

from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from time import monotonic
from urllib.parse import parse_qsl, urlsplit
from xml.etree.ElementTree import Element, SubElement, tostring

KEY = "markerkey0123456789abcdef0123456"
VINTAGE_CAP = 2_000
FAULTS = ("stall", "drip", 400, 429, 500, "html", "html error", "nothing", "empty", "no rows")


class FredServer(ThreadingHTTPServer):
    """`series` maps a name to rows of (date, value, release date); a revision is another row."""

    def __init__(self, series):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.series = series
        self.fault = None  # one of FAULTS, for every request
        self.next_faults = []  # used up first, one for each request
        self.requests = []
        self.times = []  # of the requests
        self.limit = 2  # requests in a second
        self.closing = Event()
        self.environment = {"FRED_API_KEY": KEY, "FRED_API_URL": f"http://127.0.0.1:{self.server_port}/fred"}


@contextmanager
def serve_fred(series):
    with FredServer(series) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, address = self.server, urlsplit(self.path)
        query = dict(parse_qsl(address.query))
        server.requests.append(query)
        server.times.append(now := monotonic())
        if server.limit and sum(now - time < 1 for time in server.times) > server.limit:
            self._refuse(429, "Too Many Requests.  Exceeded Rate Limit")
            return
        match server.next_faults.pop(0) if server.next_faults else server.fault:
            case "stall":
                server.closing.wait()
            case "drip":
                self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
                while not server.closing.wait(0.05):
                    self.wfile.write(b" ")
            case "nothing":
                pass
            case "empty":
                self._send(200, b"")
            case "no rows":
                self._send(200, b"<observations/>")
            case "html":
                self._send(200, b"<html><body><p>Down for maintenance</p></body></html>")
            case "html error":
                self._send(503, b"<!DOCTYPE html><html><body>Unavailable<br></body></html>")
            case int(status):
                self._refuse(status, f"The request failed: {self.path}")  # as a proxy would, with the key
            case None if address.path == "/fred/series/observations":
                self._observations(query)
            case _:
                self._refuse(404, "Not Found")

    def _observations(self, query):
        if query.get("api_key") != KEY:
            return self._refuse(400, "Bad Request.  The value for variable api_key is not registered.")
        if query.get("series_id") not in self.server.series:
            return self._refuse(400, "Bad Request.  The series does not exist.")
        rows = sorted(self.server.series[query["series_id"]], key=lambda row: (row[0], row[2]))
        vintages = {released for _, _, released in rows}
        if "realtime_start" not in query:
            rows = {day: (day, value, max(vintages)) for day, value, _ in rows}.values()
        elif len(vintages) > VINTAGE_CAP:
            return self._refuse(
                400,
                f"Bad Request.  There are {len(vintages)} vintage dates in the specified real-time period. "
                f"This exceeds the maximum number of vintage dates allowed ({VINTAGE_CAP}).",
            )
        reply = Element("observations", count=str(len(rows)))
        for day, value, released in rows:
            SubElement(reply, "observation", realtime_start=str(released), date=str(day), value=str(value))
        return self._send(200, tostring(reply))

    def _refuse(self, status, message):
        self._send(status, tostring(Element("error", code=str(status), message=message)))

    def _send(self, status, body):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
