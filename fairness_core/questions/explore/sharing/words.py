"""Explore as one HTML file that stays live, offline and with no Python."""

from markupsafe import Markup

from fairness_core.measure.bands import FEWEST_IN_A_BAND
from fairness_core.questions.analysis import Analysis
from fairness_core.questions.audit.estimates.words import how_estimated
from fairness_core.questions.explore.panel.feed import Feed
from fairness_core.questions.explore.panel.words import whose_numbers
from fairness_core.questions.explore.sharing.result import Shared, share
from fairness_core.render import wording
from fairness_core.render.web import PANEL_SCRIPTS, as_json, asset, page
from fairness_core.render.wording import joined
from fairness_core.scenario import Policy

SCRIPTS = (*PANEL_SCRIPTS, "offline.js")
_BANDS = (
    "At each penalty, any two exact counts of a group's outcomes differ by at least "
    f"{FEWEST_IN_A_BAND} of its applicants, or by none. Everything between is interpolated from "
    "those counts, and marked as approximate. The position that it opens on and the baseline are "
    f"exact, unless one is within {FEWEST_IN_A_BAND} of a group's applicants of the other, or of "
    "approving or denying them all. Then its approvals are exact and its outcomes are "
    "interpolated. At penalties that were not saved or pinned, every outcome is approximate."
)


def shared_page(analysis: Analysis) -> bytes:
    """Return the Explore page as one HTML file that works offline."""
    shared, study = share(analysis), analysis.study
    body = Markup(
        '<h1>What does fairness cost?</h1><p class="fl-whose">{}</p>{}'
        "<h2>What this file holds</h2><p>{}</p><h2>What the words mean</h2><dl>{}</dl>"
    ).format(
        whose_numbers(study),
        panel_html(shared),
        contents(shared),
        Markup().join(
            Markup("<dt>{}</dt><dd>{}</dd>").format(*entry) for entry in wording.GLOSSARY.items()
        ),
    )
    return page("What does fairness cost?", body, ("panel.css",), SCRIPTS)


def panel_html(shared: Shared) -> Markup:
    """Return the live panel's HTML, with the data for every position embedded as JSON."""
    scenario, feed = shared.analysis.scenario, Feed("shared", shared.groups, with_amounts=False)
    # A policy can name a group that is left out, so each goes by a key.
    keys = {
        policy: policy.preset
        if policy == Policy(preset=policy.preset) and policy.preset != "custom"
        else str(at)
        for at, policy in enumerate(shared.positions)
    }
    curves = feed.curves(shared.sliders, shared.frontier, shared.axes)
    curves["choices"] = None
    if not curves["takesPenalty"]:
        curves["words"]["penalty"] = (
            "There is no penalty here, since the score came with no features."
        )
    for series in curves["charts"]["moves"] if curves["charts"] else ():
        for move in series:
            move["policy"] = {"key": keys[Policy(**move["policy"])]}
    positions = {
        keys[policy]: feed.position(position, scenario.asked_payoffs)
        for policy, position in shared.positions.items()
    }
    # A lambda that was typed becomes one more point on the penalty slider.
    if extra := positions[keys[scenario.policy]]["extraStop"]:
        curves["stops"].append(extra)
        curves["stops"].sort(key=lambda point: point["penalty"])
    everything = {
        "curves": curves,
        "positions": {
            key: position | {"extraStop": None, "byFold": []} for key, position in positions.items()
        },
        "opening": {"policy": keys[scenario.policy], "penalty": shared.analysis.current.penalty},
    }
    return Markup('{}<script type="application/json" class="lp-data">{}</script>').format(
        Markup(asset("panel.html")), Markup(as_json(everything))
    )


def contents(shared: Shared) -> str:
    """Say what a reader of the shared file can learn from it, and what they cannot."""
    study, start = shared.analysis.study, shared.sliders.start
    roles, left_out = study.roles, len(study.cohort.groups) - len(shared.groups)
    source = study.table.origin.name if study.table.origin.is_built_in else "a loan file"
    return joined(
        f"It holds counts from {source}, by {wording.plain_name(roles.protected.name)} and "
        "outcome, at up to about 200 thresholds for each fairness penalty. It holds no applicant's "
        "row, and sends nothing anywhere.",
        "" if study.table.origin.is_built_in else _BANDS,
        f"The baseline is {wording.no_fix_name(study)}.",
        wording.penalty_model(start),
        wording.like_for_like(study),
        f"It covers only rows with {roles.scope}." if roles.scope else "",
        "Groups that are too small to show are left out of it, and so of its accuracy, profit and "
        f"overall approvals. There {'is one' if left_out == 1 else f'are {left_out}'}."
        if left_out
        else "",
        "Profit is left out, since it would give loan amounts away." if roles.amount else "",
        how_estimated(study.cohort),
        wording.outcome_caution(study),
    )
