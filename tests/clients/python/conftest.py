from contextlib import AsyncExitStack

import pytest
from fairtable_client import Client


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
async def guests(api):
    """Gives that many clients, each signed in as a new guest."""
    async with AsyncExitStack() as held:

        async def sign_in(count, **options):
            clients = [Client(api.url, **options) for _ in range(count)]
            for client in clients:
                await held.enter_async_context(client)
                await client.sign_in_as_guest("Guest")
            return clients

        yield sign_in
