"""A talk on disk and in a project's file. From someone else, it brings no HTML and no script."""

import io
import json
import shutil
import zipfile
from pathlib import Path

import pytest
from markupsafe import Markup
from msgspec.structs import replace

from nbviz.cli import main
from nbviz.errors import InputError
from nbviz.markup.slides import KeptChart, KeptDrawing, Slide
from nbviz.markup.tree import html_of, tree_of
from nbviz.project.talk import Item
from nbviz.project.workspace import build
from nbviz.report.talk import slide_html
from nbviz.storage import archive
from nbviz.storage.folder import Folder
from nbviz.storage.talks import Talk
from nbviz.ui.state.visits import Visit

SAMPLES = Path(__file__).parents[1] / "samples"
# Of Li Hang's table: his row at λ = 0 with a note, a slide of text, the cards, and the grid.
SAMPLE = SAMPLES / "project-version-3-talk.nbviz"
TITLES = ["The book's row", "Now the model", "What it has learnt", "The grid"]


def titles(items):
    return [item.slide.title for item in items]


def with_part(part):
    """The sample, with this in place of its first slide's parts."""
    changed = io.BytesIO()
    with zipfile.ZipFile(SAMPLE) as old, zipfile.ZipFile(changed, "w") as new:
        index = json.loads(old.read(archive.INDEX))
        index["talk"][0]["slide"]["rows"] = [[[part]]]
        new.writestr(archive.INDEX, json.dumps(index))
        for name in old.namelist()[1:]:
            new.writestr(name, old.read(name))
    return changed.getvalue()


def test_the_sample_project_opens_with_its_talk_and_the_way_back():
    project = archive.loads(SAMPLE.read_bytes())
    assert titles(project.talk) == TITLES
    row = project.talk[0]
    assert (row.slide.note, row.origin.page) == ("1/15 against 1/45", "explain")
    assert build(project, row.origin.recipe).model.settings.smoothing == 0
    assert build(project).model.settings.smoothing == 1
    assert archive.loads(archive.dumps(project)).talk == project.talk


def test_the_sample_of_a_spaces_talk_opens(tmp_path):
    shutil.copy(SAMPLES / "talk-version-1.talk", tmp_path / "space.talk")
    talk = Talk(Folder(tmp_path))
    assert titles(talk.items()) == titles(talk.of_work("lihang")) == TITLES
    assert talk.of_work("penguins") == []


def test_the_command_line_writes_the_projects_talk(tmp_path, capsys):
    out = tmp_path / "talk.html"
    assert main(["report", str(SAMPLE), "--talk", "--title", "Week 3", "-o", str(out)]) == 0
    assert "the project's talk, in 5 slides" in capsys.readouterr().err
    page = out.read_text(encoding="utf-8")
    places = [page.index(Markup("<h1>{}</h1>").format(title)) for title in ("Week 3", *TITLES)]
    assert places == sorted(places)
    for flag in (["--row", "2"], ["--sections", "data"]):
        assert main(["report", str(SAMPLE), "--talk", *flag, "-o", str(out)]) != 0
        assert flag[0] in capsys.readouterr().err


def test_a_projects_slides_join_the_talk_once_and_go_with_the_last_work_that_has_them():
    visit = Visit()
    visit.space.talk.change(lambda _: [Item("own", Slide("Mine"), works=["penguins"])])
    for key in ("first", "second"):
        visit.add(archive.loads(SAMPLE.read_bytes()), key)
    assert titles(visit.space.talk.items()) == ["Mine", *TITLES]
    assert visit.project.talk == []
    assert visit.slides_of("second") == archive.loads(SAMPLE.read_bytes()).talk
    visit.forget("first")
    assert titles(visit.space.talk.items()) == ["Mine", *TITLES]
    visit.forget("second")
    assert titles(visit.space.talk.items()) == ["Mine"]


def test_a_slide_that_a_colleague_has_changed_stands_beside_the_original():
    talk, item = Talk(Folder(None)), Item("one", Slide("Mine"), works=["a"])
    talk.change(lambda _: [item])
    talk.take_in("b", [replace(item, slide=Slide("Theirs"))])
    assert titles(talk.items()) == ["Mine", "Theirs"]


def test_two_talks_become_one_when_a_space_moves_into_another(tmp_path):
    own, guest = Folder(tmp_path / "a"), Folder(tmp_path / "b")
    for folder, name in ((own, "own"), (guest, "guest")):
        Talk(folder).change(lambda _, name=name: [Item(name, Slide(name))])
    guest.move_into(own)
    assert titles(Talk(own).items()) == ["own", "guest"]
    assert titles(Talk(own).change(lambda items: items[:1])) == titles(Talk(own).items()) == ["own"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b'{"format": "nbviz-ta', "damaged"), (b'{"version": 2, "items": []}', "newer nbviz")],
)
def test_a_talk_that_cannot_be_read_is_not_written_over(tmp_path, content, cause):
    (record := tmp_path / "space.talk").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        Talk(Folder(tmp_path)).change(lambda items: [*items, Item("new", Slide("New"))])
    assert record.read_bytes() == content


def nested(depth):
    return {"tag": "div", "children": [nested(depth - 1) if depth else "deep"]}


@pytest.mark.parametrize(
    "element",
    [
        {"tag": "script", "children": ["ran = true"]},
        {"tag": "a"},
        {"tag": "p", "onclick": "ran = true"},
        {"tag": "p", "roles": ['nb-a" onclick="ran = true']},
        {"tag": "p", "look": {"background": "url(picture.png)"}},
        {"tag": "p", "look": {"position": "fixed"}},
        nested(30),
    ],
    ids=["script", "link", "handler", "role", "address", "property", "depth"],
)
def test_a_project_whose_slide_holds_more_than_words_is_refused(element):
    assert archive.loads(with_part({"is": "words", "tree": [{"tag": "p"}]})).talk
    with pytest.raises(InputError, match="This project is damaged"):
        archive.loads(with_part({"is": "words", "tree": [element]}))


def test_text_stays_text_in_a_tree_a_chart_and_a_panel():
    text = "<img src=picture.png> & <a href='page.html'>more</a>"
    html = Markup('<p class="nb-plain" title="{0}"><i style="width:5%"></i>{0}<br></p>').format(
        text
    )
    assert html_of(tree_of(html)) == html
    traces = [{"type": "bar", "name": f"<b>{text}</b>"}, {"type": "image", "source": "picture.png"}]
    parts = [
        KeptChart("chart", traces, {"images": [{"source": "picture.png"}]}),
        KeptDrawing("panel", {"tints": {"text": text}}, {"other": [text]}),
    ]
    page = slide_html(Slide(text, text, text, text, [[parts]]))
    assert "<img" not in page
    blocks = page.split('<script type="application/json">')[1:]
    chart, panel = (json.loads(block.partition("</script>")[0]) for block in blocks)
    assert chart["data"] == [{"type": "bar", "name": f"<b>{text.replace('<', '&lt;')}</b>"}]
    assert chart["layout"] == {}
    assert panel["tints"] == {"other": Markup.escape(text)}


def test_a_number_that_no_browser_reads_is_drawn_as_missing():
    part = {"is": "drawing", "script": "profiles", "data": {"focus": float("nan")}}
    assert '"focus": null' in slide_html(archive.loads(with_part(part)).talk[0].slide)


def test_the_copy_that_a_second_tab_goes_on_with_has_the_slides_too():
    one, other = Visit(), Visit()
    other.space = one.space
    one.add(archive.loads(SAMPLE.read_bytes()))
    other.switch(one.key)
    for smoothing, visit in enumerate((one, other), 2):
        visit.project.history.take("λ", visit.project.recipe.but(smoothing=smoothing))
        visit.keep()
    assert other.key != one.key
    assert titles(other.slides_of(other.key)) == TITLES
