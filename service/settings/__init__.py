"""All settings, read from the environment and checked before anything starts."""

import dataclasses
import difflib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from domain.values.errors import Code, Refusal
from domain.values.terminal import printable
from service.settings import fields
from service.settings.fields import PREFIX, setting, variable
from service.settings.limits import Limits
from service.settings.pace import Pace
from service.settings.seating import Seating
from service.settings.sign_in import SignIn
from service.settings.webhooks import Webhooks


@dataclass(frozen=True)
class Settings:
    database_url: str | None = setting(
        None, fields.postgres_url, "Postgres. Unset: embedded.", secret=True
    )
    redis_url: str | None = setting(None, fields.redis_url, "Redis or Valkey.", secret=True)
    signing_key_file: Path | None = setting(
        None, fields.existing_file, "The key from `fairtable keygen`. Needed with Postgres."
    )
    data_dir: Path = setting(Path("fairtable-data"), Path, "Where embedded mode keeps its data.")
    editions_dir: Path | None = setting(
        None, fields.existing_folder, "A folder of your own editions."
    )
    auto_migrate: bool = setting(True, fields.switch, "Whether start-up applies migrations.")
    database_connections: int = setting(6, fields.count, "Postgres connections for each process.")
    hot_matches: int = setting(
        2000, fields.count, "The most matches that a process keeps in memory."
    )
    redis_idle_seconds: int = setting(
        3600, fields.count, "How long Redis keeps a match after its last entry."
    )
    web: bool = setting(True, fields.switch, "Whether the page at `/` is served.")
    log_format: str | None = setting(
        None, fields.one_of("json", "text"), "json or text. Unset: json with Postgres, else text."
    )
    log_level: str = setting(
        "info", fields.one_of("debug", "info", "warning", "error"), "The least that is logged."
    )
    log_requests: bool | None = setting(
        None, fields.switch, "Whether each request is logged. Unset: only in json."
    )
    metrics_port: int | None = setting(
        None, fields.port, "The port for `/metrics`, which is never on the API's."
    )
    drain_seconds: float = setting(
        20.0, fields.seconds, "How long requests may take to finish after SIGTERM."
    )
    limits: Limits = field(default_factory=Limits)
    sign_in: SignIn = field(default_factory=SignIn)
    pace: Pace = field(default_factory=Pace)
    delivery: Webhooks = field(default_factory=Webhooks)
    seating: Seating = field(default_factory=Seating)

    @property
    def sections(self) -> list[object]:
        """The groups of settings, such as `limits`, each of which a class may ask for alone."""
        values = (getattr(self, member.name) for member in dataclasses.fields(self))
        return [value for value in values if dataclasses.is_dataclass(value)]

    @property
    def embedded(self) -> bool:
        return self.database_url is None

    @property
    def logs_json(self) -> bool:
        return self.log_format == "json" if self.log_format else not self.embedded


def declared_settings(section: Any = Settings) -> Iterator[dataclasses.Field[Any]]:
    for member in dataclasses.fields(section):
        if dataclasses.is_dataclass(member.type):
            yield from declared_settings(member.type)
        else:
            yield member


def read_settings(environment: Mapping[str, str], *, database_only: bool = False) -> Settings:
    """Reads and checks the settings. An empty variable counts as unset.

    Raises a `Refusal` with one line for each mistake.
    """
    given = {
        name: text.strip()
        for name, text in environment.items()
        if name.startswith(PREFIX) and text.strip()
    }
    mistakes = list(_misspellings(given))
    settings: Settings = _read(Settings, given, mistakes)
    if not database_only:
        mistakes += _missing_companions(given)
    mistakes += settings.sign_in.mistakes()
    if not mistakes:  # A secret that can't be read would also be reported as missing.
        mistakes += settings.delivery.mistakes()
    if mistakes:
        raise Refusal(Code.BAD_INPUT, "\n".join(map(printable, mistakes)))
    return settings


def _read(section: Any, given: Mapping[str, str], mistakes: list[str]) -> Any:
    values = {}
    for member in dataclasses.fields(section):
        if dataclasses.is_dataclass(member.type):
            values[member.name] = _read(member.type, given, mistakes)
        elif variable(member) in given:
            try:
                values[member.name] = member.metadata["parse"](given[variable(member)])
            except ValueError as error:
                mistakes.append(f"{variable(member)} {error}.")
            except OSError as error:
                mistakes.append(f"{variable(member)} can't be used: {error.strerror}.")
    return section(**values)


def _misspellings(given: Mapping[str, str]) -> Iterator[str]:
    """Finds misspelt variables. Only near misses count, since Kubernetes adds variables too."""
    known = [member.name.upper() for member in declared_settings()]
    for name in given:
        close = difflib.get_close_matches(name.removeprefix(PREFIX), known, n=1, cutoff=0.85)
        if close and PREFIX + close[0] != name:
            yield f"{name} is not a setting. Did you mean {PREFIX}{close[0]}?"


def _missing_companions(given: Mapping[str, str]) -> Iterator[str]:
    database, redis, key = (
        f"{PREFIX}{name}" for name in ("DATABASE_URL", "REDIS_URL", "SIGNING_KEY_FILE")
    )
    if (database in given) != (redis in given):
        missing = redis if database in given else database
        yield f"{missing} is not set. Set both {database} and {redis}, or neither to run embedded."
    if database in given and key not in given:
        yield f"{key} is not set. Make a key with `fairtable keygen > key.pem` and name that file."
