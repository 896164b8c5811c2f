"""Nothing is lost: not to a wrong path, a full disk, bad input or a signal."""

import resource
import signal
import subprocess
import time

import pytest

AUDIT = ["audit", "data.csv", "-o", "sheet.csv", "--report", "page.html", "--corrected", "copy.csv"]
WRITERS = {
    "train": ["train", "data.csv", "-o", "new.json", "--method", "logitboost", "--rounds", 2000],
    "predict": ["predict", "model.json", "data.csv", "-o", "sheet.csv"],
    "audit": [*AUDIT, "--model", "model.json"],
}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def more_loans(loans, copies):
    header, rows = loans.to_csv(index=False).encode().split(b"\n", 1)
    return header + b"\n" + rows * copies


@pytest.fixture
def earlier(trained, loans):
    """The files of a folder in which every output exists already."""
    trained.write(loans)
    for name in ["new.json", "sheet.csv", "page.html", "copy.csv"]:
        trained.write("earlier output", name)
    return contents(trained.cli.folder)


@pytest.mark.parametrize(
    "arguments",
    [
        ["train", "data.csv", "-o", "./data.csv"],
        ["train", "data.csv", "-o", "link.csv"],
        ["train", "data.csv", "--valid", "copy.csv", "-o", "copy.csv"],
        ["predict", "model.json", "data.csv", "-o", "model.json"],
        ["audit", "data.csv", "--corrected", "data.csv"],
        ["audit", "data.csv", "--report", "link.csv"],
    ],
)
def test_an_input_is_never_written_over(arguments, cli, earlier):
    (cli.folder / "link.csv").symlink_to("data.csv")
    assert "is an input" in cli.refuses(*arguments)
    assert earlier.items() <= contents(cli.folder).items()


@pytest.mark.parametrize(("path", "cause"), [(".", "is a folder"), ("no/m.json", "does not exist")])
def test_an_impossible_output_is_refused_before_any_work(path, cause, cli):
    assert cause in cli.refuses("train", "absent.csv", "-o", path)


def test_two_outputs_cannot_share_a_path(cli):
    assert "two outputs" in cli.refuses("audit", "data.csv", "-o", "out", "--report", "./out")


@pytest.mark.parametrize("command", WRITERS)
def test_a_full_disk_leaves_the_earlier_files(command, cli, earlier):
    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    assert "cannot write" in cli(*WRITERS[command], status=1, preexec_fn=fill_the_disk).stderr
    assert contents(cli.folder) == earlier


def test_a_fault_on_the_last_line_leaves_no_partial_output(cli, desk, loans, earlier):
    arguments = ("predict", "model.json", "-", "-o", "sheet.csv")
    assert "line 300302" in cli.refuses(*arguments, stdin=more_loans(loans, 1001) + b"1,2\n")
    assert contents(cli.folder) == earlier


@pytest.mark.parametrize("arguments", [WRITERS["train"], AUDIT])
def test_ctrl_c_stops_a_fit_within_a_second(arguments, cli, earlier):
    cli("generate", "twonorm", "--rows", 100_000, "--noise", 0.1, "-o", "data.csv")
    before = contents(cli.folder)
    with cli.start(*arguments, stderr=subprocess.PIPE) as job:
        assert b"100,000 rows" in job.stderr.readline()
        time.sleep(0.1)
        job.send_signal(signal.SIGINT)
        assert job.wait(timeout=1) == -signal.SIGINT
    assert contents(cli.folder) == before


def start_predicting(cli, loans, on_hangup):
    """The job has begun its output, and waits for more rows."""
    arguments = ("predict", "model.json", "-", "-o", "sheet.csv")
    job = cli.start(
        *arguments,
        stdin=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, on_hangup),
    )
    job.stdin.write(more_loans(loans, 200))
    job.stdin.flush()
    time.sleep(0.2)
    return job


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_ends_a_wait_for_input(ending, cli, loans, earlier):
    with start_predicting(cli, loans, on_hangup=signal.SIG_DFL) as job:
        job.send_signal(ending)
        assert job.wait(timeout=1) == -ending
    assert contents(cli.folder) == earlier


def test_a_hangup_is_ignored_under_nohup(cli, loans, earlier):
    with start_predicting(cli, loans, on_hangup=signal.SIG_IGN) as job:
        job.send_signal(signal.SIGHUP)
    assert job.returncode == 0


def test_output_to_dev_stdout_is_appended_to_a_log(cli, loans, earlier):
    arguments = ("predict", "model.json", "data.csv", "-o", "/dev/stdout")
    with (cli.folder / "sheet.csv").open("a") as log, cli.start(*arguments, stdout=log) as job:
        assert job.wait() == 0
    assert contents(cli.folder)["sheet.csv"].decode() == "earlier output" + cli(*arguments).stdout


def test_a_model_is_json_or_compact_as_its_name_says(cli, earlier):
    for name in ["m.json", "m.sturdy"]:
        cli("train", "data.csv", "-o", name, "--method", "logitboost", "--rounds", 5)
    assert (
        cli("predict", "m.json", "data.csv").stdout == cli("predict", "m.sturdy", "data.csv").stdout
    )
    cli("audit", "data.csv", "--rounds", 5, "--save-model", "audited.sturdy")
    files = contents(cli.folder)
    assert files["m.json"].startswith(b"{")
    assert files["m.sturdy"][:4] == files["audited.sturdy"][:4] == b"\x89SBM"


def test_a_process_killed_while_it_writes_leaves_the_earlier_file(cli, desk, loans, earlier):
    with cli.start("predict", "model.json", "-", "-o", "sheet.csv", stdin=subprocess.PIPE) as job:
        job.stdin.write(more_loans(loans, 2000))
        job.kill()
    assert earlier.items() <= contents(cli.folder).items()


@pytest.mark.parametrize("command", ["train", "audit"])
def test_a_kill_at_any_moment_leaves_each_file_whole(command, cli, desk, earlier):
    started = time.monotonic()
    cli(*WRITERS[command])
    seconds = time.monotonic() - started
    finished = contents(cli.folder)
    for share in [0.3, 0.6, 0.8, 0.9, 0.95, 1.0]:
        for name, text in earlier.items():
            desk.write(text, name)
        with cli.start(*WRITERS[command], stdout=subprocess.DEVNULL) as job:
            time.sleep(share * seconds)
            job.kill()
        now = contents(cli.folder)
        assert all(now[name] in (earlier[name], finished[name]) for name in earlier)
