"""Work on disk. Each `Home` stands for one run of a server, and each `Kept` for a tab."""

import errno
import math
import os
import shutil
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest

from nbviz import InputError
from nbviz.project.files import File
from nbviz.project.workspace import build, settle, take_step
from nbviz.storage import archive, folder, space
from nbviz.storage.home import OWNER, Home
from nbviz.storage.keeping import Kept
from nbviz.storage.space import Space


def table(rows=12, name="orders.csv"):
    lines = "".join(f"{'ab'[n % 2]},{'xy'[n % 3 == 0]}\n" for n in range(rows))
    return File(name, f"carrier,class\n{lines}".encode())


def started(path, name=OWNER):
    return Space(Home(path).folder(name))


def upload(into, key="orders", file=None):
    project = settle(archive.opened(file or table())).project
    return Kept.added(into, key, project, project.title)


def smooth(kept, smoothing):
    take_step(kept.project, f"λ {smoothing}", kept.project.recipe.but(smoothing=smoothing))
    return kept.keep()


def labels(of, key="orders"):
    return [step.label for step in Kept.opened(of, key).project.history.steps]


def contents(path):
    return sorted(file.read_bytes() for file in path.rglob("*.file"))


@contextmanager
def refusing(code=errno.EROFS, above=0):
    """A disk that fails when more than so many bytes of a file are to be made safe."""
    fsync = os.fsync

    def fail(descriptor):
        if os.fstat(descriptor).st_size > above:
            raise OSError(code, os.strerror(code))
        fsync(descriptor)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", fail)
        yield


def test_a_restart_gives_the_same_steps_files_and_choices(tmp_path):
    kept = upload(started(tmp_path))
    smooth(kept, 3)
    kept.project.test = table(5, "test \udc80.csv")
    kept.project.pages.explain.scenarios["远"] = {"carrier": "a", "size": math.inf}
    kept.project.views["tune"] = "Weights"
    kept.keep()
    again = Kept.opened(started(tmp_path), "orders").project
    assert again == kept.project
    assert build(again).model.settings.smoothing == 3


def test_work_that_was_kept_in_version_1_opens_whole(tmp_path):
    """The sample's table is generated: 60 orders, of which those over 10 kg are mostly late."""
    shutil.copytree(Path(__file__).parents[1] / "samples" / "kept-1", tmp_path / "spaces" / OWNER)
    own = started(tmp_path)
    assert [entry.name for entry in own.entries().values()] == ["Li Hang", "March orders"]
    assert build(Kept.opened(own, "lihang").project).model.settings.smoothing == 0

    project = Kept.opened(own, "orders").project
    work = build(project)
    assert labels(own) == ["Opened", "Auto-tuned", "Set λ to 3"]
    assert (len(work.training), work.model.settings.smoothing) == (60, 3)
    assert work.search is not None
    assert project.test.content.count(b"\n") == 1 + 10
    assert project.pages.explain.scenarios == {"Heavy": {"weight": 14.5}}
    _, shared = own.shared("orders", own.sharing("orders").secret)
    assert (len(shared.history.steps), shared.test) == (2, None)


def test_a_table_is_written_once_and_goes_with_the_last_work_that_holds_it(tmp_path):
    own = started(tmp_path)
    first = upload(own)
    (path,) = tmp_path.rglob("*.file")
    written = path.stat()
    smooth(first, 2)
    upload(own, "again")
    assert (path.stat().st_ino, path.stat().st_mtime_ns) == (written.st_ino, written.st_mtime_ns)
    assert [entry.name for entry in own.entries().values()] == ["orders.csv (2)", "orders.csv"]

    own.share("again")
    own.forget("orders")
    assert contents(tmp_path) == [table().content]
    (path.parent / "draft").write_bytes(table().content)  # As a killed server leaves it.
    own.forget("again")
    assert [each.name for each in path.parent.iterdir() if each.stat().st_size] == []


def test_a_file_that_is_replaced_is_deleted(tmp_path):
    kept = upload(started(tmp_path))
    for rows in (5, 6):
        kept.project.new = table(rows)
        kept.keep()
    assert contents(tmp_path) == [table(6).content, table().content]


@pytest.mark.skipif(os.name != "posix", reason="Windows has no modes")
def test_only_its_user_can_read_it(tmp_path):
    home = Home(tmp_path / "home")
    upload(Space(home.folder(OWNER)))
    assert home.owner_key == Home(tmp_path / "home").owner_key != home.guest_key
    assert {stat.S_IMODE(path.stat().st_mode) for path in tmp_path.rglob("*")} == {0o600, 0o700}


def test_the_later_of_two_changes_becomes_a_copy(tmp_path):
    first = upload(started(tmp_path))
    second = Kept.opened(started(tmp_path), "orders")
    assert not smooth(first, 2)
    assert second.is_behind
    assert smooth(second, 3)
    assert not smooth(second, 4)
    assert labels(first.space) == ["Opened", "λ 2"]
    assert labels(first.space, second.key) == ["Opened", "λ 3", "λ 4"]


def test_looking_renaming_and_the_same_change_make_no_copy(tmp_path):
    first = upload(started(tmp_path))
    second = Kept.opened(started(tmp_path), "orders")
    second.project.views["tune"] = "Weights"
    second.keep()
    second.space.rename("orders", "March")
    assert not smooth(first, 2)
    second.project.views["tune"] = "Auto-tune"
    assert not second.keep()
    assert labels(first.space) == ["Opened", "λ 2"]
    assert not smooth(second, 2)
    assert [entry.name for entry in first.space.entries().values()] == ["March"]


def test_servers_that_write_at_once_lose_no_step(tmp_path):
    upload(started(tmp_path))
    tabs = [Kept.opened(started(tmp_path), "orders") for _ in range(8)]
    for at, tab in enumerate(tabs):
        take_step(tab.project, f"λ {at}", tab.project.recipe.but(smoothing=at + 2))
    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(Kept.keep, tabs)) == 7
    own = started(tmp_path)
    assert sorted(labels(own, key)[-1] for key in own.entries()) == [f"λ {at}" for at in range(8)]


def test_an_open_tab_does_not_bring_forgotten_work_back(tmp_path):
    kept = upload(started(tmp_path))
    started(tmp_path).forget("orders")
    smooth(kept, 2)
    assert kept.is_forgotten
    assert contents(tmp_path) == []


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_work_goes_on_in_memory_and_is_written_when_the_disk_is_back(tmp_path, code):
    kept = upload(own := started(tmp_path))
    with refusing(code):
        smooth(kept, 2)
        upload(own, "later", table(20))
    assert own.folder.problem == os.strerror(code)
    assert labels(own) == ["Opened", "λ 2"]
    assert labels(started(tmp_path)) == ["Opened"]
    smooth(kept, 3)
    assert own.folder.problem == ""
    assert labels(started(tmp_path)) == ["Opened", "λ 2", "λ 3"]
    assert labels(started(tmp_path), "later") == ["Opened"]


def test_a_table_that_does_not_fit_leaves_the_older_record_whole_and_others_kept(tmp_path):
    kept, other = upload(own := started(tmp_path)), upload(own, "other")
    kept.project.new = table(5)
    kept.keep()
    with refusing(errno.ENOSPC, above=10_000):
        kept.project.new = table(5000)
        kept.keep()
        smooth(other, 2)
        upload(own, "spare", table(7))
        own.forget("spare")
    assert Kept.opened(started(tmp_path), "orders").project.new == table(5)
    assert labels(started(tmp_path), "other") == ["Opened", "λ 2"]


def test_what_waited_in_memory_spares_another_servers_change(tmp_path):
    first = upload(started(tmp_path))
    second = Kept.opened(started(tmp_path), "orders")
    with refusing():
        smooth(first, 2)
    smooth(second, 3)
    smooth(first, 4)
    own = started(tmp_path)
    assert sorted(labels(own, key)[-1] for key in own.entries()) == ["λ 3", "λ 4"]


def test_a_folder_that_cannot_be_made_still_gives_a_key_and_a_space(tmp_path):
    (tmp_path / "taken").write_text("a file")
    home = Home(tmp_path / "taken")
    smooth(upload(own := Space(home.folder(OWNER))), 2)
    assert len(home.owner_key) == 32
    assert own.folder.problem
    assert labels(own) == ["Opened", "λ 2"]


def test_at_a_limit_nothing_is_dropped_and_the_message_says_what_to_forget(tmp_path, monkeypatch):
    own = started(tmp_path)
    upload(own, "old", table(12, "old.csv"))
    upload(own, "large", table(900, "large.csv"))
    monkeypatch.setattr(space, "MAX_PROJECTS", 2)
    with pytest.raises(InputError, match=r"limit of 2 projects.* oldest: 'old.csv'"):
        own.require_room([table(13)], new_project=True)
    monkeypatch.setattr(space, "MAX_BYTES", own.size + len(table(13).content))
    own.require_room([table(13), table(900)])
    with pytest.raises(InputError, match=r"would pass its limit.* largest: 'large.csv'"):
        own.require_room([table(14)])
    assert list(own.entries()) == ["large", "old"]


def test_memory_has_one_limit_for_all_spaces(monkeypatch):
    first, second = started(None, "a"), started(None, "b")
    upload(first, file=table(9000))
    monkeypatch.setattr(folder, "_FOLDERS", [first.folder, second.folder])
    monkeypatch.setattr(space, "MAX_IN_MEMORY", 50_000)
    with pytest.raises(InputError, match="limit of 50 kB") as refusal:
        second.require_room([table(9001)])
    assert "orders" not in str(refusal.value)
    first.forget("orders")
    second.require_room([table(9001)])


@pytest.mark.parametrize(
    ("pattern", "spoil", "cause"),
    [
        ("orders.work", lambda content: content[:-9], "record is damaged"),
        ("orders.work", lambda content: b"\xff", "record is damaged"),
        (
            "orders.work",
            lambda old: old.replace(b'"version": 1', b'"version": 99', 1),
            "newer nbviz",
        ),
        ("*.file", lambda content: content + b"a,x\n", "files is damaged"),
    ],
)
def test_work_that_cannot_be_opened_is_listed_and_says_why(tmp_path, pattern, spoil, cause):
    upload(own := started(tmp_path))
    (path,) = tmp_path.rglob(pattern)
    path.write_bytes(spoil(path.read_bytes()))
    assert list(own.entries()) == ["orders"]
    with pytest.raises(InputError, match=cause):
        Kept.opened(own, "orders")
    own.forget("orders")
    assert contents(tmp_path) == []


def test_a_newer_releases_work_keeps_its_files_when_other_work_is_forgotten(tmp_path):
    upload(own := started(tmp_path))
    upload(own, "other", table(20))
    (path,) = tmp_path.rglob("orders.work")
    path.write_bytes(path.read_bytes().replace(b'"version": 1', b'"version": 99', 1))
    own.forget("other")
    assert contents(tmp_path) == [table().content]


@pytest.mark.parametrize("on_disk", [True, False])
def test_a_browsers_earlier_work_joins_the_owners_and_replaces_none(tmp_path, on_disk):
    home = Home(tmp_path if on_disk else None)
    own, owners = Space(home.folder("browser")), Space(home.folder(OWNER))
    smooth(upload(own), 2)
    smooth(upload(owners, file=table(20)), 3)
    home.give_to_owner("browser")
    assert sorted(labels(owners, key)[-1] for key in owners.entries()) == ["λ 2", "λ 3"]
    assert own.size == 0
