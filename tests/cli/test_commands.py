"""What every command promises: exit statuses, pipes, and outputs that are whole or absent."""

import os
import pty
import signal
import stat
import subprocess
import time
from pathlib import Path

import pytest
from support import ENVIRONMENT, IRIS, blobs, read, save, shell, write

import mdscli
from mdscli.cli import main
from mdscli.io.readers import READERS


def files():
    return sorted(os.listdir())


def on_a_terminal(command):
    """Everything that a command shows when all three of its streams are a terminal."""
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        command, shell=True, stdin=theirs, stdout=theirs, stderr=theirs, env=ENVIRONMENT | {"TERM": "xterm"}
    )
    os.close(theirs)
    shown = b""
    with open(ours, "rb", buffering=0) as screen, pytest.raises((OSError, EOFError)):
        while piece := screen.read(1 << 16):
            shown += piece
        raise EOFError
    return process.wait(), shown.decode()


def test_a_pipeline():
    done = shell('cat "$IRIS" | mdscli distance -q | mdscli embed | tee xy.csv | mdscli plot -q')
    assert read(Path("xy.csv").read_text()).label[149] == "Iris-virginica" and files() == ["mds.png", "xy.csv"]
    assert done.stdout == "" and "92.5%" in done.stderr and "\x1b" not in done.stderr


def test_the_summary_says_what_was_inferred(cli):
    cli("embed $IRIS")
    assert all(
        words in cli.err for words in ["150 rows × 4 features", "commas, no header", "row number", "stress 0.0405"]
    )
    cli("embed $IRIS -q")
    assert cli.err == ""


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_closed_and_full_streams():
    assert "closed" in shell('mdscli embed "$IRIS" >&-', status=1).stderr
    assert shell('mdscli embed "$IRIS" 2>&-').stdout.count("\n") == 151
    assert "No space" in shell('mdscli embed "$IRIS" > /dev/full', status=1).stderr


def test_a_closed_pipe_is_silent():
    save("t.csv", blobs(600, 3))
    assert shell("mdscli distance t.csv | head -c 1", status=141).stderr == ""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_the_old_file(number):
    save("t.csv", blobs(30_000, 2)), write("d.csv", "old")
    command = ["mdscli", "distance", "t.csv", "-o", "d.csv"]
    with subprocess.Popen(
        command, env=ENVIRONMENT, stderr=subprocess.PIPE, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)
    ) as process:
        while len(files()) == 2 and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(number)
        assert (process.wait(), process.stderr.read()) == (128 + number, b"")
    assert files() == ["d.csv", "t.csv"] and Path("d.csv").read_text() == "old"


def test_a_failure_leaves_every_old_file():
    write("out.csv", "old"), write("fit.json", "old")
    shell('ulimit -f 4; mdscli embed "$IRIS" --report fit.json -o out.csv', status=1)
    assert {name: Path(name).read_text() for name in files()} == {"fit.json": "old", "out.csv": "old"}


def test_paths_are_checked_before_the_input_is_read(cli):
    cli.refuses("embed absent.csv -o nowhere/out.csv", "no folder nowhere")
    cli.refuses("embed absent.csv -o .", "folder")
    cli.refuses("embed absent.csv -o a.csv --report ./a.csv", "two outputs", status=2)
    cli.refuses("embed absent.csv --report -", "standard output", status=2)
    cli.refuses("embed absent.csv", "absent.csv", "No such file")
    cli("embed $IRIS -o /dev/null --report /dev/null")


@pytest.mark.parametrize(
    "command", ["in.csv -o link", "in.csv --report hard", "< in.csv -o in.csv", "in.csv >> in.csv"]
)
def test_an_input_is_never_overwritten(command):
    shell(f'cp "$IRIS" in.csv; ln -s in.csv link; ln in.csv hard; mdscli embed {command}', status=2)
    assert Path("in.csv").read_bytes() == IRIS.read_bytes()


def test_links_pipes_and_modes_survive(cli):
    wanted = cli("embed $IRIS")
    os.chmod(write("real.csv", "old"), 0o600)
    os.symlink("real.csv", "link.csv")
    cli("embed $IRIS -o link.csv")
    assert Path("link.csv").is_symlink() and Path("real.csv").read_text() == wanted
    assert stat.S_IMODE(os.stat("real.csv").st_mode) == 0o600
    assert shell('mkfifo pipe; mdscli embed "$IRIS" -o pipe & cat pipe; wait; test -p pipe').stdout == wanted
    shell('echo kept > log; mdscli embed <(cat "$IRIS") -o /dev/stdout >> log')
    assert Path("log").read_text() == "kept\n" + wanted


def test_compressed_output_and_maps_repeat():
    shell('mdscli embed "$IRIS" -o a.csv.gz --save a.map; sleep 2; mdscli embed "$IRIS" -o b.csv.gz --save b.map')
    assert [Path(name).read_bytes() for name in ("a.csv.gz", "a.map")] == [
        Path(name).read_bytes() for name in ("b.csv.gz", "b.map")
    ]


@pytest.mark.parametrize(
    "arguments, word",
    [
        ("embd $IRIS", "embed"),
        ("embed $IRIS -k 0", "-k"),
        ("embed $IRIS --metric nearest", "manhattan"),
        ("embed $IRIS --starts 3", "--method"),
        ("embed $IRIS --method stress --ties secondary", "nonmetric"),
        ("embed $IRIS --method nmds --correction lingoes", "classical"),
        ("embed $IRIS --minkowski-p 3", "--metric minkowski"),
        ("embed $IRIS --pseudocount 1", "clr"),
        ("embed $IRIS --similarity linear", "--from matrix"),
        ("embed $IRIS --id 1 --no-id", "contradicts"),
        ("embed $IRIS --sheet 2", "workbooks"),
        ("embed $IRIS --memory lots", "500M"),
        ("embed $IRIS --encoding rot13", "cp1252"),
        ("embed $IRIS --skip-lines 5-2", "2,153-"),
        ("embed $IRIS --sep ab", "one character"),
        ("embed $IRIS -o map.png", "--plot"),
        ("embed $IRIS --colour 3", "--colour"),
        ("distance $IRIS --to pairs -o d.npy", "NumPy"),
        ("plot $IRIS -o map.gif", ".svg"),
        ("plot $IRIS --kind scree --ellipse", "--ellipse"),
        ("plot $IRIS --dpi 2400 --figsize 50x50", "pixels"),
    ],
)
def test_bad_usage(cli, arguments, word):
    cli.refuses(arguments, word, status=2)
    assert files() == []


def test_a_terminal_gets_an_example_and_no_binary():
    status, shown = on_a_terminal("mdscli embed")
    assert status == 2 and "mdscli embed iris.data" in shown
    assert on_a_terminal('mdscli plot "$IRIS" -o -')[0] == 2


def test_text_cannot_steer_the_terminal():
    write("t.csv", "mass [kg],[/x]\x1b]0;title\x07,label\n1.5,2,\x1b[2J\n3,1,a\n0,4,a\n")
    status, shown = on_a_terminal("mdscli embed t.csv")
    assert status == 0 and "mass [kg], [/x]" in shown and "\x1b]0" not in shown and "\x1b[2J" not in shown


def test_progress_shows_on_a_terminal_only():
    slow = '(sleep 1; cat "$IRIS") | mdscli embed --method stress -o out.csv'
    assert "Start" in on_a_terminal(slow)[1]
    assert on_a_terminal(slow + " -q")[1] == "" and "Start" not in shell(slow).stderr


@pytest.mark.parametrize("command", ["", *main.COMMANDS])
def test_help_opens_with_examples_and_is_light(command):
    done = shell(f"PYTHONPROFILEIMPORTTIME=1 mdscli {command} --help")
    assert done.stdout.splitlines()[2] == "Examples:" and done.stdout.splitlines()[3].startswith("  mdscli ")
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert not loaded & {"numpy", "pandas", "matplotlib", "scipy", "rich"}


def test_version_and_completion():
    assert shell("mdscli --version").stdout == f"mdscli {mdscli.__version__}\n"
    asked = "_MDSCLI_COMPLETE=bash_complete COMP_WORDS='mdscli embed --metric ja' COMP_CWORD=3 mdscli"
    assert shell(asked).stdout == "plain,jaccard\n"


def test_the_iris_job_loads_only_what_it_needs():
    done = shell('PYTHONPROFILEIMPORTTIME=1 mdscli embed "$IRIS" -o out.csv')
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "pandas" in loaded
    assert not loaded & {"matplotlib", "numba", "pyarrow.lib", "rich", "scipy"}


def test_pyarrow_is_there_for_every_format_that_needs_it():
    needing = {suffix for suffix, reader in READERS.items() if reader.__module__.endswith(".arrow")}
    assert needing == set(main._ARROW_SUFFIXES)
    assert shell('mdscli embed "$IRIS" --output=a.PARQUET && mdscli embed a.PARQUET').stdout.count("\n") == 151
