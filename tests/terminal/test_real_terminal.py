import re
import signal

import rulewright
from rulewright.loading.catalogue import bundled, by_category
from support.terminal import RACE, SECRETS, command, terminal, write_game

COLOUR = re.compile(rb"[34]8;[25];")


def test_the_picker_leads_to_a_game_that_survives_a_kill(tmp_path, monkeypatch):
    monkeypatch.setenv("RULEWRIGHT_SAVES", str(tmp_path))
    with terminal() as screen:
        screen.expect("Choose a game")
        groups = [[game.name for game in games] for games in by_category(bundled()).values()]
        place = next(n for n, names in enumerate(groups) if "tic-tac-toe" in names)
        ups = len(groups[place]) - groups[place].index("tic-tac-toe")
        screen.send("\t" * (place + 1) + "\x1b[A" * ups)  # back from the next category
        screen.expect("Take turns to mark")
        screen.send("h\r")
        screen.expect("How to win")
        screen.send("\r")
        screen.expect("Player 1: your move")
        screen.send("\r")
        screen.expect("Player 2: your move")
        screen.child.kill(signal.SIGKILL)
    (save,) = tmp_path.glob("*.json")
    assert rulewright.restore(save.read_text()).waiting == (1,)
    assert "You win!" in command("resume", typed="a1\nb1\na2\nb3\n")[1]


def test_ascii_without_colour_and_ctrl_c():
    settings = {"PYTHONIOENCODING": "ascii", "NO_COLOR": "1", "COLORTERM": "truecolor"}
    with terminal(
        "play", "island-influence", "--seats", "human,random,random", **settings
    ) as screen:
        screen.expect("How to win")
        screen.send("\x03")
        assert screen.status() == 0 and "rulewright resume" in screen.text()
    assert screen.written.isascii() and b"??" not in screen.written
    assert not COLOUR.search(screen.written)


def test_no_secret_stays_in_the_scrollback(tmp_path):
    with terminal(
        "play",
        write_game(tmp_path, SECRETS),
        "--seats",
        "human,human",
        "--plain",
        "--speed",
        "instant",
    ) as screen:
        for player, secret in ((1, "quokka"), (2, "narwhal")):
            screen.expect(f"Player {player}, press Enter")
            assert not re.search("quokka|narwhal", screen.everything(), re.IGNORECASE)
            screen.send("\r")
            screen.expect("Agreed?")
            assert secret in screen.everything()
            screen.send("look\rhelp\r")
            screen.expect("Commands")
            screen.send("1\r" if player == 1 else "\x03")
        assert screen.status() == 0
        assert not re.search("quokka|narwhal", screen.everything(), re.IGNORECASE)


def test_the_clock_runs_out_while_a_prompt_waits(tmp_path):
    game = write_game(tmp_path, RACE.replace("60 seconds", "2 seconds"))
    with terminal("play", game, "--plain", "--speed", "instant") as screen:
        screen.expect("Press Enter to start the clock")
        screen.send("\r")
        screen.expect("The fuse burns down")
        assert screen.status() == 0
