import re
import subprocess
import sys
from pathlib import Path

import xai_lib as xai
from xai_lib.locations import SOURCES


def test_imports_keep_their_order_and_form_no_circle():
    command = [Path(sys.executable).with_name("lint-imports"), "--no-cache"]
    done = subprocess.run(command, cwd=SOURCES, capture_output=True, encoding="utf-8")
    assert "2 kept, 0 broken" in done.stdout, done.stdout + done.stderr


def test_the_reference_lists_every_public_name():
    page = (SOURCES / "docs" / "reference.md").read_text("utf-8")
    assert set(xai.__all__) <= set(re.findall(r"\.\. auto\w+:: (?:xai_lib\.)?(\w+)", page))
