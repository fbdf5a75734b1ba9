"""OpenTelemetry traces, if the standard variables name a collector. Otherwise they cost nothing."""

import os
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from domain.values.errors import Code, Refusal

if TYPE_CHECKING:
    from opentelemetry.trace import Span, Tracer

_NO_SPAN = nullcontext()
_PROTOCOL = "http/protobuf"

tracer: "Tracer | None" = None


@contextmanager
def exporting_traces() -> Iterator[None]:
    global tracer
    if not _is_wanted():
        yield
        return
    provider = _provider()
    tracer = provider.get_tracer("fairtable")
    try:
        yield
    finally:
        tracer = None
        provider.shutdown()


def request_span(method: str, headers: Mapping[str, str]) -> "AbstractContextManager[Span]":
    from opentelemetry import propagate, trace

    assert tracer is not None
    return _started(tracer, method, context=propagate.extract(headers), kind=trace.SpanKind.SERVER)


def span(name: str) -> AbstractContextManager[object]:
    """A span within the current request. Background work is not traced."""
    if tracer is None:
        return _NO_SPAN
    from opentelemetry import trace

    return _started(tracer, name) if trace.get_current_span().is_recording() else _NO_SPAN


def _started(tracer: "Tracer", name: str, **options: Any) -> "AbstractContextManager[Span]":
    # An exception's message may hold personal text.
    return tracer.start_as_current_span(
        name, record_exception=False, set_status_on_exception=False, **options
    )


def _is_wanted() -> bool:
    return (
        bool(_exporter_option("ENDPOINT"))
        and os.environ.get("OTEL_SDK_DISABLED", "").lower() != "true"
        and os.environ.get("OTEL_TRACES_EXPORTER") != "none"
    )


def _exporter_option(name: str) -> str | None:
    given = os.environ.get
    return given(f"OTEL_EXPORTER_OTLP_TRACES_{name}") or given(f"OTEL_EXPORTER_OTLP_{name}")


def _provider() -> Any:
    if (_exporter_option("PROTOCOL") or _PROTOCOL) != _PROTOCOL:
        problem = f"OTEL_EXPORTER_OTLP_PROTOCOL must be {_PROTOCOL}, usually on port 4318."
        raise Refusal(Code.BAD_INPUT, problem)
    try:
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
        from opentelemetry.sdk.resources import OTELResourceDetector, Resource
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import BatchSpanProcessor
    except ImportError:
        problem = "OTEL_EXPORTER_OTLP_ENDPOINT is set, but the `tracing` extra is not installed."
        raise Refusal(Code.BAD_INPUT, problem) from None
    ours = Resource.create({"service.name": "fairtable", "service.version": version("fairtable")})
    provider = TracerProvider(resource=ours.merge(OTELResourceDetector().detect()))
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    return provider
