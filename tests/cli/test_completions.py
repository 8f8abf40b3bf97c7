"""The completion scripts, in the real shells."""

import re
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from changes import Repository
from helps import all_helps, listed_commands, listed_flags
from machine import install_script, write
from needs import lacking, program_path
from shells import SCRIPTS, SET_UP, Terminal, open_shell


@pytest.fixture(scope="module")
def folder(kerf, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    for name, file in SCRIPTS.items():
        write(home / file, kerf.run("completions", name).stdout)
    install_script(home / "bin/kerf", kerf.path)
    install_script(home / "bin/my-benchmark", "true")
    repository = Repository(home / "project")
    repository.commit({"my kernel.hip": "", "my.toml": "", "myrun/a.json": ""})
    repository.git("branch", "topic")
    return repository.folder


@pytest.fixture(scope="module", params=SCRIPTS)
def shell(request, folder):
    with closing(open_shell(request.param, folder)) as opened:
        yield opened


FILES = {"my kernel.hip", "my.toml", "myrun"}


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("kerf re", {"report", "review"}),
        ("kerf -f json --quiet fixture ", {"save", "check"}),
        ("kerf fixture save --time", {"--time-tolerance"}),
        ("kerf gate a.hip --block 64 --stri", {"--strict"}),
        ("kerf report -f ", {"text", "json", "markdown"}),
        ("kerf review --format ", {"text", "json", "markdown", "sarif"}),
        ("kerf stage --backend ", {"cuda", "hip", "opencl"}),
        ("kerf inspect --arch MI35", {"MI350X", "MI355X"}),
        ("kerf gate --arch sm_12", {"sm_120", "sm_121"}),
        ("kerf diff a b --fail-on ", {"spills", "occupancy", "private"}),
        ("kerf diff a b --fail-on spills,o", {"spills,occupancy"}),
        ("kerf diff a b --fail-on private,spills,", {"private,spills,occupancy"}),
        ("kerf review --fail-on ", {"blocker", "should-fix", "note", "never"}),
        ("kerf review --base ", {"main", "topic"}),
        ("kerf completions ", {"bash", "zsh", "fish"}),
        ("kerf gate --block ", set()),
        ("kerf report my", FILES),
        ("kerf diff a --same-work my", FILES),
        ("kerf report --kernel tune my", FILES),
        ("kerf review --config my", FILES),
        ("kerf report --out my", {"myrun"}),
        ("kerf apply my", {"myrun"}),
        ("kerf run --out a -- my-bench", {"my-benchmark"}),
        ("kerf tune my.toml -- my-benchmark --arch my", FILES),
    ],
)
def test_what_is_offered(shell, line, offered):
    assert shell.offers(line) == offered


def test_a_value_after_an_equals_sign(shell):
    assert shell.offers("kerf tune --strategy=ra") == {"--strategy=random"}
    assert shell.offers("kerf tune --strategy=random --protocol w") == {"worker"}


def test_all_that_help_lists_is_offered(shell):
    for path, text in all_helps().items():
        assert shell.offers(f"kerf {path} -") == set(listed_flags(text)), path
        if commands := listed_commands(text):
            assert shell.offers(f"kerf {path} ") == set(commands)


def test_zsh_can_source_the_script(folder):
    set_up = SET_UP["zsh"].replace("${PWD:h}", "") + "source ../_kerf"
    with closing(Terminal("zsh", folder, set_up)) as zsh:
        assert zsh.offers("kerf fixture s") == {"save"}


def test_with_bash_completion_a_program_completes_its_own_words(folder):
    package = Path("/usr/share/bash-completion/bash_completion")
    if not package.exists():
        lacking("bash-completion")
    set_up = f"source {package}; complete -W '--fast --full' my-benchmark; {SET_UP['bash']}"
    with closing(Terminal("bash", folder, set_up)) as bash:
        assert bash.offers("kerf run --tag=a -- my-benchmark --f") == {"--fast", "--full"}
        assert bash.offers("kerf run -- my-bench") == {"my-benchmark"}


def test_the_bash_script_passes_shellcheck(folder):
    subprocess.run(
        [program_path("shellcheck"), "-s", "bash", folder.parent / "kerf.bash"], check=True
    )


TILE = ("--shape", "64,64,64")


@pytest.mark.parametrize(
    ("command", "flag", "more"),
    [
        ("tile", "--arch", TILE),
        ("tile", "--dtype", (*TILE, "--arch", "gfx950")),
        ("tile", "--out-dtype", (*TILE, "--arch", "gfx950")),
        ("timeline", "--level", ("none", "-o", "none.json")),
        ("tune", "--strategy", ()),
        ("tune", "--protocol", ()),
        ("review", "--fail-on", ("none.patch",)),
        ("run", "--lang", ("--dry-run", "--arch", "gfx950", "--", "true")),
        ("validate", "--device", ("--base", "main")),
        ("validate", "--inconclusive", ("--base", "main")),
    ],
)
def test_an_offered_value_is_one_that_the_command_knows(kerf, folder, command, flag, more):
    script = kerf.data("completions", "bash")["script"]
    values = re.search(f"'kerf {command} {flag}'\\) values='(.+)'", script)[1].split()

    def refusal(value):
        return kerf.run(command, flag, value, *more, cwd=folder).stderr

    unknown = refusal("nonsense")
    assert "nonsense" in unknown
    assert [one for one in values if refusal(one) == unknown.replace("nonsense", one)] == []


@pytest.mark.parametrize("words", [(), ("csh",)])
def test_another_shell_is_refused(kerf, words):
    assert "bash, zsh or fish" in kerf.error("completions", *words, status=2)["help"]
