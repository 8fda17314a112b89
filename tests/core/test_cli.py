import pytest

from core import cli


def test_it_listens_on_this_computer_unless_told_otherwise():
    assert "--server.address=127.0.0.1" in cli.streamlit_arguments(cli.parse([]))
    room = cli.streamlit_arguments(cli.parse(["--host", "0.0.0.0", "--port", "9000", "--no-browser"]))
    wanted = {"--server.address=0.0.0.0", "--server.port=9000", "--server.headless=True"}
    assert wanted | {"--logger.hideWelcomeMessage=True"} <= set(room)


def test_an_impossible_port_is_refused(capsys):
    with pytest.raises(SystemExit):
        cli.parse(["--port", "70000"])
    assert "from 1 to 65535" in capsys.readouterr().err
