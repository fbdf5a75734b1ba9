import socket

from service.server.http_server import listen


def test_a_star_listens_on_ipv4_and_on_ipv6_where_the_machine_has_it():
    with listen("*", 0) as listener:
        socket.create_connection(("127.0.0.1", listener.getsockname()[1]), 5).close()
        assert (listener.family == socket.AF_INET6) == socket.has_dualstack_ipv6()


def test_a_star_falls_back_to_ipv4_on_a_machine_without_ipv6(monkeypatch):
    monkeypatch.setattr(socket, "has_dualstack_ipv6", lambda: False)
    with listen("*", 0) as listener:
        assert listener.getsockname()[0] == "0.0.0.0"
