"""What a reader must know of a review itself: its recommendation, and where it came from."""

from itertools import chain

from fairness_core.base.errors import quoted
from fairness_core.data import vocabulary
from fairness_core.evaluation.study import Study
from fairness_core.present import wording
from fairness_core.present.wording import joined
from fairness_core.scenario import File, Review
from fairness_core.topics.audit_choices import own_outcomes


def recommendation(review: Review) -> str:
    return (
        f"Recommended: {review.recommended}. {review.reason}".strip() if review.recommended else ""
    )


def carried_over(review: Review) -> str:
    """A warning, if the data in use is not what the review was made on."""
    origin, source = review.first_made_on, review.scenario.source
    if origin is None or not isinstance(source, File) or origin.digest == source.digest:
        return ""
    return (
        f"This review was made on different data: {quoted(origin.name)}, with digest "
        f"{origin.digest[:12]}. Every number is worked out afresh on {quoted(source.name)}."
    )


def changed_figures(review: Review, study: Study) -> str:
    """For a review in format 1, each corrected method that bears on its figures."""
    if review.migrated_from is None:
        return ""
    roles, outcome = study.roles, study.roles.outcome
    by_default = [one for one in own_outcomes(roles) if one.favorable and not one.unfavorable]
    labels = (study.table.column(one.column).categories().labels for one in by_default)
    is_undecided = not study.table.layout and any(map(vocabulary.is_undecided, chain(*labels)))
    was_small = study.dataset.training.sizes.sum(axis=1) < study.screening.min_group_size
    corrections = {
        "The baseline and the starting threshold are now the lender's cutoff, which was not saved "
        "then, and thresholds that were in force are a what-if and not a finding.": roles.score,
        "Profit is no longer shown, since the outcome is not repayment.": (
            outcome and not roles.has_repayment
        ),
        "Withdrawn applications and running loans are now left out.": is_undecided,
        "A group's size is now judged on all its rows, and not on its training rows.": (
            was_small & study.compared
        ).any(),
        "A model now sets aside codes and far-out values, and more columns that give away the "
        "outcome or the group.": (
            isinstance(review.scenario.source, File) and study.dataset.trains_a_model
        ),
        "Rows are now held out whatever their group, and boosted trees are fitted anew.": (
            study.settings.split.test_size != 0 or review.scenario.model.kind == "boosted"
        ),
        "Presets and fixes by group now approve the baseline's share of applicants.": (
            study.cutoff_rule == "same-approvals"
        ),
        "Rows with a blank control are now left out of that "
        "regression.": review.scenario.audit.controls,
        "Prices are now compared on loans that were made.": review.scenario.audit.price,
        "Options are now judged on the held-out rows.": review.scenario.show_training,
    }
    if not (changes := wording.those_that_apply(corrections)):
        return ""
    return joined(f"Some figures differ from when {review.saved_by} saved this review.", *changes)
