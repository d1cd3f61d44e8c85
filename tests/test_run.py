import os

import pytest

import run


@pytest.fixture
def commands(tmp_path, monkeypatch):
    """What `run.py` would start, in a checkout whose folder has a Chinese name."""
    root, started = tmp_path / "损失课", []
    packages = root / ".venv" / "Lib" / "site-packages"
    packages.mkdir(parents=True)
    (root / "pyproject.toml").write_bytes((run.ROOT / "pyproject.toml").read_bytes())
    (packages / "_editable_impl_lossviz.pth").write_text(str(root), "utf-8")
    monkeypatch.setattr(run, "ROOT", root)
    monkeypatch.setattr(run, "VENV", root / ".venv")
    monkeypatch.setattr(run, "run", lambda *command: started.append(command))
    return started


def test_the_install_finds_the_checkout_in_any_locale(commands):
    run.install_project("")
    (file,) = run.VENV.rglob("*.pth")
    folders = [os.path.normpath(file.parent / each) for each in file.read_text("ascii").split()]
    assert folders == [str(run.ROOT), str(run.ROOT / "resources")]


def test_a_later_task_installs_only_what_it_adds(commands):
    run.install_project("test")
    commands.clear()
    run.install_project("")
    assert commands == []
    run.install_project("bundle")
    ((*_, added),) = commands
    assert added.startswith("pyinstaller")
