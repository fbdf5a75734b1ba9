import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.harness import Party, refused
from tests.harness.scraping import log_of

TRACE, PARENT = "1234567890abcdef" * 2, "00000000000000aa"


@pytest.fixture
def collector(monkeypatch):
    """The bodies that a stand-in collector gets from any process started meanwhile."""
    bodies = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            if self.path == "/v1/traces":
                bodies.append(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(200)
            self.send_header("Content-Length", "0")
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield bodies
        server.shutdown()


def test_a_move_joins_its_callers_trace_and_no_span_holds_a_secret(
    embedded, collector, monkeypatch
):
    monkeypatch.setenv("OTEL_SERVICE_NAME", "our-tables")
    process = embedded.spawn(log_format="json")
    table = Party(process, "wishes", 3)
    process.http.get(f"/v1/invitations/{table.code}", headers=table.host.headers)
    with refused("ILLEGAL_MOVE"):
        table.mover.command("play", matchId=table.id, move="Private move")
    table.mover.headers["traceparent"] = f"00-{TRACE}-{PARENT}-01"
    table.play()
    assert process.stop() == 0

    batches = [
        b for body in collector for b in ExportTraceServiceRequest.FromString(body).resource_spans
    ]
    resource = {pair.key: pair.value.string_value for pair in batches[0].resource.attributes}
    assert resource["service.name"] == "our-tables"
    spans = [span for batch in batches for scope in batch.scope_spans for span in scope.spans]
    traced = {span.name: span for span in spans if span.trace_id.hex() == TRACE}
    assert traced["POST /graphql"].parent_span_id.hex() == PARENT
    assert traced.keys() == {"POST /graphql", "decide", "commit", "project"}
    assert "GET /readyz" not in {span.name for span in spans}
    assert TRACE in {line.get("trace_id") for line in log_of(process)}
    for private in (table.code, table.host.token, "Player 0", "Words at", "Private"):
        assert private.encode() not in b"".join(collector)
