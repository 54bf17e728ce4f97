import ast
import re
import subprocess
import sys
from collections import defaultdict
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import nbviz
from nbviz.likelihoods import KINDS

ROOT = Path(__file__).parents[1]
LAYERS = {
    "errors": 0, "wording": 0, "arrays": 0, "places": 0, "threads": 0,
    "table": 1, "likelihoods": 2, "model": 3,
    "analysis": 4, "plots": 5, "markup": 5, "export": 5, "report": 6, "project": 7,
    "storage": 8, "views": 8, "ui": 9, "python": 9,
    "cli": 10, "commands": 10, "__main__": 10, "__init__": 10,
}  # fmt: skip
FIRST_USE = {"sklearn": 4, "plotly": 5, "jinja2": 5, "markupsafe": 5, "sqlglot": 5, "streamlit": 9}
MODULES = sorted(path.relative_to(ROOT) for path in (ROOT / "nbviz").rglob("*.py"))


@cache
def nodes_of(source):
    return list(ast.walk(ast.parse(source)))


def imports(path):
    for node in nodes_of((ROOT / path).read_text(encoding="utf-8")):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_a_layer_imports_only_from_itself_and_below():
    upward = [
        (str(path), ".".join(name))
        for path in MODULES
        for name in imports(path)
        if (LAYERS.get(name[1], 10) if name[0] == "nbviz" else FIRST_USE.get(name[0], 0))
        > LAYERS[Path(path.parts[1]).stem]
    ]
    assert upward == []


def module_of(path):
    return ".".join(path.with_suffix("").parts).removesuffix(".__init__")


def import_graph():
    """By module: the modules of nbviz that it imports, for typing or within a function too."""
    known = set(map(module_of, MODULES))

    def homes(path):
        spelled = ((".".join(name), ".".join(name[:-1])) for name in imports(path))
        return {whole if whole in known else home for whole, home in spelled} & known

    # A package's lazy exports point down at its own modules, which need not import it back.
    return {module_of(path): homes(path) for path in MODULES if path.name != "__init__.py"}


def test_every_module_is_used():
    """The commands and a page's views are imported by their names, in quotes."""
    pages, stubs = [ROOT / "app.py", *ROOT.glob("pages/*.py")], ROOT.glob("nbviz/**/*.pyi")
    names = (name for path in [*pages, *MODULES] for name in imports(path))
    imported = {".".join(name[:end]) for name in names for end in (-1, None)}
    naming = [*pages, *stubs, ROOT / "nbviz" / "cli.py", ROOT / "nbviz" / "commands" / "serve.py"]
    words = set(re.findall(r"\w+", "".join(path.read_text("utf-8") for path in naming)))
    others = (path for path in MODULES if module_of(path) not in imported)
    assert [path for path in others if path.stem not in {*words, "__init__", "__main__"}] == []


def test_no_modules_import_each_other_in_a_circle():
    TopologicalSorter(import_graph()).prepare()  # Raises CycleError, which names the circle.


def test_the_subjects_of_analysis_form_no_circle_and_heldout_lies_below_the_others():
    subjects = defaultdict(set)
    for module, homes in import_graph().items():
        if module.startswith("nbviz.analysis."):
            own = module.split(".")[2]
            subjects[own] |= {h.split(".")[2] for h in homes if "analysis." in h} - {own}
    assert subjects["heldout"] == set()
    TopologicalSorter(subjects).prepare()


def test_a_subject_has_one_name_in_every_layer():
    def folders(place):
        return {path.parent.name for path in (ROOT / place).glob("*/*.py")}

    subjects = folders("nbviz/analysis")
    assert folders("tests/analysis") == subjects
    assert folders("nbviz/plots") | folders("tests/plots") <= subjects
    assert folders("nbviz/ui") - subjects == {"state", "controls", "share"}


def leaks(source):
    """Where code scores, tempers, or tells kinds apart by class, which only the model may do."""
    classes = {each.__name__ for kind in KINDS.values() for each in kind.__mro__}
    classes -= {"Likelihood", "Generic", "ABC", "object"}
    raw = {"log_probability", "log_density", "log_table", "adjusted", "lookup", "sweep", "describe"}
    for node in nodes_of(source):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("nbviz.likelihoods"):
            yield from (alias.name for alias in node.names if alias.name in classes)
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            if node.func.attr in raw and "likelihood" in ast.unparse(node.func.value):
                yield ast.unparse(node)
        elif isinstance(node, ast.Attribute) and node.attr.startswith("log_") and node.attr in raw:
            yield ast.unparse(node)
        elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div | ast.Mult | ast.Pow):
            yield from re.findall(r".*\btemperature$", ast.unparse(node.right))


def test_only_the_model_scores():
    outside = [path for path in MODULES if path.parts[1] not in ("model", "likelihoods")]
    outside += ROOT.glob("pages/*.py")
    assert [(p, leak) for p in outside for leak in leaks((ROOT / p).read_text("utf-8"))] == []


@pytest.mark.parametrize(
    "line",
    [
        "from nbviz.likelihoods.gaussian import Gaussian",
        "part.likelihood.adjusted(rows, abs)",
        "own.log_probability(rows)",
        "logs / settings.temperature",
    ],
)
def test_a_leak_is_seen(line):
    assert list(leaks(line))


def test_folds_are_made_in_one_place():
    making = [
        path for path in MODULES if re.search(r"\bFolds?\(", (ROOT / path).read_text("utf-8"))
    ]
    assert making == [Path("nbviz/analysis/heldout/folds.py")]


def flags_in(source):
    """The command line's flags that the code's text holds, docstrings apart."""
    docstrings = {node.value for node in nodes_of(source) if isinstance(node, ast.Expr)}
    known = "|".join(re.findall(r'"(--[a-z-]+)"', (ROOT / "nbviz/cli.py").read_text("utf-8")))
    for node in nodes_of(source):
        if isinstance(node, ast.Constant) and node not in docstrings:
            yield from re.findall(rf"(?<![\w-])(?:{known})(?![\w-])", str(node.value))


def errors_in_pythons_words(source):
    """Where a caught InputError is turned into text without being worded for a surface."""
    for handler in nodes_of(source):
        if isinstance(handler, ast.ExceptHandler) and "InputError" in ast.unparse(handler.type):
            yield from re.findall(
                rf"str\({handler.name}\)|\{{{handler.name}\}}", ast.unparse(handler)
            )


def test_remedies_are_data_that_each_surface_words():
    sources = {path: (ROOT / path).read_text("utf-8") for path in MODULES}
    sources |= {path: path.read_text("utf-8") for path in ROOT.glob("pages/*.py")}
    # The command line names its own flags, and export/ writes commands for it.
    below = [p for p in sources if p.parts[1] not in ("cli.py", "commands", "export")]
    assert [(path, flag) for path in below for flag in flags_in(sources[path])] == []
    assert [(p, said) for p in sources for said in errors_in_pythons_words(sources[p])] == []


def test_a_flag_in_a_sentence_and_an_unworded_error_are_seen():
    assert list(flags_in('Note(None, f"Set {what} (--decimal).")')) == ["--decimal"]
    assert list(errors_in_pythons_words("try: go()\nexcept InputError as e: say(str(e))"))


def sources(*places):
    paths = (path for place in places for path in (ROOT / place).rglob("*.py"))
    return {str(path.relative_to(ROOT)): path.read_text("utf-8") for path in paths}


def test_pages_and_commands_ask_the_project_and_neither_cache_nor_score():
    caching = r"\bof_(rows|model)\(|\.results\.get\("
    scoring = r"(?<![.\w])(validate|split|Assessment|Validation)\("
    surfaces = sources("nbviz/ui", "pages", "nbviz/commands", "nbviz/report")
    assert [
        path for path, text in surfaces.items() if re.search(f"{caching}|{scoring}", text)
    ] == []


def unkeyed(source):
    """What cached functions read from a workspace, though it is no part of their key."""
    of_pages = {"pages", "interest", "assessment"}
    barred = {"of_model": of_pages, "of_rows": of_pages | {"held_out", "folds", "search"}}
    for function in nodes_of(source):
        for decorator in getattr(function, "decorator_list", ()):
            names = barred.get(ast.unparse(decorator).partition("(")[0], ())
            for node in ast.walk(function):
                if isinstance(node, ast.Attribute) and ast.unparse(node.value) in ("work", "self"):
                    yield from [f"{function.name}: {node.attr}"] * (node.attr in names)


def test_a_cached_function_takes_what_it_depends_on_as_arguments():
    assert [
        read for text in sources("nbviz/project", "nbviz/views").values() for read in unkeyed(text)
    ] == []
    assert list(unkeyed("@of_model()\ndef gains(work): return work.interest")) == [
        "gains: interest"
    ]


def test_a_migration_imports_nothing_else_of_ours():
    migrations = [path for path in MODULES if "migrations" in path.parts]
    ours = {tuple(name[:3]) for path in migrations for name in imports(path) if name[0] == "nbviz"}
    assert ours == {("nbviz", "storage", "migrations")}


def test_the_dashboard_takes_only_the_report_and_the_talk_from_report():
    borrowing = [
        path for path, text in sources("nbviz/ui", "pages").items() if "nbviz.report" in text
    ]
    assert sorted(borrowing) == ["nbviz/ui/share/report.py", "nbviz/ui/share/talk.py"]


def test_the_folder_of_region_plots_does_not_hide_the_public_function():
    script = "from nbviz.plots.regions import canvas; from nbviz import plots; print(plots.regions)"
    assert "function regions" in subprocess.check_output([sys.executable, "-c", script], text=True)


def test_the_public_names_load_neither_streamlit_nor_plotly():
    script = "from nbviz import *; import sys; print({'streamlit', 'plotly'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def loaded_by(script):
    """The modules that a new process has loaded, once it has run this."""
    command = [sys.executable, "-c", f"{script}; import sys; print(*sys.modules)"]
    return set(subprocess.check_output(command, cwd=ROOT, encoding="utf-8").split())


SLOW_TO_LOAD = {"sklearn", "scipy.optimize", "scipy.stats", "sqlglot", "xlsxwriter"}


@pytest.mark.slow
def test_the_first_page_does_not_wait_for_libraries_that_it_does_not_use():
    loaded = loaded_by("from tests.headless import run_page; run_page('explain')")
    assert "nbviz.ui.score" in loaded
    assert loaded & SLOW_TO_LOAD == set()


@pytest.mark.slow
def test_the_tune_page_does_not_wait_for_scikit_learn():
    loaded = loaded_by("from tests.headless import run_page; run_page('tune')")
    assert "nbviz.ui.tune.smoothing" in loaded
    assert loaded & SLOW_TO_LOAD <= {"scipy.optimize"}


def test_evaluate_does_not_wait_for_libraries_that_it_does_not_use():
    words = ["evaluate", "datasets/penguins.csv", "--target", "species"]
    loaded = loaded_by(f"from nbviz.cli import main; assert main({words}) == 0")
    assert loaded & {*SLOW_TO_LOAD, "plotly", "streamlit"} == set()


def test_only_the_promised_names_are_exported():
    from nbviz import plots

    assert set(nbviz.__all__) == {
        "InputError", "NaiveBayes", "auto_tune", "compare", "cross_validate", "dependence", "flips",
        "learning_curve", "load_example", "read_table", "region_grid", "smoothing_curve",
        "drift", "gains", "shift", "moves", "slices", "points", "log_ratios", "to_sql",
    }  # fmt: skip
    assert set(plots.__all__) == {"explanation", "learning_curve", "regions", "smoothing_curve"}
    assert (dir(nbviz), dir(plots)) == (nbviz.__all__, plots.__all__)
    with pytest.raises(AttributeError):
        nbviz.Model  # noqa: B018


def test_a_popover_is_filled_only_while_it_is_open():
    """Or the browser would miss its widgets' new values, and send the old ones back."""
    calls = [
        ast.unparse(node)
        for path in [*MODULES, *ROOT.glob("pages/*.py")]
        for node in nodes_of((ROOT / path).read_text("utf-8"))
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "st.popover"
    ]
    assert calls
    assert [call for call in calls if "on_change='rerun'" not in call] == []
