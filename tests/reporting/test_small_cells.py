"""A report says nothing of a handful of applicants, in any table or chart."""

import re

import numpy as np
import pandas as pd
import pytest

from fairness_core.questions.audit.intersections.charts import intersection_figure
from fairness_core.render.display import Display, Field
from fairness_core.render.parts import Chart, DrawnFromCells
from fairness_core.reporting.small_cells import Limits, withheld_from
from tests.helpers import DECISION, OUTCOME, SCORE, lenders_book, sheets

OPTIONS = (
    "--protected race --decision decision --approved Approved --outcome repaid --favorable yes "
    "--score credit_score --threshold 660 --control income --price rate --also sex --by year "
    "--test-size 0.3"
)
HELD_OUT = 6  # a row that seed 0 holds out
ABOUT_A_GROUP = {"n", "Loans", "Applicants"}


@pytest.fixture
def report(fairlend, write, tmp_path):
    """Write a report on a book in which three applicants are Sami."""
    loans = lenders_book(rows=900).assign(year=lambda loans: 2023 + loans.index % 2)
    loans["rate"] = np.random.default_rng(0).normal(7, 0.5, 900).round(2)
    loans["denial_reason"] = np.where(loans["decision"] == "Declined", "debt", "")
    three = loans[:3].assign(race="Sami", credit_score=700, rate=7.7777, denial_reason="debt")
    three["decision"] = ["Approved", "Declined", "Declined"]
    file = write(pd.concat([loans, three]).to_csv(index=False))

    def written(name):
        assert fairlend.run("report", file, f"{OPTIONS} -o {tmp_path / name}")[0] == 0
        return tmp_path / name

    return written


def test_no_table_gives_a_figure_for_three_applicants(report):
    checked = set()
    for title, (headings, *rows) in sheets(report("review.xlsx")).items():
        for row in rows if title != "Summary" else []:
            is_theirs = any(re.match(r"Sami\b", str(cell)) for cell in row)
            for heading, cell in zip(headings, row, strict=True):
                if is_theirs or str(heading).startswith("Sami"):
                    checked.add(title)
                    assert heading in ABOUT_A_GROUP or isinstance(cell, str | None), (
                        title,
                        heading,
                    )
    assert checked >= {"Groups", "Overview", "Intersections", "Overrides"}


def test_no_chart_gives_their_rate_or_price(report):
    page = report("review.html").read_text("utf-8")
    charts = "".join(re.findall(r"<figure.*?</figure>", page, re.S))
    assert "Sami" in charts and "7.7777" not in charts
    assert not re.search(r"u003e(0|50|100)\.0%[^\"]*n = \d,", charts)


def test_a_small_cell_cannot_be_had_by_subtracting_the_others():
    cells = pd.DataFrame(
        {"segment": [*"xyzxyz"], "group": [*"AAABBB"], "n": [2, 40, 90, 50, 60, 70]}
    ).assign(
        finding=["too few rows", "reference", "reference", "too few rows", "flagged", "flagged"]
    )
    fields = [Field("n", "n", ",.0f"), Field("rate", "Rate", ".1%"), Field("di", "DI", ".3f")]
    table, _ = withheld_from(
        [Display("Cells", cells.assign(rate=0.5, di=1.0), fields)], Limits(10, {})
    )
    assert table.frame["rate"].isna().tolist() == [True, True, False, False, False, False]
    assert table.frame["di"].notna().tolist() == [False, False, True, False, False, True]


def test_a_chart_leaves_out_the_cells_that_its_table_does():
    cells = pd.DataFrame({"segment": [*"xyz"], "group": "A", "n": [2, 40, 90]})
    cells = cells.assign(rate=[0.5, 0.625, 0.7], small=cells["n"] < 30)
    (chart,) = withheld_from(
        [Chart(DrawnFromCells(intersection_figure, cells), "")], Limits(10, {})
    )
    assert "70.0%" in chart.figure.to_json() and "62.5%" not in chart.figure.to_json()


def test_a_small_group_of_one_attribute_does_not_blank_the_others_ratios(report):
    headings, *rows = sheets(report("review.xlsx"))["Intersections"]
    ratios = [row[headings.index("DI")] for row in rows if not row[1].startswith("Sami")]
    assert ratios and all(isinstance(ratio, int | float) for ratio in ratios)


def test_no_overall_figure_of_an_option_moves_with_a_lone_applicants_outcome(
    fairlend, write, tmp_path
):
    loans, tables = lenders_book(rows=900), []
    for repaid in "yes", "no":
        lone = loans[:1].assign(race="Sami", credit_score=800, decision="Approved", repaid=repaid)
        file = write(pd.concat([loans, lone]).to_csv(index=False))
        options = "--protected race --outcome repaid --favorable yes --score credit_score"
        target = tmp_path / f"{repaid}.xlsx"
        assert fairlend.run("report", file, f"{options} --threshold 660 -o {target}")[0] == 0
        tables.append(sheets(target)["Options"])
    assert tables[0] == tables[1]


def test_a_private_groups_row_shows_only_its_size():
    rows = pd.DataFrame({"group": ["A", "B", "B"], "n": [50, 7, 1], "odds": 0.5})
    fields = [Field("n", "Loans", ",.0f"), Field("odds", "Odds", ".2f", applicants=1000)]
    table, _ = withheld_from([Display("Rows", rows, fields)], Limits(10, {"B": 7}, ["B"]))
    assert table.frame["n"].fillna(0).tolist() == [50, 7, 0]
    table, _ = withheld_from(
        [Display("Rows", rows.drop(columns="n"), fields[1:])], Limits(10, {"B": 7}, ["B"])
    )
    assert table.frame["odds"].isna().tolist() == [False, True, True]


@pytest.mark.parametrize(("column", "rare"), [("race", "Sami"), ("sex", "Nonbinary")])
@pytest.mark.parametrize("rows", [300, 3000])
def test_two_attributes_tables_do_not_give_a_lone_applicants_decision(
    fairlend, write, tmp_path, column, rare, rows
):
    """Whatever the applicant's decision was, some counts agree with all that the report says."""
    loans = lenders_book(rows=rows)[["race", "sex", "decision"]]
    lone = loans[:1].assign(**{column: rare}, decision="Approved")
    loans = pd.concat([loans, lone])
    options = "--protected race --decision decision --approved Approved --also sex"
    file, target = write(loans.to_csv(index=False)), tmp_path / "review.xlsx"
    assert fairlend.run("report", file, f"{options} -o {target}")[0] == 0
    book = sheets(target)
    (row,) = (row for row in book["Overview"] if str(row[1]).startswith("Female"))
    shown, spd = row[2:4]
    assert spd == "–" and row[4] and shown == round(shown, 1 if rows == 300 else 2)
    assert {row[4] for row in book["Every attribute"] if row[1] == "Female"} <= {"–"}

    counts = loans["decision"].eq("Approved").groupby(loans["sex"]).agg(["sum", "size"])
    (_, women), (_, men) = counts.loc["Female"], counts.loc["Male"]
    for total in counts["sum"][["Female", "Male"]].sum() + np.array([-1, 0, 1]):
        approved = np.arange(total)
        ratios = approved / women / ((total - approved) / men)
        assert shown in ratios.round(1 if rows == 300 else 2)


def test_a_change_over_time_does_not_give_a_withheld_period(fairlend, write, tmp_path):
    loans = lenders_book(rows=1500)[["race", "decision"]]
    loans["year"] = np.repeat([2022, 2023, 2024], [400, 500, 600])
    early = loans[loans["race"] == "Black"][:3].assign(year=2021)
    options = "--protected race --decision decision --approved Approved --by year"
    for few in early, early.assign(year=None):  # in a period of their own, or in none
        file, target = write(pd.concat([loans, few]).to_csv(index=False)), tmp_path / "review.xlsx"
        assert fairlend.run("report", file, f"{options} -o {target}")[0] == 0
        book = sheets(target)
        periods = {row[0]: row[3] for row in book["Over time"] if row[1] == "Black"}
        changes = {row[1]: row[3] for row in book["Changes over time"] if row[0] == "Black"}
        assert isinstance(periods["2022"], str) and isinstance(changes["2022"], str)
        assert periods["2023"] > 0 and changes["2023"] > 0


def test_the_ranked_branches_do_not_give_a_tiny_one_away(fairlend, write, tmp_path):
    loans = lenders_book(rows=2400)[["race", "decision"]].query("race in ('Black', 'White')")
    loans["branch"] = np.resize([*"AAABBC"], len(loans))
    tiny = loans[loans["race"] == "Black"][:3].assign(branch="D")
    options = "--protected race --decision decision --approved Approved --by branch"
    file, target = write(pd.concat([loans, tiny]).to_csv(index=False)), tmp_path / "review.xlsx"
    assert fairlend.run("report", file, f"{options} --against-rest A -o {target}")[0] == 0
    assert {row[0]: isinstance(row[3], str) for row in sheets(target)["Peers"][1:]} == {
        "A": False,
        "B": False,
        "C": True,
    }


def test_the_searchs_accuracy_does_not_move_with_a_lone_applicants_outcome(
    fairlend, write, tmp_path
):
    loans, accuracies = lenders_book(rows=900), set()
    options = "--protected race --outcome repaid --favorable yes --score credit_score"
    for repaid in "yes", "no":
        # This row is held out, so its outcome trains nothing.
        lone = loans[:1].assign(race="Sami", credit_score=800, repaid=repaid)
        file = write(pd.concat([loans[:HELD_OUT], lone, loans[HELD_OUT:]]).to_csv(index=False))
        more = f"--threshold 660 --test-size 0.3 --accept-loss 0.1 -o {tmp_path / 'r.xlsx'}"
        assert fairlend.run("report", file, f"{options} {more}")[0] == 0
        headings, baseline, _ = sheets(tmp_path / "r.xlsx")["The alternative, judged"]
        accuracies.add(baseline[headings.index("Accuracy")])
    assert len(accuracies) == 1


def test_a_default_report_is_the_same_whatever_a_lone_applicant_was_told(fairlend, write, tmp_path):
    loans, books = lenders_book(rows=900).drop(columns=["repaid", "credit_score"]), []
    loans["rate"] = np.random.default_rng(0).normal(7, 0.5, 900).round(2)
    loans["denial_reason"] = np.where(loans["decision"] == "Declined", "debt", "")
    for decision, reason in ("Approved", ""), ("Declined", "debt"):
        lone = loans[:1].assign(race="Sami", decision=decision, denial_reason=reason)
        file, target = write(pd.concat([loans, lone]).to_csv(index=False)), tmp_path / "r.xlsx"
        assert fairlend.run("report", file, f"--protected race {DECISION} -o {target}")[0] == 0
        books.append(sheets(target))
    of_the_record = [
        "Groups",
        "Price differences",
        "Prices by group",
        "Recorded reasons for denial",
    ]
    assert [books[0][name] for name in of_the_record] == [books[1][name] for name in of_the_record]
    first, second = ([row for row in book["Overview"] if row[0] == "race"] for book in books)
    assert first == second
    first, second = ([row for row in book["Summary"] if "loans that" in str(row)] for book in books)
    assert first == second != []


def test_who_has_an_outcome_does_not_say_whether_a_lone_applicant_was_approved(
    fairlend, write, tmp_path
):
    loans, books = lenders_book(rows=150).dropna().query("decision != 'Withdrawn'"), []
    for decision in "Approved", "Declined":
        book = pd.concat([loans, loans[:1].assign(race="Sami", decision=decision)])
        book["repaid"] = book["repaid"].where(book["decision"] == "Approved")
        file, target = write(book.to_csv(index=False)), tmp_path / "r.xlsx"
        assert (
            fairlend.run(
                "report", file, f"--protected race {DECISION} {OUTCOME} {SCORE} -o {target}"
            )[0]
            == 0
        )
        books.append(sheets(target))
    first, second = (
        [
            (title, row)
            for title, rows in book.items()
            for row in rows
            if re.search("'Sami", str(row)) and "Sami" not in str(rows[0])
        ]
        for book in books
    )
    assert first == second and {"Calibration", "Overview"} <= dict(first).keys()
    first, second = (
        re.findall(r"\d+% of applicants have no", str(book["Summary"])) for book in books
    )
    assert first == second != []


def test_a_flag_that_one_applicant_could_turn_is_withheld_with_its_ratio():
    cells = pd.DataFrame(
        {
            "segment": [*"MMMX"],
            "group": ["White", "Near", "Far", "White"],
            "n": [100, 88, 100, 2],
            "rate": [0.71, 0.568, 0.3, 0],
            "finding": ["reference", "flagged", "flagged", "too few rows"],
        }
    )
    cells["di"], fields = cells["rate"] / 0.71, [Field("di", "DI", ".3f"), Field("finding", "")]
    table, _ = withheld_from([Display("Cells", cells, fields)], Limits(10, {}))
    assert table.frame["finding"].tolist() == ["reference", "–", "flagged", "too few rows"]


def test_no_adjusted_p_or_reason_depends_on_a_tiny_group(fairlend, write, tmp_path):
    counts = {"White": (179, 221), "Hispanic": (60, 89), "Black": (45, 87)}
    rows = [
        (race, at < approved) for race, (approved, size) in counts.items() for at in range(size)
    ]
    books = []
    for is_approved in True, False:
        loans = pd.DataFrame([*rows, *[("Sami", is_approved)] * 3], columns=["race", "approved"])
        reasons = pd.Series(np.where(loans["race"] == "Sami", "fraud", "debt"))
        file = write(
            loans.assign(denial_reason=reasons.mask(loans["approved"])).to_csv(index=False)
        )
        options = f"--protected race --decision approved --approved true -o {tmp_path}/r.xlsx"
        assert fairlend.run("report", file, options)[0] == 0
        books.append(sheets(tmp_path / "r.xlsx"))
    for title in "Groups", "Recorded reasons for denial":
        assert books[0][title] == books[1][title]


def test_another_attributes_figures_do_not_depend_on_a_tiny_groups_decisions(
    fairlend, write, tmp_path
):
    """A rounded DI that did depend on them would give them away wherever it lay near a boundary."""
    loans = lenders_book(rows=3000)[["race", "sex", "income", "decision"]]
    seen = []
    for decision in "Approved", "Declined":
        few = loans[:9].assign(race="Sami", sex="Male", decision=decision)
        file, target = write(pd.concat([loans, few]).to_csv(index=False)), tmp_path / "r.xlsx"
        options = f"--protected race {DECISION} --also sex --control income -o {target}"
        assert fairlend.run("report", file, options)[0] == 0
        book = sheets(target)
        rows = [*book["Overview"], *book["Every attribute"]]
        seen.append([row for row in rows if str(row[1]).startswith("Female")])
        assert "leave out the groups by race that are too small" in str(book["Summary"])
    assert seen[0] == seen[1] != []


def test_the_totals_of_neither_attribute_give_a_small_intersection_away(fairlend, write, tmp_path):
    loans = lenders_book(rows=900)[["race", "sex", "decision"]]
    group = loans[:64].assign(race="Sami", sex=["Male"] * 4 + ["Female"] * 60)
    file, target = write(pd.concat([loans, group]).to_csv(index=False)), tmp_path / "r.xlsx"
    options = f"--protected race {DECISION} --also sex -o {target}"
    assert fairlend.run("report", file, options)[0] == 0
    rows = [row for row in sheets(target)["Intersections"] if row[0] in ("Female", "Male")]
    hidden = [row[:2] for row in rows if row[3] == "–"]
    # Two groups by two sexes, so one applicant could move round the square and change no total.
    assert len(hidden) == 4 < len(rows) and len({group for _, group in hidden}) == 2


@pytest.mark.parametrize("column", ["race", "sex", "income"])
def test_three_applicants_with_a_blank_cannot_be_had_by_subtraction(
    fairlend, write, tmp_path, column
):
    loans = lenders_book(rows=300)[["race", "sex", "income", "decision"]]
    books = []
    for decision in "Approved", "Declined":
        few = loans[:3].assign(race="Black", decision=decision).assign(**{column: None})
        file, target = write(pd.concat([loans, few]).to_csv(index=False)), tmp_path / "r.xlsx"
        options = f"--protected race {DECISION} --also sex --control income -o {target}"
        assert fairlend.run("report", file, options)[0] == 0
        books.append(sheets(target))
    first, second = books
    if column == "race":  # nothing that is said of the record depends on them
        assert all(first[name] == second[name] for name in ("Every attribute", "Overview"))
        assert "have no race" in str(first["Summary"])
        assert "Their approval rate" not in str(first["Summary"])
    elif column == "sex":
        assert [row[4] for row in first["Every attribute"] if row[1] == "Female"] == ["–"]
    else:
        (row,) = (row for row in first["Odds ratios"] if row[0] == "Black")
        assert row[2] == "–"
