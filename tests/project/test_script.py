"""The script says where it cannot give the project's figures."""

from pathlib import Path

import pytest

from nbviz.project import archive, links
from nbviz.project.files import File
from nbviz.project.script import script_of
from nbviz.project.workspace import settle

SAMPLES = Path(__file__).parents[1] / "samples"


@pytest.mark.parametrize(("sample", "has_text"), [("text", True), ("tuned", False)])
def test_it_names_the_earlier_rules_for_text(sample, has_text):
    project = archive.opened(File.read(SAMPLES / f"project-version-1-{sample}.nbviz"))
    assert ("splits text as an earlier release" in script_of(settle(project))) == has_text


@pytest.mark.parametrize("copies", [None, ["island", "body_mass_g"]])
def test_it_says_that_its_folds_part_the_copies(copies):
    work = settle(links.of_example("penguins", {"copies": copies}))
    assert ("keeps repeated rows in one fold" in script_of(work)) == bool(copies)
