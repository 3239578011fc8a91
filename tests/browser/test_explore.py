import numpy as np
import pandas as pd
import pytest

from fairness_core import Analysis, Scenario, open_builtin, open_table
from fairness_core.data.simulator import PRESETS
from fairness_core.scenario import Model
from tests.browser import driver
from tests.browser.screen import (
    READ,
    check_against_core,
    check_link_matches_screen,
    linked_scenario,
)
from tests.helpers import lenders_book, random_loans


def core_for(scenario):
    return Analysis(open_builtin(scenario.source), scenario)


IS_IN_VIEW = """(parts) => parts.every((part) => {
  const { top, bottom } = part.getBoundingClientRect();
  return bottom > top && top >= 0 && bottom <= innerHeight;
})"""


def test_numbers_follow_both_sliders_before_and_after_release(visit):
    visitor, core = visit().open().settled(), core_for(Scenario())
    before, _ = check_against_core(visitor, core)
    for slider, share in [
        (visitor.penalty_slider, 0.6),
        (visitor.threshold_slider(0), 0.7),
        (visitor.threshold_slider(1), 0.35),
        (visitor.penalty_slider, 0.3),
    ]:
        if share == 0.35:
            visitor.page.get_by_label("One threshold for all").uncheck()
        url = visitor.page.url
        visitor.hold(slider, share)
        held, _ = check_against_core(visitor, core)
        assert held["tiles"]["di"] != before["tiles"]["di"]
        assert visitor.page.url == url
        before, _ = check_against_core(visitor.release(), core)
        assert before["rows"] == held["rows"]
        in_force = check_link_matches_screen(visitor, core.table)
    assert [steps[0][0] for steps in in_force.current.rule()] == pytest.approx(
        [0.7, 0.35], abs=0.02
    )
    assert "12 CFR" in visitor.text


def test_a_preset_stays_in_force_while_lambda_moves(visit):
    scenario = Scenario(source=PRESETS["Three groups at 0.7, 0.5 and 0.3"])
    visitor, core = visit().open(scenario=scenario).settled(), core_for(scenario)
    for name in "Best for each group", "Equal opportunity", "Equal approval rates":
        check_link_matches_screen(visitor.click(name).settled(), core.table)
    visitor.hold(visitor.penalty_slider, 0.5)
    _, held = check_against_core(visitor, core)
    assert np.ptp(held.current.result().rate) < 0.04
    assert (
        check_link_matches_screen(visitor.release(), core.table).scenario.policy.preset
        == "equal-rates"
    )
    visitor.hold(visitor.threshold_slider(2), 0.9)
    assert (
        check_link_matches_screen(visitor.release(), core.table).scenario.policy.preset == "custom"
    )


def test_both_ends_of_every_slider(visit):
    visitor, table = visit().open().settled(), open_builtin(Scenario().source)
    for penalty_end in 1, 0:
        visitor.hold(visitor.penalty_slider, penalty_end)
        visitor.release()
        for threshold_end, approved in (0, 1), (1, 0):
            visitor.hold(visitor.threshold_slider(0), threshold_end)
            in_force = check_link_matches_screen(visitor.release(), table)
            assert in_force.current.result().overall_rate == approved


def test_typed_values_and_the_keyboard(visit):
    visitor, table = visit().open().settled(), open_builtin(Scenario().source)
    visitor.type("Lambda, typed", 0.777).type("Threshold for group B, typed", 0.61234).settled()
    in_force = check_link_matches_screen(visitor, table)
    assert (in_force.current.penalty, in_force.current.rule()) == (0.777, (((0.61234, 1),),) * 2)
    visitor.threshold_slider(0).press("PageDown")
    visitor.penalty_slider.press("Home")
    in_force = check_link_matches_screen(visitor.wait().settled(), table)
    assert in_force.current.penalty == 0
    assert 0.5 < in_force.current.rule()[0][0][0] < 0.6


def test_a_frontier_point_is_adopted_with_its_randomized_rule(visit):
    scenario = Scenario(model=Model(criterion="equalized-odds"))
    visitor, core = visit().open(scenario=scenario).settled(), core_for(scenario)
    point = visitor.page.locator('[data-chart="frontier"] .trace').first.locator(".point").first
    point.click(force=True)
    in_force = check_link_matches_screen(visitor.wait().settled(), core.table)
    assert in_force.current.rule() == core.threshold_frontier()["rule"][0]


def test_the_scenario_survives_pages_reloads_and_back(visit):
    visitor = visit().open().settled().type("Lambda, typed", 0.5).type("Lambda, typed", 1)
    visitor.page.go_back()
    box = visitor.wait().settled().page.locator("#lp-penalty-box")
    assert box.input_value() == "0.5"
    visitor.go("Data").go("Explore").settled().page.reload()
    assert visitor.settled() and box.input_value() == "0.5"
    visitor.hold(visitor.penalty_slider, 1)
    assert linked_scenario(visitor.release()).penalty == float(box.input_value()) > 1


def test_a_damaged_link_gets_a_message(visit):
    visitor = visit().open(f"?scenario={Scenario().to_link()[:-9]}").settled()
    assert "link is damaged" in visitor.text


def test_nine_groups_fit_on_a_laptop_and_a_tablet(visit, write):
    loans = pd.DataFrame(random_loans(0, rows=3000, groups=9)).rename(
        columns={"g": "race", "y": "repaid"}
    )
    loans["race"] = [f"<b>Group</b> ![{code}](http://127.0.0.1:9/x) $a$" for code in loans["race"]]
    file = write(
        loans.drop(loans.index[loans["race"].str.contains(r"\[8")][25:]).to_csv(index=False)
    )
    visitor = visit(color_scheme="dark").open_file(file).go("Explore").settled()
    check_link_matches_screen(visitor.click("Equal opportunity").settled(), open_table(file))
    assert "<b>Group</b> ![8]" in visitor.text
    assert "too few rows" in visitor.text
    visitor.threshold_slider(8).evaluate("slider => slider.scrollIntoView({block: 'end'})")
    assert visitor.page.locator(".lp-tile, .lp-penalty, .lp-frame").evaluate_all(IS_IN_VIEW)
    visitor.page.set_viewport_size({"width": 820, "height": 1180})
    assert visitor.wait().page.locator(".lp").evaluate("lp => lp.scrollWidth <= lp.clientWidth + 1")


def test_a_lower_is_better_score_with_unknown_outcomes(visit, write):
    loans = pd.DataFrame(random_loans(1, rows=2000))
    loans = loans.assign(
        sex=loans["g"] % 2,
        risk_score=(500 - 80 * loans["x0"]).round(),
        repaid=loans["y"].where(loans["x1"] > -1),
    )
    file = write(loans[["sex", "repaid", "risk_score"]].to_csv(index=False))
    visitor = visit().open_file(file).type("The lender's cutoff", 500).go("Explore").settled()
    visitor.hold(visitor.threshold_slider(1), 0.3)
    in_force = check_link_matches_screen(visitor.release(), open_table(file))
    assert in_force.study.cohort.lower_is_better
    assert in_force.current.result().overall_rate < 0.3
    assert visitor.penalty_slider.is_disabled()


def test_the_lenders_score_is_corrected_by_each_model(visit, write):
    file = write(lenders_book(rows=1500).to_csv(index=False))
    roles = "--protected race --score credit_score --threshold 660 --outcome repaid --favorable yes"
    with driver.serving(file, *roles.split(), "--test-size", 0.3) as server:
        visitor, table = visit(server).open().settled(), open_table(file)
        for model in "Trees", "Scorecard":
            visitor.click(model).settled().hold(visitor.penalty_slider, 0.6)
            in_force = check_link_matches_screen(visitor.release(), table)
            assert in_force.current.penalty > 0
        assert "infers the group" in visitor.text
        visitor.page.get_by_label("Cutoff rule for every fix").select_option("most-profitable")
        visitor.wait().settled().page.get_by_label("One threshold for all").uncheck()
        visitor.hold(visitor.threshold_slider(0), 0.5)
        held = visitor.page.evaluate(READ)["rows"]
        in_force = check_link_matches_screen(visitor.release(), table)
        assert (in_force.study.cutoff_rule, visitor.page.evaluate(READ)["rows"]) == (
            "most-profitable",
            held,
        )
        visitor.page.get_by_text("See the model").click()
        assert "income" in {row[0] for row in visitor.wait().rows("Correction")}


def test_the_charts_are_drawn_after_their_script_failed_to_arrive(visit):
    visitor = visit(own_tab=True)
    visitor.page.route("**/plotly-*.js", lambda route: route.abort(), times=1)
    visitor.open().page.locator('[data-chart="frontier"] .point').first.wait_for()
    assert visitor.faults == []


def test_the_whole_trade_off_is_in_view_during_a_drag(visit):
    visitor = visit(viewport={"width": 1366, "height": 768}).open().settled()
    page, moving = (
        visitor.page,
        ".lp-sentence, .lp-tile, .lp-penalty, .lp-crowds section, .lp-frame",
    )
    rates = page.locator(".lp-rates").all_inner_texts()
    visitor.hold(visitor.penalty_slider, 0.5)
    assert page.locator(moving).count() == 12 and page.locator(moving).evaluate_all(IS_IN_VIEW)
    assert rates != page.locator(".lp-rates").all_inner_texts()

    law = visitor.release().page.locator("[data-show=caution]")
    assert not law.is_visible()
    visitor.click("Take the tour").click("Best for each group").settled()
    assert law.is_visible()
    page.locator('[data-choice="axes.merit"]').select_option("auc")
    assert "Step 1" in visitor.wait().settled().page.locator(".lp-tour").inner_text()

    visitor.click("End the tour")
    for width, height in (1280, 720), (390, 844):
        page.set_viewport_size({"width": width, "height": height})
        visitor.wait().threshold_slider(1).evaluate(
            "slider => slider.scrollIntoView({block: 'center'})"
        )
        assert page.locator(".lp-tile").evaluate_all(IS_IN_VIEW)
