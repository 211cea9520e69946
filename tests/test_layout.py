import ast
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import xai_lib as xai
from xai_lib.locations import SOURCES


def broken_contracts(root):
    command = [Path(sys.executable).with_name("lint-imports"), "--no-cache"]
    done = subprocess.run(command, cwd=root, capture_output=True, encoding="utf-8")
    assert "Contracts:" in done.stdout, done.stdout + done.stderr
    return re.findall(r"^(.+?) BROKEN", done.stdout, re.MULTILINE)


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_keep_their_order_and_form_no_circle():
    assert broken_contracts(SOURCES) == []


@pytest.mark.parametrize(
    ("module", "imported", "contract"),
    [
        ("xai_lib/tables/labels.py", "xai_lib.trees.node", "A folder imports only"),
        ("xai_lib/trees/tree.py", "xai_lib.surrogate.request", "A folder imports only"),
        ("xai_lib/publish/page.py", "xai_book.build.chapters", "does not import the machinery"),
        ("xai_lib/surrogate/asking/truth.py", "xai_lib.surrogate.fitting.fit", "stage"),
        ("xai_lib/trees/node.py", "xai_lib.trees.search", "No circle"),
    ],
)
def test_a_wrong_import_is_noticed(module, imported, contract, tmp_path):
    unwanted = shutil.ignore_patterns("__pycache__")
    for package in ("xai_lib", "xai_book"):
        shutil.copytree(SOURCES / package, tmp_path / package, ignore=unwanted)
    shutil.copy(SOURCES / "pyproject.toml", tmp_path)
    with (tmp_path / module).open("a", encoding="utf-8") as source:
        source.write(f"import {imported}\n")
    assert any(contract in name for name in broken_contracts(tmp_path))


def test_no_notebook_imports_the_machinery():
    imported = {name for path in SOURCES.glob("notebooks/*.py") for name in imports_of(path)}
    assert "xai_lib" in imported
    assert not [name for name in imported if name.startswith("xai_book")]


def test_no_file_imports_a_private_name_of_ours():
    folders = ("xai_lib", "xai_book", "notebooks", "benchmarks")
    paths = [path for folder in folders for path in (SOURCES / folder).rglob("*.py")]
    ours = {name for path in paths for name in imports_of(path) if name.startswith("xai_")}
    assert len(ours) > 100 and not [name for name in ours if "._" in name]


def test_the_reference_lists_every_public_name():
    page = (SOURCES / "docs" / "reference.md").read_text("utf-8")
    assert set(xai.__all__) == set(re.findall(r"\.\. auto\w+:: (?:xai_lib\.)?(\w+)", page))
