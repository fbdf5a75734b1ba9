import socket

import pytest

from service.server.http_server import listen
from service.server.processes import spread


@pytest.mark.parametrize("processes", [1, 2])
def test_a_star_listens_on_ipv4_and_on_ipv6_where_the_machine_has_it(processes):
    listeners = [listen("*", 0)]
    if processes > 1:
        listeners = spread(listeners[0], processes)
    socket.create_connection(("127.0.0.1", listeners[0].getsockname()[1]), 5).close()
    assert (listeners[0].family == socket.AF_INET6) == socket.has_dualstack_ipv6()
    for listener in listeners:
        listener.close()


def test_a_star_falls_back_to_ipv4_on_a_machine_without_ipv6(monkeypatch):
    monkeypatch.setattr(socket, "has_dualstack_ipv6", lambda: False)
    with listen("*", 0) as listener:
        assert listener.getsockname()[0] == "0.0.0.0"
