"""Every attribute against every outcome."""

from functools import partial

import numpy as np
import pandas as pd

from fairness_core.inspection.vocabulary import ProtectedClass
from fairness_core.measure.disparity import TOO_FEW
from fairness_core.questions import law
from fairness_core.questions.audit.controls.words import with_notes
from fairness_core.questions.audit.disparity.result import Audit
from fairness_core.questions.audit.overview.charts import frequency_figure
from fairness_core.questions.audit.overview.result import Overview, Pair
from fairness_core.questions.privacy import concealing_decimals
from fairness_core.render import wording
from fairness_core.render.display import SIGNED_POINTS, Display, Field
from fairness_core.render.fields import NOTE, matrix_display
from fairness_core.render.parts import Chart, Parts, Text, aside

_ADJUSTED = ["effect", "effect_low", "effect_high", "note"]


def present_overview(overview: Overview) -> Parts:
    """Present the overview's finding and table, and warn of any pair that is not shown."""
    if not overview.pairs:
        return [Text("Add an outcome to see every attribute against it.", "info")]
    band = overview.screening
    at_cutoff = overview.roles.score and overview.roles.score.as_outcome
    meanings = dict.fromkeys(
        f"{pair.outcome.meaning} ({'the baseline' if pair.outcome == at_cutoff else 'on record'})"
        for pair in overview.pairs
    )
    left_out: dict[str, list[str]] = {}
    for pair in overview.pairs:
        if pair.problem:
            left_out.setdefault(pair.problem, []).append(pair_title(pair))
    return [
        Text(overview_finding(overview), "lead"),
        f"The table compares how often each group has this result: {'; '.join(meanings)}.",
        _overview_display(overview),
        aside(
            f"Flagged: DI outside {band.low:g} to {band.high:g}. No what-if changes this table.",
            _about_the_controls(overview),
            about_the_rounding(overview),
        ),
        *(
            Text(f"Not shown: {', '.join(titles)}. {why}", "warning")
            for why, titles in left_out.items()
        ),
    ]


def pair_title(pair: Pair) -> str:
    return f"{pair.outcome.column} by {pair.attribute.name}"


def present_pair(pair: Pair, classes: list[ProtectedClass]) -> Parts:
    """Present one attribute's groups by one outcome's categories, as a chart and a table."""
    if pair.frequencies is None:
        return [Text(pair.problem, "warning")]
    return [
        Chart(frequency_figure(pair.frequencies), "Outcomes by group"),
        matrix_display(pair_title(pair), pair.frequencies, "Group", ",.0f"),
        aside(*law.laws_covering(classes), law.AS_OF if classes else ""),
    ]


def overview_finding(overview: Overview) -> str:
    """Say which attributes were compared, and which of their groups are flagged."""
    pairs = [pair for pair in overview.first_pairs if pair.audit]
    if not pairs:
        return "No attribute can be compared."
    flagged = dict.fromkeys(
        _flagged_group(pair.audit, group, len(pairs) > 1, overview.is_rounded(pair))
        for pair in pairs
        if pair.audit
        for group in pair.audit.flagged()
    )
    attributes = [f"by {wording.plain_name(pair.attribute.name)}" for pair in pairs]
    compared = f"Applicants were compared {wording.in_series(attributes)}."
    if not flagged:
        return f"{compared} No group with enough rows is flagged."
    return f"{compared} Flagged for review: {wording.in_series(list(flagged))}."


def _flagged_group(audit: Audit, group: int, with_attribute: bool, is_rounded: bool) -> str:
    cohort = audit.cohort
    by = f" (by {wording.plain_name(cohort.attribute)})" * with_attribute
    size = (
        f", at {audit.table()['di'][group]:.2f} times the rate for "
        f"{wording.people(cohort.titles[cohort.reference])}"
    )
    return f"{wording.people(cohort.titles[group])}{by}{'' if is_rounded else size}"


def about_the_rounding(overview: Overview) -> str:
    """Say how and why the other attributes' figures differ from the dashboard's, if they do."""
    protected = overview.roles.protected
    name = wording.plain_name(protected.name)
    has_others = any(pair.attribute != protected for pair in overview.pairs)
    remarks = {
        f"Here only the figures by {name} are exact. The others are rounded or withheld, since a "
        "group that is too small to show could be worked out from them.": overview.has_a_handful,
        f"The other attributes leave out the groups by {name} that are too small to show.": bool(
            overview.private
        ),
    }
    return " ".join(wording.those_that_apply(remarks)) if has_others else ""


def _rounded(audit: Audit, group: int) -> dict[str, float]:
    """Return a group's DI, rounded until no one applicant shows in it, and no SPD."""
    table, pair = audit.table(), [group, audit.cohort.reference]
    decimals = concealing_decimals(table["n"][pair].min() * table["rate"][pair[1]])
    return {"di": round(table["di"][group], decimals) if decimals else np.nan, "spd": np.nan}


def _about_the_controls(overview: Overview) -> str:
    names = [name for adjusted in overview.adjusted.values() for name in adjusted.controls.names]
    return (
        f"The gap after controls allows for {wording.in_series(list(dict.fromkeys(names)))}, on "
        "the rows that have them all. No attribute is a control for itself."
        if names
        else ""
    )


def _overview_display(overview: Overview) -> Display:
    """Lay out a row for each group against its reference, with three columns for each outcome."""
    pairs = overview.pairs
    outcomes = list(dict.fromkeys(pair.outcome for pair in pairs))
    rows: dict[tuple[str, str], dict[str, object]] = {}
    for pair in pairs:
        if pair.audit is None:
            continue
        cohort, at = pair.audit.cohort, outcomes.index(pair.outcome)
        adjusted = None if at else overview.adjusted.get(pair.attribute)
        for group in cohort.others:
            both = f"{cohort.titles[group]} / {cohort.titles[cohort.reference]}"
            row = rows.setdefault(
                (pair.attribute.name, both), {"attribute": pair.attribute.name, "groups": both}
            )
            figures = pair.audit.table().loc[group, ["n", "di", "spd", "finding"]].to_dict()
            figures |= _rounded(pair.audit, group) if overview.is_rounded(pair) else {}
            row |= {f"{name} {at}": figure for name, figure in figures.items()}
            row |= with_notes(adjusted.groups).loc[group, _ADJUSTED].to_dict() if adjusted else {}
    fields = [Field("attribute", "Attribute"), Field("groups", "Group / reference")]
    di_spec, blank = (".4g", "–") if overview.has_a_handful else (".4f", wording.UNDEFINED)
    for at, outcome in enumerate(outcomes):
        figure = partial(Field, blank=blank, help=outcome.meaning, applicants=f"n {at}")
        fields += [
            figure(f"di {at}", f"{outcome.column}: DI", di_spec),
            figure(f"spd {at}", f"{outcome.column}: SPD", "+.4f"),
            Field(f"finding {at}", "Finding"),
        ]
    if overview.adjusted:
        after = Field(
            "effect", f"{outcomes[0].column}: gap after controls", SIGNED_POINTS, SIGNED_POINTS
        )
        fields[5:5] = [after, NOTE]
    audited = {outcomes.index(pair.outcome) for pair in pairs if pair.audit}
    sizes = (f"n {at}" for at in range(len(outcomes)))
    keys = dict.fromkeys([*(field.key for field in fields), *_ADJUSTED, *sizes])
    frame = pd.DataFrame(rows.values(), columns=list(keys))
    texts = {field.key: "" for field in fields if field.spec is None}
    # Nobody with an outcome counts as few, so that a report does not tell which it is.
    for at in audited:
        texts[f"finding {at}"], frame[f"n {at}"] = TOO_FEW, frame[f"n {at}"].fillna(1)
    frame = frame.astype(dict.fromkeys(texts, object)).fillna(texts).assign(n=frame["n 0"])
    return Display("Overview", frame, fields)
