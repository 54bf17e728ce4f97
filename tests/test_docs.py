"""The manual's code runs, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from nbviz.cli import COMMANDS, main

ROOT = Path(__file__).parents[1]
PAGES = [
    *sorted(ROOT.glob("*.md")),
    *sorted(ROOT.glob("docs/**/*.md")),
    ROOT / "datasets" / "README.md",
]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", page.read_text(encoding="utf-8"))


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=str)
def test_python_runs(page, tmp_path, monkeypatch, capsys):
    """A line `print(...)  # text` must print that text."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "datasets", "datasets")
    Path("export.csv").write_text("Orders\n\nweight;status\n1,5;late\n-999;ontime\n")
    code = "\n".join(blocks(page, "python"))
    exec(compile(code, str(page), "exec"), {})
    printed = capsys.readouterr().out
    for promised in re.findall(r"(?m)^print\(.*\)  # (.*)$", code):
        assert promised in printed


def test_commands_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "datasets", "datasets")
    lines = [line for page in PAGES for block in blocks(page, "sh") for line in block.splitlines()]
    commands = [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("nbviz ")]
    finite = [words for words in commands if words and words[0] in COMMANDS]
    assert {words[0] for words in finite} == set(COMMANDS)
    assert [main(words) for words in finite] == [0] * len(finite)


@every_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
