"""Install as a user would, away from the checkout. Run with `pytest -m install`."""

import os
import subprocess
import sys

import pytest

from tests.lessons import ROOT
from tests.test_docs import commands

pytestmark = pytest.mark.install


def run(*words, cwd=None):
    subprocess.run(list(map(str, words)), cwd=cwd, check=True)


@pytest.fixture(scope="module")
def place(tmp_path_factory):
    """A folder with the built packages and an environment that has no test tools."""
    folder = tmp_path_factory.mktemp("install")
    run(sys.executable, "-m", "venv", folder / "env")
    run(folder / "env/bin/pip", "install", "-q", "build", "uv")
    run(folder / "env/bin/python", "-m", "build", "--outdir", folder, ROOT)
    return folder


@pytest.mark.parametrize("kind", ["*.whl", "*.tar.gz", "git"])
def test_the_lessons_run(place, kind, tmp_path):
    tools, folder = place / "env/bin", tmp_path / "mes leçons"
    source = f"git+{ROOT.as_uri()}" if kind == "git" else next(place.glob(kind))
    run(tools / "pip", "uninstall", "-qy", "mlex", cwd=tmp_path)
    run(tools / "pip", "install", "-q", source, cwd=tmp_path)
    run(tools / "mlex", folder, "--copy-only", cwd=tmp_path)
    lessons = sorted(folder.iterdir())
    assert len(lessons) == 4
    run(tools / "jupyter-execute", "--inplace", *lessons, cwd=folder)
    texts = [lesson.read_text("utf-8") for lesson in lessons]
    assert "$293,081.46" in texts[0] and not any('"output_type": "error"' in t for t in texts)


@pytest.mark.parametrize("line", commands(r"(python3|uv) .*mlex$"))
def test_the_readme_in_a_fresh_clone(place, line, tmp_path):
    run("git", "clone", "-q", ROOT, tmp_path)
    path = os.pathsep.join([*os.get_exec_path(), str(place / "env/bin")])
    run("env", f"PATH={path}", "sh", "-c", f"{line} --copy-only", cwd=tmp_path)
    assert len(list((tmp_path / "work").glob("*.ipynb"))) == 4
    assert not subprocess.check_output(["git", "status", "--porcelain"], cwd=tmp_path)
