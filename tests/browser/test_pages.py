"""Audit, Compare fixes, Stakeholders, Calibration and Individuals."""

import pandas as pd

from fairness_core import Analysis, open_builtin, open_table
from fairness_core.data.examples import starting_scenario
from fairness_core.scenario import Example
from tests.browser import driver
from tests.browser.screen import check_against_core, linked_scenario
from tests.published import FANNIE_MAE


def test_fannie_mae_from_the_bundled_counts(visit):
    visitor = visit().open("data").click("Examples", "tab").click("Fannie Mae 2008")
    visitor.go("Audit").click("For whom?", "tab")
    chosen = None
    for _, reference, outcome, group, di, spd in FANNIE_MAE:
        if reference not in ("Male", chosen):
            chosen = reference
            visitor.click("Is there a gap?", "tab").click(reference, "radio").click(
                "For whom?", "tab"
            )
        row = next(row for row in visitor.rows("Overview") if row[1] == f"{group} / {reference}")
        assert (row[2:4] if outcome == "ltv" else row[5:7]) == [f"{di:.4f}", f"{spd:+.4f}"]


def test_fannie_mae_from_the_full_file_with_its_lesson_and_live_panel(visit, file_a):
    with driver.serving(file_a) as server:
        visitor = visit(server).open("lessons")
        visitor.pick("Lesson", "8. Fannie Mae 2008").click("Next").click("Next").click("Next")
        assert "the File A that you have open" in visitor.text
        visitor.open().settled().type("Lambda, typed", 0.1).settled()
        _, core = check_against_core(
            visitor, Analysis(open_table(file_a), linked_scenario(visitor))
        )
        assert (core.current.penalty, core.study.cohort.size > 1_900_000) == (0.1, True)


def test_an_intersection_becomes_the_attribute_and_tables_download(visit):
    visitor = (
        visit().open("audit").click("For whom?", "tab").pick("Cross the groups with", "purpose")
    )
    visitor.click("Use this intersection").click("Is there a gap?", "tab")
    assert "group × purpose" in visitor.sidebar
    with visitor.page.expect_download() as download:
        visitor.page.get_by_role("button", name="CSV").first.click()
    table = pd.read_csv(download.value.path())
    assert (len(table), table["n"].sum()) == (8, 20_000)


def test_fixes_and_choices_are_adopted_with_their_numbers(visit):
    visitor = visit().open("compare", starting_scenario(Example(name="german-credit")))
    rows = {row[0]: row for row in visitor.rows("Fixes at the target gap")}
    assert len(rows) == 5
    for method in "Reweighing", "Thresholds by group", "Drop proxies":
        tiles = (
            visitor.click(method)
            .go("Explore")
            .settled()
            .page.locator(".lp-tile b")
            .all_inner_texts()
        )
        assert [*tiles[4:6], *tiles[2:4]] == [
            rows[method][3],
            rows[method][4],
            *rows[method][6:8],
        ]
        visitor.go("Compare fixes")
    assert "goes from" in visitor.click("No fix").click("Does reweighing", "tab").text
    nash = next(
        row for row in visitor.go("Stakeholders").rows("Choices") if row[0] == "Nash bargaining"
    )
    visitor.click("Nash bargaining").go("Explore").settled()
    assert visitor.page.locator('[data-show="profit"]').inner_text() == nash[2]


def test_hmda_opens_on_the_record_beside_a_stand_in_with_no_profit(visit, shared):
    file = shared / "data/hmda/lar_2014_2017_sample.csv.gz"
    with driver.serving(file, "--protected", "applicant_race_1") as server:
        visitor = visit(server).open().settled()
        assert "a stand-in model's, and not the lender's" in visitor.text
        assert "a ratio of 0.787, flagged" in visitor.text
        tiles = visitor.page.locator("[data-show=profit], [data-show=sentence]").all_inner_texts()
        assert (tiles[0].split()[0], tiles[1]) == ("Baseline:", "–")
        assert "which loans were repaid" in visitor.go("Stakeholders").text


def test_a_point_on_the_joint_frontier_is_adopted(visit):
    visitor = visit().open("compare")
    point = (
        visitor.page.locator(".js-plotly-plot .scatterlayer .trace")
        .nth(2)
        .locator(".point")
        .nth(15)
    )
    point.click(force=True)
    penalty = linked_scenario(visitor.wait()).penalty
    assert linked_scenario(visitor.click("No fix")).penalty == 0 < penalty
    point.scroll_into_view_if_needed()
    point.click(force=True)
    assert linked_scenario(visitor.wait()).penalty == penalty


def test_a_search_is_cancelled_run_again_and_adopted(visit):
    visitor = (
        visit()
        .open("compare?tab=Search+for+an+alternative")
        .type("Loss to accept, in points of accuracy", 8)
    )
    search = visitor.page.get_by_role("button", name="Search", exact=True)
    search.click()
    assert "ound" not in visitor.click("Cancel").text
    search.click()
    assert "Found:" in visitor.wait().text
    gap = visitor.rows("The alternative, judged")[1][1].split()[0]
    assert f"gap {gap} points" in visitor.click("This alternative").text


def test_profit_by_loan_amount_reaches_explore(visit):
    visitor = (
        visit()
        .open("stakeholders")
        .pick("Times the loan amount in", "loan_amount")
        .go("Explore")
        .settled()
    )
    scenario = linked_scenario(visitor)
    visitor.hold(visitor.threshold_slider(0), 0.8)
    screen, _ = check_against_core(visitor, Analysis(open_builtin(scenario.source), scenario))
    assert screen["tiles"]["profitNote"] == "+0.1 or -0.2 × amount"


def test_the_theorem_by_hand_and_one_applicant(visit):
    visitor = (
        visit().open("calibration").click("Try to have them all", "tab").click("Equalized odds")
    )
    assert [row[-1] for row in visitor.rows("Made-up groups")][:3] == [
        "does not hold",
        "holds",
        "does not hold",
    ]
    assert {row[-1] for row in visitor.click("Equal base rates").rows("Made-up groups")} == {
        "holds"
    }
    assert "approved by the model" in visitor.go("Individuals").click("One applicant", "tab").text
    visitor.page.get_by_role("spinbutton", name="credit").fill("500")
    visitor.page.keyboard.press("Enter")
    assert "denied by the model" in visitor.wait().text
