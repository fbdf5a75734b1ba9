"""Earlier releases kept the words of commands that failed. The upgrade deletes only those."""

import pytest

from service.store.rows.text_rows import TextRow
from service.store.schema.migrating import migrate
from service.store.schema.migrations import MIGRATIONS
from tests.fixtures import RELEASES
from tests.upgrade.test_guests_beside_an_issuer import load

TEXTS = "SELECT digest FROM main.personal_texts ORDER BY digest"


@pytest.mark.parametrize(
    "release", [one for one in RELEASES if one.name.startswith("1.")], ids=lambda one: one.name
)
def test_words_that_no_event_refers_to_are_deleted(deployment, release):
    load(deployment, release)
    with deployment.opened() as database:
        migrate(database, MIGRATIONS[:9])
        with database.transaction() as execute:
            used = execute(TEXTS)
            orphan = TextRow.salted("a player", "I am 7, and go to Oak School")
            execute("INSERT INTO main.personal_texts VALUES (?, ?, ?, ?)", orphan)
        migrate(database)
        with database.transaction(writes=False) as execute:
            assert execute(TEXTS) == used != []
