import ast
import subprocess
import sys
from pathlib import Path

import pytest

import nbviz

ROOT = Path(__file__).parents[1]
LAYERS = {
    "errors": 0, "wording": 0, "arrays": 0, "places": 0, "threads": 0, "exports": 0,
    "table": 1, "likelihoods": 2, "model": 3,
    "analysis": 4, "plots": 5, "report": 5, "ui": 6, "cli": 7, "commands": 7, "__main__": 7,
    "__init__": 7,
}  # fmt: skip
FIRST_USE = {"sklearn": 3, "plotly": 5, "jinja2": 5, "markupsafe": 5, "streamlit": 6}
MODULES = sorted(path.relative_to(ROOT) for path in (ROOT / "nbviz").rglob("*.py"))


def imports(path):
    for node in ast.walk(ast.parse((ROOT / path).read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_a_layer_imports_only_from_itself_and_below():
    upward = [
        (str(path), ".".join(name))
        for path in MODULES
        for name in imports(path)
        if (LAYERS.get(name[1], 7) if name[0] == "nbviz" else FIRST_USE.get(name[0], 0))
        > LAYERS[Path(path.parts[1]).stem]
    ]
    assert upward == []


def test_the_public_names_load_neither_streamlit_nor_plotly():
    script = "from nbviz import *; import sys; print({'streamlit', 'plotly'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_the_first_page_does_not_wait_for_scikit_learn():
    script = "from tests.headless import *; run_page('explain'); print('sklearn' in sys.modules)"
    command = [sys.executable, "-c", f"import sys; {script}"]
    assert subprocess.check_output(command, cwd=ROOT, text=True).strip() == "False"


def test_only_the_promised_names_are_exported():
    from nbviz import plots

    assert set(nbviz.__all__) == {
        "InputError", "NaiveBayes", "auto_tune", "compare", "cross_validate", "dependence", "flips",
        "learning_curve", "load_example", "read_table", "region_grid", "smoothing_curve",
    }  # fmt: skip
    assert set(plots.__all__) == {"explanation", "learning_curve", "regions", "smoothing_curve"}
    with pytest.raises(AttributeError):
        nbviz.Fitted  # noqa: B018
