"""All the people are made up."""

import numpy as np
import pandas as pd
import pytest

import xai_lib as xai
from xai_lib.tables.individuals import individuals_of
from xai_lib.tables.rounding import Rounding


def visits(n_people, n_visits, rng):
    person = rng.permutation(np.arange(n_people).repeat(n_visits))
    traits = pd.DataFrame(
        {"age": rng.integers(20, 90, n_people), "sex": rng.choice(["f", "m"], n_people)}
    )
    table = traits.iloc[person].reset_index(drop=True)
    return table.assign(pulse=rng.normal(70, 9, len(person))), person


def same_grouping(first, second):
    return len(set(zip(first, second, strict=True))) == len(set(first)) == len(set(second))


@pytest.mark.parametrize(
    ("label", "spell", "n_people", "n_visits"),
    [
        ("who", "P{}".format, 200, 8),
        ("who", "P{}".format, 1000, 2),
        ("file", lambda i: 7919 * i % 100_003, 200, 8),
        ("patientId", int, 15, 100),
        ("Name", "P{}".format, 8, 12),
    ],
)
def test_a_key_is_found(label, spell, n_people, n_visits, rng):
    table, person = visits(n_people, n_visits, rng)
    found = individuals_of(table.assign(**{label: list(map(spell, person))}))
    assert found.key == label and same_grouping(found.numbers, person)


def test_a_name_that_determines_nothing_is_still_a_key(rng):
    table = pd.DataFrame(
        {"full_name": np.arange(60).astype(str).repeat(12), "hours": rng.random(720)}
    )
    assert individuals_of(table).identifiers == ("full_name",)


@pytest.mark.parametrize("n_rows", [150, 600, 5000])
def test_ordinary_columns_are_no_keys(n_rows, rng):
    years = rng.integers(1, 17, n_rows)
    hospital = rng.integers(5, size=n_rows)
    age = rng.integers(18, 90, n_rows)
    day = pd.Series(pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 200, n_rows), "D"))
    table = pd.DataFrame(
        {
            "education": [f"level {n}" for n in years],
            "years": years,
            "hospital": [f"H{n}" for n in hospital],
            "beds": np.array([90, 400, 35, 210, 150])[hospital],
            "age": age,
            "born": 2024 - age,
            "band": pd.cut(age, [0, 30, 50, 70, 99]).astype(str),
            "day": day,
            "weekday": day.dt.day_name(),
            "town": [f"T{n}" for n in rng.integers(80, size=n_rows)],
        }
    )
    for groups in (None, "hospital"):
        found = individuals_of(table, groups)
        assert len(found) == n_rows and not found.identifiers


@pytest.mark.parametrize("name", ["magic", "cleveland", "lymphography", "breast_cancer"])
def test_the_books_tables_have_no_key(name):
    assert individuals_of(xai.load_dataset(name)[0]).key is None


def test_a_person_comes_before_her_visits_and_before_a_shop_that_she_uses(rng):
    table, person = visits(200, 12, rng)
    table["name"] = [f"P{i}" for i in person]
    table["visit_id"] = 4 * person + rng.integers(4, size=len(table))
    table["shop_id"] = rng.integers(100, size=len(table))
    for groups in (None, "visit_id", "shop_id", np.arange(len(table))):
        found = individuals_of(table, groups)
        assert found.key == "name" and found.identifiers == ("name", "visit_id")


def test_groups_overrule_a_key_that_was_only_found(rng):
    town = rng.integers(60, size=900)
    table = pd.DataFrame(
        {"town": [f"T{n}" for n in town], "county": rng.integers(9, size=60)[town]}
    )
    assert individuals_of(table).key == "town"
    assert len(individuals_of(table, np.arange(900))) == 900


@pytest.mark.parametrize("seed", range(30))
def test_a_public_number_is_shared_or_nobodys_and_lies_in_no_tail(seed):
    rng = np.random.default_rng(seed)
    n_rows = int(rng.integers(30, 3000))
    individuals = rng.integers(max(25, n_rows // rng.integers(1, 9)), size=n_rows)
    column = (rng.standard_t(2, n_rows) * 10.0 ** rng.integers(4, 9)).round(rng.integers(-2, 3))
    column = np.where(
        rng.random(n_rows) < rng.random() / 2, 0, column / 10.0 ** rng.integers(9) + 0.5
    )
    column[rng.random(n_rows) < 0.05] = np.nan
    rounding = Rounding.of(column, individuals, 10)
    for number in rounding.public[:: 1 + len(rounding.public) // 60]:
        sharing = len(set(individuals[np.isclose(column, number, rtol=1e-14, atol=0)]))
        assert sharing == 0 or sharing >= 10
        assert (
            min(len(set(individuals[side])) for side in (column <= number, column >= number)) >= 10
        )
    for value in rounding.private[1:-1][:20]:
        moved = rounding.threshold(value)
        assert moved not in rounding.private and ((column <= moved) == (column <= value)).all()


def test_rounding_error_does_not_disguise_a_value(rng):
    column = rng.lognormal(3, 0.5, 400).round(1)
    rounding = Rounding.of(column, np.arange(400), 10)
    assert not set(rounding.public.round(9)) & set(rounding.private)


def test_every_step_of_a_short_scale_is_public_but_its_tails():
    ages = np.array([*range(20, 80)] * 3 + [104.0])
    rounding = Rounding.of(np.delete(ages, [25, 85, 145]), np.arange(178), 10)  # nobody is 45
    assert rounding.public.tolist() == list(range(23, 78))


@pytest.mark.parametrize(
    ("label", "n_people", "n_rows", "groups"),
    [
        ("name", 30, 20, None),
        ("email_address", 30, 40, None),
        ("Driver Name", 12, 50, None),
        ("who", 100, 60, "who"),
    ],
)
def test_a_person_with_many_rows_is_still_one(label, n_people, n_rows, groups, rng):
    people = [f"P{i}" for i in range(n_people)] * n_rows
    table = pd.DataFrame({label: people, "pulse": rng.normal(size=len(people))})
    individuals = individuals_of(table, groups)
    assert len(individuals) == n_people and individuals.identifiers == (label,)


@pytest.mark.parametrize(("label", "groups"), [("customer_id", None), ("who", "who")])
def test_a_product_or_a_department_does_not_stand_in_for_its_people(label, groups, rng):
    person = rng.integers(100, size=3000)
    product = rng.integers(60, size=3000)
    table = pd.DataFrame({label: person, "dept_id": person % 12, "product_id": product})
    table = table.assign(kind=product % 7, price=rng.random(60)[product])
    assert individuals_of(table, groups).key == label


def test_a_few_large_stores_are_no_key(rng):
    store = rng.integers(15, size=1000)
    assert individuals_of(pd.DataFrame({"store_id": store, "city": store * 7 % 5})).key is None
