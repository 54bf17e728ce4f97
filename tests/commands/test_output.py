"""Output that cannot be written gets a message, and nothing is lost."""

import re
import resource
import subprocess
import sys
import time
from pathlib import Path

import pytest

from nbviz.cli import main
from nbviz.table.examples import examples

TABLE = str(examples()["lihang"].path)


@pytest.mark.slow
@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("words", [["predict", TABLE, TABLE], ["evaluate", TABLE]])
def test_a_full_disk_behind_standard_output(words):
    command = [sys.executable, "-m", "nbviz", *words, "--target", "Y"]
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2
    assert done.stderr.endswith("nbviz: Cannot write the output: No space left on device.\n")


@pytest.mark.parametrize("words", [["predict", TABLE, TABLE], ["fit", TABLE]])
def test_a_read_only_file_stays(words, tmp_path, capsys):
    (kept := tmp_path / "kept").write_text("approved")
    kept.chmod(0o444)
    assert main([*words, "--target", "Y", "-o", str(kept)]) == 2
    assert "read-only" in capsys.readouterr().err
    assert kept.read_text() == "approved"


@pytest.mark.slow
def test_a_killed_command_leaves_nothing(tmp_path):
    (new := tmp_path / "new.csv").write_text("X1,X2\n" + "1,S\n2,M\n" * 1_000_000)
    words = ["predict", TABLE, str(new), "--target", "Y", "--reasons", "-o", "scored.csv"]
    with subprocess.Popen([sys.executable, "-m", "nbviz", *words], cwd=tmp_path) as process:
        while list(tmp_path.iterdir()) == [new] and process.poll() is None:
            time.sleep(0.01)
        time.sleep(0.1)
        process.terminate()
    assert (process.returncode, list(tmp_path.iterdir())) == (143, [new])


@pytest.mark.slow
def test_a_file_that_does_not_fit_leaves_nothing(tmp_path):
    done = subprocess.run(
        [sys.executable, "-B", "-m", "nbviz", "fit", TABLE, "--target", "Y", "-o", "model.json"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        cwd=tmp_path, capture_output=True, text=True,
    )  # fmt: skip
    assert "Cannot write 'model.json': File too large." in done.stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("words", [["predict", TABLE], ["fit"], ["report"], ["export"]])
def test_the_input_under_another_name_is_not_replaced(words, tmp_path, capsys):
    """A hard link is a second name for one file, as another case is on macOS."""
    (given := tmp_path / "Data.csv").write_text("X1,Y\n1,1\n")
    (alias := tmp_path / "alias.csv").hardlink_to(given)
    assert main([*words, str(given), "-o", str(alias)]) == 2
    assert "would replace the input" in capsys.readouterr().err


def test_a_note_names_a_flag_that_the_command_takes(tmp_path, capsys):
    rows = "".join(f"{100 + at % 41 * 97},{'ab'[at % 2]}\n" for at in range(200))
    (table := tmp_path / "table.csv").write_text("flight number,y\n" + rows)
    assert main(["evaluate", str(table), "--target", "y"]) == 0
    assert re.search(r"make it a category \((.*)\)", capsys.readouterr().err)[1] == "--kind"
    with pytest.raises(SystemExit):
        main(["evaluate", str(table), "--target", "y", "--kinds", "flight number=categorical"])


def test_a_huge_count_is_written_so_that_it_can_be_read(tmp_path, capsys):
    (table := tmp_path / "table.csv").write_text("x,n,y\na,1e150,p\nb,1,q\n")
    assert main(["evaluate", str(table), "--target", "y", "--count", "n"]) == 2
    assert "adds up to 1 × 10¹⁵⁰ cases" in capsys.readouterr().err
