from tests.harness import Party


def test_an_invite_code_names_the_players_only_until_the_start(server):
    table, stranger = Party(server, present=1), server.guest()
    query = "query($code: String!) { invitation(code: $code) { seats { player { id } } } }"

    def seated(client):
        seats = client.ask(query, code=table.code)["invitation"]["seats"]
        return [seat["player"] and seat["player"]["id"] for seat in seats]

    assert seated(server.anonymous()) == seated(stranger) == [table.host.id, None]
    joiner = server.guest()
    joiner.command("joinMatch", inviteCode=table.code)
    assert seated(server.anonymous()) == seated(stranger) == [None, None]
    assert seated(joiner) == seated(server.with_role("referee")) == [table.host.id, joiner.id]
