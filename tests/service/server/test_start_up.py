import os
import socket
import sys

import psycopg
import pytest
from click.testing import CliRunner

from domain.values.errors import Refusal
from service.cli import main
from service.settings import read_settings
from service.store.drivers.sqlite import FILE_NAME
from tests.harness import Party
from tests.service.settings.page import PAGE, current_page
from tests.stores import free_port


def complaint(environment, *arguments):
    """The lines that a command prints as it gives up, which it must do without a traceback."""
    unset = {name: None for name in os.environ if name.startswith(("FAIRTABLE_", "OTEL_"))}
    result = CliRunner().invoke(
        main, arguments or ["serve", "--port", "0"], env=unset | environment
    )
    assert isinstance(result.exception, SystemExit), result.exception
    return result.output.splitlines()


def test_the_settings_page_lists_every_setting():
    assert PAGE.read_text(encoding="utf-8") == current_page(), (
        "Run `python -m tests.service.settings.page`."
    )


def test_each_mistake_in_the_settings_gets_one_line():
    mistakes = {
        "FAIRTABLE_HOT_MATCHES": "many",
        "FAIRTABLE_LOG_LEVEL": "loud",
        "FAIRTABLE_EDITIONS_DIR": "no\nsuch\x1b[2Jfolder",
        "FAIRTABLE_BOT_DELAYS": "1",
        "FAIRTABLE_METRICS_PORT": "70000",
    }
    lines = complaint(mistakes)
    assert sorted(line.removeprefix("Error: ").split()[0] for line in lines) == sorted(mistakes)
    assert "Did you mean FAIRTABLE_BOT_DELAY?" in lines[0]


@pytest.mark.parametrize(
    ("name", "url"),
    [
        ("DATABASE_URL", "postgresql://me:hunter@two@127.0.0.1/db"),
        ("DATABASE_URL", "postgresql://me:hunter/two@127.0.0.1/db"),
        ("DATABASE_URL", "mysql://me:hunter@127.0.0.1/db"),
        ("REDIS_URL", "redis://:hunter#two@127.0.0.1"),
        ("REDIS_URL", "redis://:hunter@127.0.0.1:port"),
    ],
)
def test_a_faulty_url_is_refused_without_being_quoted(name, url):
    with pytest.raises(Refusal, match=f"FAIRTABLE_{name} must") as refused:
        read_settings({f"FAIRTABLE_{name}": url}, database_only=True)
    assert "hunter" not in refused.value.message


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://me:a%40b@one:5432,two:5432/db?target_session_attrs=read-write",
        "postgresql:///db?host=/run/postgresql&user=me@example.org",
    ],
)
def test_any_url_that_libpq_takes_is_taken(url):
    assert read_settings({"FAIRTABLE_DATABASE_URL": url}, database_only=True).database_url == url


@pytest.mark.parametrize("command", ["serve", "worker"])
def test_a_postgres_that_is_down_is_one_line_without_the_password(cluster, command):
    url = f"postgresql://me:hunter2@127.0.0.1:{free_port()}/db"
    (line,) = complaint(cluster.environment(database_url=url), command, "--port", "0")
    assert "Can't reach Postgres" in line
    assert "hunter2" not in line


@pytest.mark.parametrize("encoding", ["LATIN1", "SQL_ASCII"])
def test_a_database_that_cannot_hold_all_text_is_refused(cluster, encoding):
    name = encoding.lower()
    with psycopg.connect(cluster.postgres.url, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name} ENCODING {encoding} LOCALE 'C' TEMPLATE template0")
    url = cluster.postgres.url.rpartition("/")[0] + f"/{name}"
    (line,) = complaint(cluster.environment(database_url=url))
    assert f"encoding is {encoding}" in line


def test_text_stays_text_whatever_the_clients_default_encoding(cluster, monkeypatch):
    monkeypatch.setenv("PGCLIENTENCODING", "LATIN1")
    name = "Zoë 王 🦊 '; --"
    assert cluster.serve().guest(name).ask("{ me { name } }")["me"]["name"] == name


def test_a_role_that_may_not_migrate_is_told_so(cluster):
    cluster.sql("CREATE ROLE powerless LOGIN")
    url = cluster.database_url.replace("postgres@", "powerless@")
    (line,) = complaint(cluster.environment(database_url=url))
    assert "Can't migrate the database: permission denied" in line


def test_a_schema_that_is_behind_names_the_cure(cluster):
    (line,) = complaint(cluster.environment(auto_migrate="off"))
    assert "fairtable migrate" in line


def test_a_damaged_embedded_store_is_one_line_and_is_left_alone(embedded):
    (store := embedded.settings["data_dir"] / FILE_NAME).parent.mkdir()
    store.write_bytes(content := b"not a database" * 100)
    (line,) = complaint(embedded.environment())
    assert "file is not a database" in line
    assert store.read_bytes() == content


def test_a_port_that_is_taken_names_the_option_that_chose_it(embedded):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        (main_port,) = complaint(embedded.environment(), "serve", "--port", str(port))
        (metrics_port,) = complaint(embedded.environment(metrics_port=port))
    assert main_port.endswith("Address already in use. Choose another with --port.")
    assert metrics_port.endswith("Choose another with FAIRTABLE_METRICS_PORT.")


def test_tracing_without_its_extra_is_one_line(embedded, monkeypatch):
    monkeypatch.setitem(sys.modules, "opentelemetry.sdk.trace", None)
    collector = {"OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{free_port()}"}
    (line,) = complaint(embedded.environment() | collector)
    assert "`tracing` extra is not installed" in line


def test_embedded_mode_is_one_process(embedded):
    lines = complaint(embedded.environment(), "serve", "--workers", "2")
    assert "--workers needs Postgres and Redis" in lines[-1]


def test_a_second_embedded_server_is_refused_until_the_first_is_gone(embedded):
    first = embedded.spawn()
    table = Party(first).play()
    (line,) = complaint(embedded.environment())
    assert "A Fairtable server is running on" in line
    first.kill()
    first.start()
    assert table.play().audit()["ok"]
