import click
import pytest
from click.testing import CliRunner

from domain.game.catalogue import installed_games
from domain.values.signing import SigningKey
from service.cli import main
from tests.harness import Client, Party, refused

COMMANDS = main.list_commands(click.Context(main))


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_explains_itself_and_its_options(name):
    command = main.get_command(click.Context(main), name)
    result = CliRunner().invoke(main, [name, "--help"])
    assert result.exit_code == 0
    assert command.help.split()[0] in result.output
    assert [p.name for p in command.params if isinstance(p, click.Option) and not p.help] == []


@pytest.mark.parametrize("game", [game.id for game in installed_games().games])
def test_the_demo_plays_narrates_and_audits(game, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(main, ["demo", "--game", game])
    assert result.exit_code == 0, result.output
    assert "The match is over." in result.output
    assert "Audit: clean." in result.output
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("path", ["", "/graphql"])
def test_the_demo_plays_on_a_running_server(server, path):
    result = CliRunner().invoke(main, ["demo", "--url", server.url + path, "--seats", "2"])
    assert result.exit_code == 0, result.output
    assert "Audit: clean." in result.output


@pytest.mark.parametrize(
    ("option", "cause"), [("--game=chess", "glamour"), ("--seats=9", "2 to 4")]
)
def test_the_demo_names_a_wrong_option(option, cause):
    result = CliRunner().invoke(main, ["demo", option])
    assert result.exit_code == 1
    assert cause in result.output


def test_keygen_prints_a_fresh_key_each_time():
    keys = [SigningKey.from_pem(CliRunner().invoke(main, ["keygen"]).output) for _ in range(2)]
    assert keys[0].public != keys[1].public


def test_a_referees_token_works_on_the_running_server_and_does_not_renew(server):
    table, guest = Party(server), server.guest("Robin")
    printed = server.deployment.run("token", "--role", "referee", "--player", guest.id)
    referee = Client(server, printed.stdout.strip())
    assert referee.ask("{ me { id name } }")["me"] == {"id": guest.id, "name": "Robin"}
    assert referee.match(table.id)["status"] == "PLAYING"
    with refused("FORBIDDEN"):
        referee.ask("mutation { renewToken { token } }")


def test_a_guest_renews_her_token(server):
    guest = server.guest()
    renewed = guest.ask("mutation { renewToken { token } }")["renewToken"]
    assert Client(server, renewed["token"]).ask("{ me { id } }")["me"] == {"id": guest.id}
    assert server.anonymous().ask("{ me { id } }") == {"me": None}
