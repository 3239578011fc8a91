"""Is there a disparity? Each applicant's outcome or decision, compared across the groups."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fairness_core.base.arrays import Bools, Floats, quotient
from fairness_core.base.caching import cached
from fairness_core.base.errors import InputError
from fairness_core.data.cohort import Cohort
from fairness_core.data.grouping import EstimatedGroups
from fairness_core.data.groups import refuse_identifiers
from fairness_core.evaluation.applicants import judged_applicants, ruled_applicants
from fairness_core.evaluation.evaluation import Evaluation
from fairness_core.evaluation.study import Study
from fairness_core.files.table import Table
from fairness_core.files.values import Categories
from fairness_core.measure.confusion import FAVORABLE, UNKNOWN, Confusion
from fairness_core.measure.counts import passes
from fairness_core.measure.disparity import (
    FLAGGED,
    JUDGED,
    NOT_FLAGGED,
    UNCLEAR,
    group_table,
    screen_groups,
)
from fairness_core.measure.levels import Levels
from fairness_core.measure.membership import Membership
from fairness_core.questions.cutoff import lacks_cutoff, require_cutoff
from fairness_core.scenario import Option, Roles, Screening, StudySettings, Subject

_STRAY_OUTCOMES = 0.01  # of the denied, who may have been lent to after all


@dataclass(frozen=True, eq=False)
class Audit:
    """One set of approvals (or favorable outcomes), compared across a cohort's groups."""

    cohort: Cohort
    approved: Bools | Floats  # by row; of outcomes alone, "approved" means favorable
    screening: Screening
    roles: Roles
    subject: Subject
    evaluation: Evaluation | None = None  # what gave the decisions, unless they are on record

    @cached()
    def result(self) -> Confusion:
        """Return each group's applicants and approvals, counted by outcome.

        The record's outcomes are as recorded. An option's include those that its study assumes.
        """
        on_record = self.cohort.confusion(self.approved)
        if not (self.evaluation and (assumed := self.evaluation.study.assumed)):
            return on_record
        completed, rows = assumed.completed_cohort(self.cohort)
        return replace(completed.confusion(self.approved[rows]), on_record=on_record)

    @property
    def is_of_a_model(self) -> bool:
        """Whether the decisions come from a model trained here, and not from the lender."""
        return self.subject in ("baseline", "option") and not self.roles.score

    @property
    def is_of_approvals(self) -> bool:
        """Whether the rates are of approvals, as opposed to outcomes such as repayment."""
        return self.subject != "outcomes" or self.roles.outcome_is_the_decision

    @property
    def has_outcomes_of_the_approved_only(self) -> bool:
        """Whether almost no denied applicant has a known outcome.

        If so, TPR and FPR would be 100% by definition.
        """
        result = self.result()
        denied = (result.total - result.approved).sum(axis=0)
        is_unseen = denied[UNKNOWN] > denied.sum() * (1 - _STRAY_OUTCOMES)
        return bool(is_unseen and result.known.any() and not self.is_of_a_model)

    @property
    def compared(self) -> Bools:
        """For each group, whether it is large enough to be judged."""
        if self.evaluation and (self.is_of_a_model or self.evaluation.penalty):
            # Such an audit holds only the judged rows, so the study decides.
            return self.evaluation.study.compared
        return self.cohort.grouping.effective_sizes >= self.screening.min_group_size

    @cached()
    def table(self) -> pd.DataFrame:
        """Return a row of rates, ratios and tests for each group; docs/api.md lists the columns."""
        groups, reference = self.cohort.groups, self.cohort.reference
        covariance = self.cohort.grouping.covariance(self.approved)
        table = group_table(
            self.result(), groups, reference, self.compared, self.screening, covariance
        )
        if isinstance(self.cohort.grouping, EstimatedGroups):
            table = self._with_usual_estimates(table, self.cohort.grouping.membership)
        undefined = ["tpr", "fpr", "accuracy"]
        if self.subject == "outcomes":
            undefined.append("precision")
        elif not self.has_outcomes_of_the_approved_only:
            return table
        return table.assign(**dict.fromkeys(undefined, np.nan))

    def _with_usual_estimates(self, table: pd.DataFrame, membership: Membership) -> pd.DataFrame:
        """Add the probability-weighted and thresholded estimates of DI to a group table.

        With no ZIP code, our estimate and the weighted one err on either side, so a finding is
        marked as unclear unless both agree.
        """
        band, reference = self.screening, self.cohort.reference
        weighted, likely = (
            quotient(rates, rates[reference]) for rates in membership.usual_means(self.approved)
        )
        would_be = np.where((weighted < band.low) | (weighted > band.high), FLAGGED, NOT_FLAGGED)
        differs = table["finding"].isin([FLAGGED, NOT_FLAGGED]) & (table["finding"] != would_be)
        return table.assign(
            finding=table["finding"].mask(differs & (not len(membership.place)), UNCLEAR),
            di_weighted=weighted,
            di_threshold=likely,
            n_threshold=membership.likely_sizes().astype(int),
            n_effective=membership.effective.round().astype(int),
        )

    def by_level(self, values: Categories) -> Levels:
        """Tally approvals and applicants at each level of a column. Blanks come last."""
        return self.cohort.grouping.by_level(values, self.approved)

    def flagged(self) -> list[int]:
        """Return the flagged groups, with the largest shortfall first.

        Groups that fare better than the reference come last.
        """
        shortfall = self.table()["shortfall"][self.table()["finding"] == FLAGGED]
        return sorted(
            shortfall.index, key=lambda group: (shortfall[group] < 0, -abs(shortfall[group]))
        )

    def leading_group(self) -> int | None:
        """Return the group that the findings lead with, or None if no group can be judged.

        It is the first flagged group or, if none is flagged, the one furthest from the reference.
        """
        furthest = self.result().most_affected(self.cohort.reference, self.compared)
        if furthest is None or self.table()["finding"][furthest] not in JUDGED:
            return None
        return next(iter(self.flagged()), furthest)

    def flags_under_other_references(self) -> list[tuple[int, int, float, str]]:
        """List (reference, group, DI, finding) wherever another reference would change a flag."""
        result, compared = self.result(), self.compared
        now = screen_groups(result, self.cohort.reference, compared, self.screening)
        return [
            (reference, group, float(result.disparate_impact(reference)[group]), finding)
            for reference in np.argsort(-result.size).tolist()  # the likeliest choices first
            for group, finding in enumerate(
                screen_groups(result, reference, compared, self.screening)
            )
            if {finding, now[group]} == {FLAGGED, NOT_FLAGGED}
        ]


def study_to_audit(table: Table, roles: Roles, screening: Screening) -> Study:
    """Make a study for an audit alone, merging equal rows so that memory stays small.

    Rows are not merged if the groups are estimated.
    """
    refuse_identifiers(table, roles)
    merged = table if roles.protected.clues else table.collapsed(roles.columns)
    return Study.of(merged, StudySettings(roles=roles, screening=screening))


def require_results(roles: Roles) -> None:
    """Raise an `InputError` if the roles have only a price, and no approvals or outcomes."""
    if not roles.has_results:
        raise InputError(
            "These loans have only a price, so there are no approvals or outcomes to compare. "
            "Choose an outcome or a decision.",
            "outcome",
        )


def subject_of_findings(roles: Roles) -> Subject:
    """Return what the findings describe: the decisions, else the score, else the outcomes.

    A score with no cutoff gives way to an outcome, if there is one.
    """
    if roles.decision:
        return "decisions"
    return "baseline" if roles.score and not (lacks_cutoff(roles) and roles.outcome) else "outcomes"


def audit_for_findings(study: Study) -> Audit:
    """Return the audit that the findings describe. No option, slider or pin changes it."""
    return OF_THE_FILE[subject_of_findings(study.roles)](study)


def audit_of_the_record(study: Study) -> Audit:
    """Audit the lender's approvals and denials, whether their role is decision or outcome."""
    if not study.roles.recorded_decision:
        raise InputError(
            "This needs the lender's recorded decisions. Say which column has them.", "decision"
        )
    return audit_of_decisions(study) if study.roles.decision else audit_of_outcomes(study)


def audit_beside(findings: Audit, study: Study) -> Audit | None:
    """Return a second audit to show beside `findings`, if the file has decisions and a score.

    It is of whichever of the two `findings` does not describe.
    """
    if findings.subject == "baseline" and study.roles.outcome_is_the_decision:
        return audit_of_outcomes(study)
    has_both = findings.subject == "decisions" and study.roles.score
    return audit_of_score(study) if has_both and not lacks_cutoff(study.roles) else None


@cached()
def audit_of_decisions(study: Study) -> Audit:
    """Audit the recorded decisions, on every row that has one."""
    cohort = study.with_roles(score=None).cohort
    assert cohort.decision is not None
    approved = cohort.decision == FAVORABLE
    if study.roles.outcome is None:  # the decisions stood in for one, to train a model on
        cohort = replace(cohort, outcome=np.full_like(cohort.outcome, UNKNOWN))
    return Audit(cohort, approved, study.screening, study.roles, "decisions")


@cached()
def audit_of_outcomes(study: Study) -> Audit:
    """Audit the recorded outcomes, on every row that has one."""
    require_results(study.roles)
    cohort = study.with_roles(decision=None, score=None).cohort
    return Audit(cohort, cohort.outcome == FAVORABLE, study.screening, study.roles, "outcomes")


@cached()
def audit_of_score(study: Study) -> Audit:
    """Audit the lender's score at the lender's cutoff, on every row that has a score."""
    require_cutoff(study)
    cohort, score = study.cohort, study.roles.score
    assert cohort.score is not None and score and score.cutoff is not None
    approved = passes(cohort.score, score.cutoff, cohort.lower_is_better)
    return Audit(cohort, approved, study.screening, study.roles, "baseline")


OF_THE_FILE: dict[Subject, Callable[[Study], Audit]] = {
    "decisions": audit_of_decisions,
    "outcomes": audit_of_outcomes,
    "baseline": audit_of_score,
}


@cached(size=2)
def audit_of_option(study: Study, option: Option, subject: Subject = "option") -> Audit:
    """Audit the decisions that an option would make.

    On the lender's own unpenalized score this uses every row, and otherwise only the judged rows.
    """
    evaluation, cohort = Evaluation(study, option), study.cohort
    if cohort.score is None or evaluation.penalty:
        cohort, chances = judged_applicants(evaluation)
    else:
        chances = cohort.approval_chances(evaluation.rule(), cohort.score)
    return Audit(cohort, chances, study.screening, study.roles, subject, evaluation)


@cached(size=2)
def audit_of_the_rule(study: Study, option: Option, subject: Subject) -> Audit:
    """Audit the one rule that would be handed over, to show applicants with their decisions."""
    evaluation = Evaluation(study, option)
    if not (study.is_cross_validated and evaluation.uses_features):
        return audit_of_option(study, option, subject)
    cohort, chances = ruled_applicants(evaluation)
    return Audit(cohort, chances, study.screening, study.roles, subject, evaluation)
