"""The script gives the project's figures, or says why it cannot."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from nbviz.project import links
from nbviz.project.files import File
from nbviz.project.workspace import settle
from nbviz.storage import archive
from nbviz.views.script import script_of

SAMPLES = Path(__file__).parents[1] / "samples"


@pytest.mark.parametrize(("sample", "has_text"), [("text", True), ("tuned", False)])
def test_it_names_the_simple_tokeniser_for_text(sample, has_text):
    project = archive.opened(File.read(SAMPLES / f"project-version-1-{sample}.nbviz"))
    assert ("splits text with the simple tokeniser" in script_of(settle(project))) == has_text


def test_it_keeps_copies_in_one_fold_as_the_project_does(tmp_path, monkeypatch, capsys):
    random = np.random.default_rng(0)
    noise = pd.DataFrame(random.integers(0, 26, (150, 6))).map(lambda at: "v" + chr(97 + at))
    noise = noise.add_prefix("c").assign(label=random.choice(["a", "b"], 150))
    monkeypatch.chdir(tmp_path)
    pd.concat([noise] * 4).to_csv("noise.csv", index=False)
    project = archive.opened(File.read(Path("noise.csv")))
    links.lay_over(project, {"target": "label", "copies": list(noise.columns[:-1])})
    work = settle(project)
    exec(script_of(work), {})
    assert f"accuracy={work.held_out.accuracy:.4f}" in capsys.readouterr().out
    assert work.held_out.accuracy == pytest.approx(0.5, abs=0.12)  # The labels are random.
