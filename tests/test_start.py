import subprocess
import sys
from pathlib import Path

import pytest

from mlex.__main__ import main, parse
from tests import lab
from tests.lessons import LESSONS, ROOT


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


ORIGINALS = {path.name: path.read_bytes() for path in LESSONS}


def test_the_default_folder(tmp_path):
    subprocess.run([sys.executable, "-m", "mlex", "--copy-only"], cwd=tmp_path, check=True)
    assert contents(tmp_path / "work") == ORIGINALS


def test_nothing_is_overwritten(tmp_path, capsys):
    folder = tmp_path / "mes leçons" / "été"
    main([str(folder), "--copy-only"])
    (folder / LESSONS[0].name).write_text("mine")
    (folder / LESSONS[1].name).unlink()
    capsys.readouterr()
    main([str(folder), "--copy-only"])
    assert contents(folder) == ORIGINALS | {LESSONS[0].name: b"mine"}
    said = [line.split()[0] for line in capsys.readouterr().out.splitlines()]
    assert said == ["Kept", "Copied", "Kept", "Kept"]


@pytest.mark.parametrize("name, absent", [("solved", b'return ..."'), ("homework", b"<details>")])
def test_editions(tmp_path, name, absent):
    main(["--edition", name, str(tmp_path), "--copy-only"])
    assert all(absent in ORIGINALS[k] and absent not in v for k, v in contents(tmp_path).items())
    assert contents(tmp_path).keys() == ORIGINALS.keys()


def test_an_interrupted_copy_leaves_no_half_lesson(tmp_path, monkeypatch):
    def interrupted(path, data):
        path.write_text("{")
        raise KeyboardInterrupt

    monkeypatch.setattr(Path, "write_bytes", interrupted)
    with pytest.raises(SystemExit, match="Interrupted"):
        main([str(tmp_path), "--copy-only"])
    assert not contents(tmp_path)


def test_folders_that_are_refused(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SystemExit, match=r"^Cannot write to .*: name another folder\.$"):
        main([str(tmp_path / "file" / "work"), "--copy-only"])
    with pytest.raises(SystemExit, match="holds the originals"):
        main([str(ROOT / "notebooks"), "--copy-only"])


@pytest.mark.parametrize(
    "words, folder, theirs",
    [
        ("--port 8890", "work", "--port 8890"),
        ("--no-browser mine", "mine", "--no-browser"),
        ("--port=1 mine --ip localhost --edition solved", "mine", "--port=1 --ip localhost"),
    ],
)
def test_jupyters_options_pass_through(words, folder, theirs):
    options, rest = parse(words.split())
    assert (options.folder, rest) == (folder, theirs.split())


def test_jupyter_may_be_given_another_root_by_a_relative_path(tmp_path):
    (tmp_path / "other").mkdir()
    with lab.server(tmp_path, "--notebook-dir", "other") as address:
        assert ".ipynb" not in address
    assert f"directory: {tmp_path / 'other'}" in (tmp_path / "log").read_text()
