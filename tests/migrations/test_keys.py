import json
from pathlib import Path

from xai_lib.migrations.keys import parameters_of_first_edition

SAVED = Path(__file__).parents[1] / "saved"


def saved(name):
    return json.loads((SAVED / name).read_bytes())


def test_a_key_of_the_first_edition_names_its_student_and_seed():
    key = saved("key-first-edition.ipynb")
    assert parameters_of_first_edition(key) == 'student = "s1"\nseed = 7'


def test_a_later_key_and_a_students_sheet_are_not_made_again():
    sheet = saved("key-first-edition.ipynb")
    sheet["cells"] = [cell for cell in sheet["cells"] if "key" not in cell["metadata"]["tags"]]
    assert parameters_of_first_edition(sheet) is None
    assert parameters_of_first_edition(saved("key-1.ipynb")) is None
