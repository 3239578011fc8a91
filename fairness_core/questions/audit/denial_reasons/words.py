"""The reasons for denial that the lender recorded."""

from fairness_core.questions.audit.denial_reasons.result import NONE_RECORDED, DenialReasons
from fairness_core.render.fields import denial_headings, matrix_display
from fairness_core.render.parts import Parts, aside
from fairness_core.render.wording import in_series


def present_denial_reasons(reasons: DenialReasons) -> Parts:
    """Name the most common reason for denial, and show each reason's share by group."""
    cohort, shares = reasons.audit.cohort, reasons.shares
    if shares.empty and reasons.denied.any():
        return ["No group has enough denials for their reasons to be shown."]
    if shares.drop(NONE_RECORDED, errors="ignore").empty:
        return [f"No denial has a reason in {in_series(reasons.columns)}."]
    table = shares.set_axis(denial_headings(cohort.titles, reasons.denied), axis=1)
    # A group with no denial counts as one with few, so that a report's dashes do not tell which.
    denied = reasons.denied.clip(1)
    return [
        "The most common reason on record for a denial is: "
        f"{shares.drop(NONE_RECORDED, errors='ignore').index[0]}.",
        matrix_display("Recorded reasons for denial", table, "Reason", ".0%", denied),
        aside(
            f"These are the lender's own, from {in_series(reasons.columns)}. A denial "
            "can have several."
        ),
    ]
