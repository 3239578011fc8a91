"""Saved reviews, the report and the workbook. The files in saved/ must open in every release."""

import html
import json
import os
import re
from functools import cache, reduce
from operator import getitem

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from fairness_core import (
    Analysis,
    InputError,
    Review,
    Scenario,
    __version__,
    guess_roles,
    open_builtin,
    open_table,
)
from fairness_core.questions.compare.options.result import compare_options
from fairness_core.questions.compare.options.words import option_in_words
from fairness_core.render.display import Display
from fairness_core.render.parts import in_one_column
from fairness_core.reporting.document import build_document
from fairness_core.reporting.provenance import changed_figures
from fairness_core.scenario import File, Pin
from tests.helpers import sheets
from tests.saved_files import LOANS, REVIEW, ROLES, SAVED

OPTIONS = ["Baseline", "Penalty", "Odds"]
ONE_FIT = "--test-size 0.3"  # so small a file would otherwise be fitted once for each of five folds


@cache
def saved_options():
    review = Review.from_json(REVIEW.read_bytes())
    return compare_options(Analysis(open_table(LOANS), review.scenario), review).table.set_index(
        "name"
    )


def keeps_everything(saved, opened):
    if isinstance(saved, dict):
        return all(
            keeps_everything(value, opened[key])
            for key, value in saved.items()
            if key not in ("version", "migrated_from", "of_decisions")
        )
    if isinstance(saved, list):
        return all(keeps_everything(*pair) for pair in zip(saved, opened, strict=True))
    return saved == opened


def test_a_version_1_review_opens_whole_with_the_same_numbers():
    """They are version 0.1.0's with nothing held out, since rows are now held out differently."""
    review = Review.from_json(REVIEW.read_bytes())
    assert keeps_everything(json.loads(REVIEW.read_text()), review.model_dump(mode="json"))
    assert saved_options().index.tolist() == OPTIONS
    for pin, approved in zip(review.pins, [(79, 105), (106.86208934, 121)], strict=True):
        analysis = Analysis(open_table(LOANS), pin.scenario.with_setting("split.test_size", 0))
        assert analysis.group_table()["approved"].tolist() == approx(approved)


def test_a_version_1_link_opens_with_the_same_numbers():
    scenario = Scenario.from_link((SAVED / "link-1.txt").read_text().strip())
    assert (scenario.split.test_size, scenario.cutoff_rule) == (0.3, "same-approvals")
    as_then = scenario.but(split={"test_size": 0}, cutoff_rule="most-accurate")
    approved = Analysis(open_builtin(scenario.source), as_then).group_table()["approved"]
    # It approved 628, when a category of nine applicants still had a term of its own.
    assert approved.tolist() == [147, 630]


def test_the_workbook_holds_real_numbers(fairlend, tmp_path):
    assert fairlend.run("report", LOANS, f"--scenario {REVIEW} -o {tmp_path}/r.xlsx")[0] == 0
    book = sheets(tmp_path / "r.xlsx")
    assert {row[0]: [*row[2:4], row[8]] for row in book["Options"][1:]} == {
        name: approx(row)
        for name, *row in saved_options()[["accuracy", "profit", "di"]].itertuples()
    }
    assert ["Recommended: Penalty. It is lawful."] in book["Summary"]


def test_the_report_states_what_reproduces_it(fairlend, tmp_path, write):
    fairlend.run("report", LOANS, f"--scenario {REVIEW} -o {tmp_path}/a.html")
    page = (tmp_path / "a.html").read_text()
    assert open_table(LOANS).origin.digest() in page
    assert f"Fair Lending Lab {__version__}" in page
    stated = write(html.unescape(page.rpartition("<code>")[2].partition("</code>")[0]), "s.json")
    fairlend.run("report", LOANS, f"--scenario {stated} -o {tmp_path}/b.html")
    assert (tmp_path / "b.html").read_text() == page


def test_other_data_is_said_so_and_the_review_goes_on(fairlend, tmp_path, write):
    newer = write(pd.read_csv(LOANS)[20:].to_csv(index=False), "second-quarter.csv")
    status, _, warning = fairlend.run("report", newer, f"--scenario {REVIEW} -o {tmp_path}/r.xlsx")
    book = sheets(tmp_path / "r.xlsx")
    assert (status, "different data" in warning) == (0, True)
    assert any("different data" in row[0] for row in book["Summary"])
    assert [row[0] for row in book["Options"][1:]] == list(OPTIONS)


@pytest.mark.parametrize("name", OPTIONS)
def test_each_applicants_decision_is_under_the_recommended_option(fairlend, tmp_path, write, name):
    review = write(Review.from_json(REVIEW.read_text()).but(recommended=name).to_json(), "r.json")
    fairlend.run("report", LOANS, f"--scenario {review} -o {tmp_path}/rows.csv")
    rows = pd.read_csv(tmp_path / "rows.csv")
    assert set(rows["option"]) == {name}
    assert (pd.read_csv(LOANS)["sex"][rows["row"] - 1].tolist()) == rows["group"].tolist()
    held_out = rows[rows["held_out"] == 1]
    errors = abs(held_out["approved"] - (held_out["outcome"] == "favorable"))
    assert 1 - errors.mean() == approx(saved_options()["accuracy"][name])


def test_the_report_holds_the_filters_and_the_audit_as_the_reviewer_left_it(shared):
    table = open_table(shared / "data/classics/boston_1990.csv")
    roles = guess_roles(table).but(filters=[{"column": "lvrat", "high": 5}])
    choices = {"controls": ["pirat"], "segment": "single", "price": "unemp"}
    scenario = Scenario(source=File(name="", digest=""), roles=roles, audit=choices)
    document = build_document(Analysis(table, scenario), Review())
    parts = [part for section in document.sections for part in in_one_column(section.parts)]
    titles = {part.title for part in parts if isinstance(part, Display)}
    assert document.subtitle.endswith("Only rows with lvrat at most 5")
    assert "After allowing for pirat, the approval rate for afam = yes is" in "".join(
        part for part in parts[:9] if isinstance(part, str)
    )
    assert titles >= {"Odds ratios", "Summary across segments", "Price differences", "Proxies"}


def test_the_report_says_when_an_option_widens_the_gap():
    base = Scenario()
    strict = Pin(name="Strict", scenario=base.merged({"policy": {"shared": 0.7}}))
    review = Review(pins=[strict, Pin(name="Soft", scenario=base.but(penalty=1))])
    options = compare_options(Analysis(open_builtin(base.source), base), review)
    assert (
        "Strict (one threshold) would widen the approval gap from 25.6 points"
        in option_in_words(options, 1)
    )
    assert "would narrow the approval gap" in option_in_words(options, 2)


@pytest.mark.parametrize(
    "roles",
    [
        "--protected sex --decision repaid --approved 1",
        "--protected sex --score x0 --threshold 0",
        f"{ROLES} --score x1 --threshold 0",
        f"{ROLES} --min-group-size 999",
    ],
)
def test_every_kind_of_source_gives_a_report(fairlend, tmp_path, roles):
    assert fairlend.run("report", LOANS, f"{roles} -o {tmp_path}/r.xlsx")[0] == 0
    assert len(sheets(tmp_path / "r.xlsx")["Groups"]) == 3


def test_users_text_stays_text(fairlend, tmp_path, write):
    names = {"F": '=HYPERLINK("x")', "M": "</script><img src=x onerror=alert(1)>"}
    loans = pd.read_csv(LOANS).replace({"sex": names}).rename(columns={"x0": "<i>x0</i>"})
    file = write(loans.to_csv(index=False), "<b>.csv" if os.name == "posix" else "b.csv")
    for suffix in "html", "xlsx", "csv":
        assert fairlend.run("report", file, f"{ROLES} {ONE_FIT} -o {tmp_path}/r.{suffix}")[0] == 0
    body = (tmp_path / "r.html").read_text().partition("</head>")[2]
    assert not any(markup in body for markup in ("<img", "<i>", "<b>.csv"))
    assert {row[0] for row in sheets(tmp_path / "r.xlsx")["Groups"][1:]} == set(names.values())
    assert "'=HYPERLINK" in (tmp_path / "r.csv").read_text()


def test_a_failed_export_leaves_the_old_file_and_no_other(fairlend, tmp_path, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "r.html").write_text("old")
    monkeypatch.setattr(os, "fsync", disk_full)
    options = f"{ROLES} {ONE_FIT} -o {tmp_path}/r.html"
    assert "No space left" in fairlend.refusal("report", LOANS, options)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("r.html", "old")]


def test_an_export_never_overwrites_the_data(fairlend, write):
    file = write(LOANS.read_bytes())
    assert "overwrite the data" in fairlend.refusal("report", file, f"{ROLES} -o {file}")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"version": 99, "scenario": {}}', "newer"),
        (REVIEW.read_text()[:500], "damaged"),
        ("[]", "no version"),
        ('{"version": 1}', "no scenario"),
    ],
    ids=range(4),
)
def test_a_bad_review_gets_a_message(fairlend, write, tmp_path, content, cause):
    assert cause in fairlend.refusal(
        "report", LOANS, f"--scenario {write(content, 'r.json')} -o {tmp_path}/r.html"
    )


def leaves(node, path=()):
    yield path
    if isinstance(node, dict | list):
        for key, child in node.items() if isinstance(node, dict) else enumerate(node):
            yield from leaves(child, (*path, key))


@given(
    st.sampled_from([path for path in leaves(json.loads(REVIEW.read_text())) if path]),
    st.sampled_from([None, -1, 0, 1, 1e308, "", "x1", "sex", True, [], ["nope"], {}, {"a": 1}]),
)
def test_a_mutated_review_gives_a_result_or_a_message(path, value):
    fields = parent = json.loads(REVIEW.read_text())
    for key in path[:-1]:
        parent = parent[key]
    parent[path[-1]] = value
    try:
        review = Review.from_json(json.dumps(fields))
        assert len(compare_options(Analysis(open_table(LOANS), review.scenario), review).table)
    except InputError as error:
        assert str(error).endswith(".")


def test_a_pin_on_other_applicants_is_not_compared():
    scenario = Scenario()
    pin = Pin(name="A", scenario=scenario.but(penalty=1))
    assert pin.fits(scenario.with_setting("roles.protected.reference", "B"))
    assert not pin.fits(scenario.with_setting("split.seed", 9))
    with pytest.raises(InputError, match="already called"):
        Review(pins=[pin]).pinned(pin)


def version_1(**changes):
    """The saved review, with these settings in its scenario and in each pin's."""
    fields = json.loads(REVIEW.read_text())
    for scenario in fields["scenario"], *(pin["scenario"] for pin in fields["pins"]):
        for path, value in changes.items():
            *parents, name = path.split("__")
            reduce(getitem, parents, scenario)[name] = value
    return json.dumps(fields)


def test_a_version_1_threshold_is_not_taken_for_the_lenders_cutoff(fairlend, write, tmp_path):
    policy = {"preset": "custom", "share": None, "shared": 0.25, "rules": []}
    saved = write(version_1(roles__score={"column": "x1"}, policy=policy), "r.json")
    status, _, note = fairlend.run("report", LOANS, f"--scenario {saved} -o {tmp_path}/r.xlsx")
    book, loans = sheets(tmp_path / "r.xlsx"), pd.read_csv(LOANS).query("x0 >= -3")
    assert (status, "Some figures may differ" in note, "--threshold" in note) == (0, True, True)
    assert [row[0] for row in book["Options"][1:]] == ["Penalty", "Odds"]
    assert ["Recommended: Penalty. It is lawful."] in book["Summary"]
    as_saved = (loans["x1"] >= 0.25).groupby(loans["sex"]).sum().tolist()
    assert [row[2] for row in book["Groups, in the closer look"][1:]] == as_saved
    assert [row[2] for row in book["Groups"][1:]] == loans.groupby("sex")["repaid"].sum().tolist()

    fairlend.run("report", LOANS, f"--scenario {saved} --threshold 0 -o {tmp_path}/r.xlsx")
    book = sheets(tmp_path / "r.xlsx")
    assert [row[2] for row in book["Groups"][1:]] == (loans["x1"] >= 0).groupby(
        loans["sex"]
    ).sum().tolist()
    assert book["Options"][1][0] == "Baseline"


def test_a_version_1_intersection_keeps_its_groups():
    protected = {
        "columns": ["x0", "x1", "sex"],
        "cuts": [0.5],
        "reference": "0.5 and over × under 0.5 × F",
    }
    review = Review.from_json(version_1(roles__protected=protected))
    cohort = Analysis(open_table(LOANS), review.scenario).study.cohort
    assert (len(cohort.groups), cohort.groups[cohort.reference]) == (8, protected["reference"])


def test_an_older_review_says_that_its_figures_may_have_moved():
    review = Review.from_json(REVIEW.read_text())
    assert "may differ from when Fair Lending Lab 0.1.0 saved" in changed_figures(review)
    assert changed_figures(Review.from_json(review.to_json())) == ""


def test_the_version_2_files_open_whole():
    saved = (SAVED / "review-2.json").read_text()
    assert keeps_everything(json.loads(saved), Review.from_json(saved).model_dump(mode="json"))
    assert (
        Scenario.from_link((SAVED / "link-2.txt").read_text().strip())
        == Review.from_json(saved).scenario
    )


def test_a_reason_stays_with_the_option_that_it_was_given_for():
    review = Review.from_json(REVIEW.read_text())
    assert (review.recommending("Penalty").reason, review.recommending("Odds").reason) == (
        "It is lawful.",
        "",
    )
    assert review.without("Penalty").reason == ""


def test_an_unsaved_pin_survives_a_review_with_one_of_its_name():
    saved = Review.from_json(REVIEW.read_text())
    unsaved = Review(pins=[Pin(name="Odds", note="Mine", scenario=saved.scenario), saved.pins[0]])
    assert [(pin.name, pin.note) for pin in saved.with_pins_of(unsaved).pins] == [
        ("Penalty", "One threshold."), ("Odds", ""), ("Odds (2)", "Mine"),
    ]  # fmt: skip


def test_the_workbook_describes_no_chart(fairlend, tmp_path):
    fairlend.run("report", LOANS, f"--scenario {REVIEW} -o {tmp_path}/r.xlsx")
    words = " ".join(row[0] for row in sheets(tmp_path / "r.xlsx")["Summary"])
    assert not re.search(r"\b(marks?|hollow|curves?|shading|diagonal|darker|bars)\b", words, re.I)
