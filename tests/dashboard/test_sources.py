"""Moving between uploads, examples, simulated data and saved reviews loses no work."""

import pandas as pd
import pytest

from fairness_core import Review, Scenario
from fairness_core.data.examples import EXAMPLES
from fairness_core.scenario import Pin
from tests.dashboard.driver import Dashboard, pin
from tests.files.samples import HEADER, ROWS, workbook
from tests.helpers import random_loans
from tests.saved_files import LOANS, REVIEW


def test_a_chosen_feature_that_becomes_the_attribute_stops_being_one():
    scenario = Scenario().with_setting("roles.features", ["income", "purpose"])
    dashboard = Dashboard(scenario=scenario).go("data").set("Protected attribute", "purpose")
    assert dashboard.scenario.roles.features == ("income",)


def test_neither_an_example_nor_a_bad_upload_displaces_an_upload(write):
    dashboard = Dashboard().open_file(LOANS)
    opened = dashboard.scenario
    assert "loans.csv" not in dashboard.click(EXAMPLES["german-credit"].title).sidebar
    assert dashboard.click("Go back to loans.csv").scenario == opened
    assert "The file is binary" in dashboard.upload(write(bytes(range(256)) * 9, "photo.csv")).text
    assert (dashboard.scenario, "loans.csv" in dashboard.sidebar) == (opened, True)
    assert sum(int(row[1]) for row in dashboard.go("audit").tables["Groups"]) == 300


def test_a_workbook_with_two_tables_asks_which(write):
    file = write(workbook(First=[HEADER, *ROWS[:40]], Second=[HEADER, *ROWS]), "loans.xlsx")
    dashboard = Dashboard().go("data").upload(file)
    assert "holds several tables" in dashboard.text
    dashboard.set("Sheet", "Second").set("Favorable values", ["1"]).confirm()
    assert "60 applicants in use" in dashboard.text


def test_the_simulator_and_the_examples():
    dashboard = Dashboard().go("data").set("Start from", "Three groups at 0.7, 0.5 and 0.3")
    assert [row[1] for row in dashboard.set("Applicants", 900).tables["Group sizes"]] == ["300"] * 3
    fannie_mae = next(example for example in EXAMPLES.values() if "Fannie Mae" in example.title)
    assert "two-way counts" in dashboard.click(fannie_mae.title).go("explore").text


def test_a_file_with_no_protected_attribute_asks_for_one(write):
    frame = pd.DataFrame(random_loans(0)).rename(columns={"g": "term", "y": "repaid"})
    dashboard = Dashboard().go("data").upload(write(frame.to_csv(index=False), "terms.csv"))
    assert "Choose the protected attribute" in dashboard.text
    assert dashboard.widget("Confirm").disabled
    assert "is waiting for your answers" in dashboard.go("audit").text
    assert "repaid = 1" in dashboard.go("data").set("Protected attribute", "term").confirm().sidebar


def test_a_review_goes_on_with_next_quarters_file(write):
    newer = write(pd.read_csv(LOANS)[20:].to_csv(index=False), "newer.csv")
    dashboard = Dashboard().open_file(newer).go("report").upload(REVIEW, "saved review")
    assert "made on different data" in dashboard.click("Go on with newer.csv").text
    assert [row[0] for row in dashboard.tables["Options"]] == ["Baseline", "Penalty", "Odds"]


@pytest.mark.parametrize(("content", "cause"), [('{"version": 9}', "newer"), ("{", "damaged")])
def test_a_bad_review_leaves_the_current_work(write, content, cause):
    dashboard = pin(Dashboard().go("report"), "Mine")
    assert cause in dashboard.upload(write(content, "review.json"), "saved review").text
    assert [row[0] for row in dashboard.tables["Options"]] == ["Baseline", "Mine"]


def test_opening_a_review_can_be_undone_and_never_overfills_the_pins(write):
    dashboard = Dashboard().go("report").set("Title", "Mine")
    pins = [Pin(name=f"Pin {at}", scenario=Scenario()) for at in range(12)]
    theirs = Review(title="Theirs", scenario=Scenario(penalty=1), pins=pins)
    dashboard.upload(file := write(theirs.to_json(), "review.json"))
    assert (dashboard.widget("Title").value, dashboard.scenario.penalty) == ("Theirs", 1)
    dashboard.click("Undo")
    assert (dashboard.widget("Title").value, dashboard.scenario.penalty) == ("Mine", 0)

    assert "A review holds 12 options" in pin(dashboard, "One more").upload(file).text
    assert dashboard.widget("Title").value == "Mine"
