"""The numbered migrations, with a module for each. A released one never changes."""

from typing import NamedTuple

from service.store.schema.migrations.m1_log import FIRST_IN_POSTGRES, FIRST_IN_SQLITE
from service.store.schema.migrations.m2_index import INDEX_IN_POSTGRES, INDEX_IN_SQLITE
from service.store.schema.migrations.m3_commits import COMMITS_IN_POSTGRES, COMMITS_IN_SQLITE
from service.store.schema.migrations.m4_accounts import ACCOUNTS
from service.store.schema.migrations.m5_set_aside import SET_ASIDE_TABLE
from service.store.schema.migrations.m6_notices import NOTICES
from service.store.schema.migrations.m7_chain import QUICK_CHAIN_IN_POSTGRES
from service.store.schema.migrations.m8_own_schema import OWN_SCHEMA_IN_POSTGRES
from service.store.schema.migrations.m9_end_times import END_TIMES_IN_POSTGRES, END_TIMES_IN_SQLITE
from service.store.schema.migrations.m10_privacy import PRIVACY_IN_POSTGRES, PRIVACY_IN_SQLITE
from service.store.schema.migrations.m11_rewinds import REWINDS_IN_POSTGRES, REWINDS_IN_SQLITE
from service.store.schema.migrations.m12_wins import WINS_IN_POSTGRES, WINS_IN_SQLITE


class Migration(NamedTuple):
    number: int
    name: str
    oldest_release: str
    """The oldest release that can still run once this is applied."""
    postgres: tuple[str, ...]
    sqlite: tuple[str, ...]


MIGRATIONS = (
    Migration(
        1,
        "the log, personal texts and uptime",
        oldest_release="1.0.0",
        postgres=FIRST_IN_POSTGRES,
        sqlite=FIRST_IN_SQLITE,
    ),
    Migration(
        2, "the index", oldest_release="1.0.0", postgres=INDEX_IN_POSTGRES, sqlite=INDEX_IN_SQLITE
    ),
    Migration(
        3,
        "bounded appends and trial commits",
        oldest_release="1.0.0",
        postgres=COMMITS_IN_POSTGRES,
        sqlite=COMMITS_IN_SQLITE,
    ),
    Migration(
        4, "sign-in keys and blocks", oldest_release="1.0.0", postgres=ACCOUNTS, sqlite=ACCOUNTS
    ),
    Migration(
        5,
        "matches set aside",
        oldest_release="1.0.0",
        postgres=SET_ASIDE_TABLE,
        sqlite=SET_ASIDE_TABLE,
    ),
    Migration(6, "notices and webhooks", oldest_release="1.0.0", postgres=NOTICES, sqlite=NOTICES),
    Migration(
        7, "a quicker chain", oldest_release="1.0.0", postgres=QUICK_CHAIN_IN_POSTGRES, sqlite=()
    ),
    Migration(8, "format 3", oldest_release="2.0.0", postgres=OWN_SCHEMA_IN_POSTGRES, sqlite=()),
    Migration(
        9,
        "end times",
        oldest_release="2.0.0",
        postgres=END_TIMES_IN_POSTGRES,
        sqlite=END_TIMES_IN_SQLITE,
    ),
    Migration(
        10,
        "privacy",
        oldest_release="2.0.0",
        postgres=PRIVACY_IN_POSTGRES,
        sqlite=PRIVACY_IN_SQLITE,
    ),
    Migration(
        11,
        "rewinds",
        oldest_release="2.0.0",
        postgres=REWINDS_IN_POSTGRES,
        sqlite=REWINDS_IN_SQLITE,
    ),
    Migration(12, "wins", oldest_release="2.0.0", postgres=WINS_IN_POSTGRES, sqlite=WINS_IN_SQLITE),
)
