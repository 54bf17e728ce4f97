"""Output that cannot be written gets a message, and nothing is lost."""

import subprocess
import sys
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


def test_a_huge_count_is_written_so_that_it_can_be_read(tmp_path, capsys):
    (table := tmp_path / "table.csv").write_text("x,n,y\na,1e150,p\nb,1,q\n")
    assert main(["evaluate", str(table), "--target", "y", "--count", "n"]) == 2
    assert "adds up to 1 × 10¹⁵⁰ cases" in capsys.readouterr().err
