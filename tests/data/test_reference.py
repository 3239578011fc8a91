"""Which group is the reference, and a gate that does not depend on who has more applicants."""

import json

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fairness_core import Analysis, Review, Scenario, Table, audit
from fairness_core.questions.audit.overview.result import overview
from fairness_core.scenario.formats import packed

ROLES = {"protected": "group", "decision": "approved", "approved": 1}


def book(counts, column="group"):
    """`counts` gives each group's approvals and applicants."""
    rows = [
        (group, int(at < approved))
        for group, (approved, size) in counts.items()
        for at in range(size)
    ]
    return pd.DataFrame(rows, columns=[column, "approved"])


def reference_of(loans, **roles):
    table = audit(loans, **ROLES | roles).table()
    return table["group"][table["p_value"].isna()].item()


@pytest.mark.parametrize(
    ("column", "largest_first", "expected"),
    [
        ("sex", ["Female", "Male"], "Male"),
        ("sex", ["F", "M"], "M"),
        ("race", ["H", "A", "W"], "W"),
        ("sex", ["Women", "Unknown", "Men"], "Men"),
        ("race", ["Black", "White", "Asian"], "White"),
        ("race", ["Hispanic White", "Non-white", "White, non-Hispanic"], "White, non-Hispanic"),
        ("race", ["White and Black", "Caucasian"], "Caucasian"),
        ("race", ["B", "H", "W"], "W"),
        ("race", ["9 - Not Provided", "2 - Black", "1 - White"], "1 - White"),
        ("race", ["Black (3)", "White (5)"], "White (5)"),
        ("race", ["Black", "White or Caucasian"], "White or Caucasian"),
        ("race", ["BLK", "WHT"], "WHT"),
        ("religion", ["Opted out", "Did not wish to furnish", "Not asked", "Sikh"], "Sikh"),
        ("ethnicity", ["Hispanic or Latino", "Not Hispanic or Latino"], "Not Hispanic or Latino"),
        ("Class", ["Hispanic", "NonHispanic"], "NonHispanic"),
        ("female", ["1", "0"], "0"),
        ("is_male", ["no", "yes"], "yes"),
        ("veteran", ["yes", "no"], "yes"),
        ("marital", ["S", "M", "W"], "S"),
        ("job", ["Blue collar", "White collar"], "Blue collar"),
        ("religion", ["Prefer not to say", "Catholic", "Jewish"], "Catholic"),
        ("religion", ["Declined to state", "Not provided", "No religion"], "No religion"),
    ],
)
def test_the_default_reference(column, largest_first, expected):
    counts = {group: (20, 100 - 20 * at) for at, group in enumerate(largest_first)}
    assert reference_of(book(counts, column), protected=column) == expected


def test_the_reference_is_under_62_and_conventional_in_every_column():
    cells = {(age, sex): size for age, size in ((70, 90), (40, 50)) for sex in ("F", "M")}
    loans = pd.concat(
        book({sex: (25, size + 10 * (sex == "F"))}, "sex").assign(age=age)
        for (age, sex), size in cells.items()
    ).reset_index(drop=True)
    assert reference_of(loans, protected="age", cut=62) == "under 62"
    assert reference_of(loans, protected=["sex", "age"], cut=62) == "M × under 62"


def test_a_conventional_group_that_is_too_small_to_judge_gives_way():
    counts = {"White": (4, 5), "Black": (50, 100), "Asian": (40, 50)}
    assert reference_of(book(counts)) == "Black"


@pytest.mark.parametrize(
    ("counts", "failing", "di"),
    [
        ({"Female": (55, 110), "Male": (80, 100)}, "Female", 0.625),
        ({"Lions": (55, 110), "Tigers": (80, 100)}, "Lions", 0.625),
        ({"Female": (24, 40), "Male": (36, 40), "Unanswered": (60, 100)}, "Female", 2 / 3),
        ({"White": (70, 100), "Black": (60, 100), "Asian": (40, 50)}, "Black", 0.75),
    ],
)
def test_the_gate_fails_whoever_has_more_applicants(counts, failing, di, fairlend, write):
    result = audit(book(counts), **ROLES, fail_below=0.8)
    row = result.tables["gate"].set_index("group").loc[failing]
    assert (result.passes, row["fails"], row["di"]) == (False, True, pytest.approx(di))

    file = write(book(counts).assign(branch=lambda loans: loans.index % 2).to_csv(index=False))
    roles = "--decision approved --approved 1 --fail-below 0.8 --protected"
    for attributes in "group", "branch --also group":
        status, out, _ = fairlend.run("audit", file, f"{roles} {attributes}")
        assert (status, f"{failing} against {row['reference']} in group" in out) == (1, True)


def test_the_gate_uses_a_reference_that_is_given():
    loans = book({"White": (70, 100), "Black": (60, 100), "Asian": (40, 50)})
    assert audit(loans, **ROLES, reference="White", fail_below=0.8).passes
    as_hmda = loans.rename(columns={"group": "derived_race"}).assign(
        action_taken=3 - 2 * loans["approved"], lei="A", loan_purpose=1, activity_year=2024
    )
    assert audit(as_hmda, fail_below=0.8).tables["gate"]["reference"].tolist() == ["White"] * 2


def test_neither_a_small_group_nor_a_non_answer_sets_the_standard():
    counts = {"A": (70, 100), "B": (65, 100), "C": (10, 10), "Unknown": (99, 100)}
    assert audit(book(counts), **ROLES, fail_below=0.8).passes


def test_a_small_group_at_the_top_does_not_widen_every_interval():
    counts = {"A": (1800, 2000), "B": (1340, 2000), "C": (28, 31)}
    gate = audit(book(counts), **ROLES, fail_below=0.8, fail_on="interval").tables["gate"]
    assert gate[gate["fails"]][["group", "reference"]].to_numpy().tolist() == [["B", "A"]]


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(1, 10), st.integers(3, 9)), min_size=2, max_size=4))
def test_the_gate_is_the_lowest_rate_over_the_highest(groups):
    counts = {f"G{at}": (tenths * tens, 10 * tens) for at, (tenths, tens) in enumerate(groups)}
    rates = [tenths for tenths, _ in groups]
    expected = min(rates) / max(rates) >= 0.79
    assert audit(book(counts), **ROLES, fail_below=0.79).passes == expected


def test_a_saved_review_or_link_keeps_the_reference_that_it_had():
    loans = book({"Female": (55, 110), "Male": (80, 100)}, "sex")
    loans["race"] = ["White" if at % 3 == 0 else "Black" for at in loans.index]
    roles = {"protected": {"columns": ["sex"]}, "outcome": {"column": "approved", "favorable": [1]}}
    saved = {"version": 2, "source": {"kind": "file", "name": "a", "digest": ""}, "roles": roles}
    review = Review.from_json(json.dumps({"version": 2, "scenario": saved}))
    for scenario, expected in (
        (Scenario.from_link(packed(json.dumps(saved))), ["Female", "Black"]),
        (Review.from_json(review.to_json()).scenario, ["Female", "Black"]),
        (Scenario(roles=roles), ["Male", "White"]),
    ):
        every = overview(Analysis(Table.from_frame(loans), scenario))
        assert every.table()["reference"].tolist() == expected


def test_an_initial_counts_with_its_word():
    loans = book({"M": (80, 100), "Male": (23, 25), "F": (60, 100), "Female": (15, 25)})
    table = audit(loans, **ROLES).table().set_index("group")
    assert table["approved"].to_dict() == {"Female": 75, "Male": 103}
    unclear = book({"A": (30, 40), "Asian": (30, 40), "Alaska Native": (30, 40)})
    assert len(audit(unclear, **ROLES).table()) == 3
