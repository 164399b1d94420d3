"""A stranger's rulebook cannot run Python, read other files, or command the terminal."""

import builtins

import pytest
from rulewright.commands.main import main
from support.games import game_from, rulebook

SECRET = "swordfish"
END = "play: nothing\nscore p: 0\n"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "private.csv").write_text(f"name\n{SECRET}\n")
    (tmp_path / "private.rules").write_text(rulebook(f"## {SECRET}\n{END}"))
    folder = tmp_path / "game"
    folder.mkdir()
    (folder / ".hidden.csv").write_text(f"name\n{SECRET}\n")
    (folder / "link.csv").symlink_to(tmp_path / "private.csv")
    (folder / "link.rules").symlink_to(tmp_path / "private.rules")
    (folder / "up").symlink_to(tmp_path)
    return folder


def said(capsys, folder, text, command):
    (folder / "game.rules").write_text(text, encoding="utf-8")
    status = main([command, str(folder / "game.rules"), "--debug"])
    return status, "".join(capsys.readouterr())


PATHS = ["../private.csv", "{outside}/private.csv", "link.csv", "up/private.csv", ".hidden.csv"]
HEADERS = ["extends: ../private.rules", "extends: link.rules", "extends: up/private.rules"]
HEADERS += [
    "extends: {outside}/private.rules",
    "examples: link.rules",
    "examples: ../private.rules",
]


@pytest.mark.parametrize(
    "text",
    [rulebook(f'kind K from "{path}"\n{END}') for path in PATHS]
    + [rulebook(END).replace("title", f"{line}\ntitle") for line in HEADERS]
    + [rulebook(f"use link\n{END}")],
    ids=[*PATHS, *HEADERS, "use link"],
)
def test_no_file_outside_the_folder_is_read(capsys, folder, text):
    for command in ("check", "manual"):
        status, output = said(
            capsys, folder, text.replace("{outside}", str(folder.parent)), command
        )
        assert status == 1 and "outside-folder" in output and SECRET not in output


@pytest.mark.parametrize("command", ["check", "test", "manual", "diagram", "schema"])
@pytest.mark.parametrize(
    "text",
    [
        rulebook(f"## \x1b[2J\n{END}"),
        rulebook('play: say "\u202e\x9b2J"\n'),
        rulebook(END).replace("Test", '"\\e[2J\\x07"'),
    ],
    ids=["prose", "text", "escape in the header"],
)
def test_control_codes_never_reach_the_terminal(capsys, folder, text, command):
    status, output = said(capsys, folder, text, command)
    assert status == 1 and "control-code" in output and not set("\x1b\x07\x9b\u202e") & set(output)


def test_a_yaml_tag_is_refused(capsys, folder):
    tag = f'!!python/object/apply:os.mkdir ["{folder}/made"]'
    status, output = said(capsys, folder, rulebook(END).replace("Test", tag), "check")
    assert status == 1 and "yaml-command" in output and not (folder / "made").exists()


def test_no_word_of_a_rulebook_reaches_the_generated_code(monkeypatch):
    sources, real = [], builtins.compile

    def recording(source, name, *rest, **named):
        sources.append(source if name == "<rules>" else "")
        return real(source, name, *rest, **named)

    monkeypatch.setattr(builtins, "compile", recording)
    game = game_from("""
        kind Evil: evil_a, evil_b
        __evil__: Evil
        phase evil_turn(evil_p: Player):
            evil_p may evil_act(evil_x from Evil) "'); evil() #":
                __evil__ = evil_x
                say "''' + evil() + '''"
        play: evil_turn(players[1])
        rule evil_rule = if __evil__ == evil_b then 1 else 0
        score p: evil_rule
    """)
    state = game.start(seed=1)
    state.apply(0, {"action": "evil_act", "evil_x": "evil_b"})
    game.playouts(5)
    assert state.scores == (1, 1) and any(sources) and "evil" not in "".join(sources).lower()
