"""Which champion, and which challenger? The user's choices where the data has them, or defaults."""

from dataclasses import replace

import numpy as np

from fairness_core.base.caching import cached
from fairness_core.base.errors import InputError, quoted
from fairness_core.data.cohort import Cohort
from fairness_core.evaluation.attribution import attribute
from fairness_core.evaluation.evaluation import Evaluation
from fairness_core.evaluation.study import Study
from fairness_core.inspection.score_proposal import propose_score
from fairness_core.questions.analysis import Analysis
from fairness_core.questions.audit import audit_choices
from fairness_core.questions.audit.disparity.result import audit_of_the_record
from fairness_core.questions.compare.options.result import pinned_evaluation
from fairness_core.questions.cutoff import require_cutoff
from fairness_core.questions.models.drivers.result import Drivers
from fairness_core.questions.models.swaps.result import Side, SwapSet, swap_set
from fairness_core.scenario import Contender, Filter, Policy, Review, Score

RECORD, BASELINE, OPTION = (Contender(kind=kind) for kind in ("record", "baseline", "option"))


def contenders(analysis: Analysis, review: Review) -> list[Contender]:
    """List what can be the champion or the challenger, apart from the file's other columns."""
    roles, offered = analysis.scenario.roles, audit_choices.subjects(analysis)
    pins = (pin.name for pin in review.pins if pin.is_comparable(analysis.scenario))
    return [
        *([RECORD] if roles.recorded_decision else []),
        *([BASELINE] if "baseline" in offered else []),
        *([OPTION] if "option" in offered else []),
        *(Contender(kind="pin", pin=name) for name in pins),
    ]


def score_columns(analysis: Analysis) -> list[str]:
    """List the numeric columns that have no role yet, and so could be a contender's score."""
    reserved = analysis.scenario.roles.reserved
    return [name for name in audit_choices.numeric_columns(analysis) if name not in reserved]


def chosen_contenders(analysis: Analysis, review: Review) -> tuple[Contender, Contender | None]:
    """Return the champion and the challenger: the user's choices where usable, or defaults.

    By default the current what-if, if there is one, challenges the baseline.
    """
    analysis.study.dataset.require_rows()
    choices, offered = analysis.scenario.models, contenders(analysis, review)

    other_columns = set(analysis.table.names) - set(analysis.scenario.roles.reserved)

    def usable(contender: Contender | None) -> Contender | None:
        is_there = contender and contender.score and contender.score.column in other_columns
        return contender if is_there or contender in offered else None

    challenger = usable(choices.challenger) or usable(OPTION)
    # A lender's score is set against what the lender did, and never against a stand-in.
    is_on_record = challenger and challenger.score and not analysis.scenario.roles.score
    return usable(choices.champion) or usable(
        RECORD if is_on_record else None
    ) or BASELINE, challenger


def compare_contenders(analysis: Analysis, review: Review) -> SwapSet | None:
    """Compare the chosen champion and challenger. Return None until there is a challenger."""
    champion, challenger = chosen_contenders(analysis, review)
    if challenger is None:
        return None
    options = tuple(_option(analysis, review, contender) for contender in (champion, challenger))
    return _compared(analysis.study, (champion, challenger), options)


def compare_columns(analysis: Analysis) -> SwapSet:
    """Compare the scenario's challenger with the lender's own score or decisions."""
    review = Review(scenario=analysis.scenario)
    if not (analysis.scenario.roles.score or RECORD in contenders(analysis, review)):
        raise InputError(
            "A challenger needs a champion. Name the lender's score or its decision.", "score"
        )
    if (swaps := compare_contenders(analysis, review)) is None:
        raise InputError(
            "Name a column with the challenger's scores, and with no other role.", "challenger"
        )
    return swaps


def without_a_feature(analysis: Analysis, drivers: Drivers) -> SwapSet | None:
    """Compare the scores with and without the chosen feature. Return None if none is chosen.

    A model trained here is refitted. The lender's score loses the part that the stand-in model
    credits to the feature.
    """
    before, name = drivers.evaluation, analysis.scenario.models.without
    if name is None or name not in drivers.contributions:
        return None
    require_cutoff(study := before.study)
    champion = Contender(kind="baseline" if drivers.subject == "baseline" else "option")
    if drivers.attribution.is_exact:
        model = before.option.model
        after = before.but(model=model.but(dropped=(*model.dropped, name)))
        challenger = Side(champion, study.cohort, evaluation=after, without=name)
        return swap_set(study, Side(champion, study.cohort, evaluation=before), challenger)
    scores, attribution = np.empty(study.cohort.row_count), attribute(before)
    scores[attribution.sample.rows] = attribution.scores_without(name)
    challenger = Side(champion, replace(study.cohort, score=scores), without=name)
    return swap_set(study, _side(study, champion, before, _is_a_column(before)), challenger)


def challenging_score(study: Study, score: Score) -> Score:
    """Return a challenger's score with its direction settled: whether lower is better.

    Unless stated, it runs the same way as the lender's score. Raise InputError if the evidence
    points the other way.
    """
    if score.lower_is_better is not None:
        return score
    lenders_score, shown = study.roles.score, likely_direction(study, score.column)
    usual = bool(lenders_score and lenders_score.lower_is_better)
    if shown is not None and shown != usual:
        raise InputError(
            f"A {'lower' if shown else 'higher'} {quoted(score.column)} seems to be better"
            f"{f', unlike {quoted(lenders_score.column)}' if lenders_score else ''}. "
            "Say whether lower or higher is.",
            "challenger_lower_is_better",
        )
    return score.but(lower_is_better=usual)


def likely_direction(study: Study, column: str) -> bool | None:
    """Guess whether lower is better in a column, or return None if nothing shows it.

    The evidence is the lender's own approvals, the outcomes or the column's name.
    """
    roles = study.roles
    approvals = (roles.score and roles.score.as_outcome) or roles.decision
    proposed = propose_score(study.table, column, approvals, roles.outcome).score
    return proposed.lower_is_better if proposed else None


def _option(analysis: Analysis, review: Review, contender: Contender) -> Evaluation | None:
    """Return a contender's evaluation, or None for a column of scores or the recorded decisions."""
    if contender.kind == "pin":
        return pinned_evaluation(
            analysis, next(pin for pin in review.pins if pin.name == contender.pin)
        )
    if contender.kind == "option":
        return analysis.current
    return analysis.baseline if contender.kind == "baseline" else None


@cached(size=2)
def _compared(
    study: Study, both: tuple[Contender, ...], options: tuple[Evaluation | None, ...]
) -> SwapSet:
    # Nothing was fitted to a file's own scores, so between two of those every row can be used.
    on_every_row = all(option is None or _is_a_column(option) for option in options)
    if later := study.settings.split.test_from:
        on_every_row = False
        if not any(options):  # an option is judged on the later applicants anyway
            filters = [*study.roles.filters, Filter(column=later.column, since=later.since)]
            study = study.with_setting("split.test_from", None).with_roles(filters=filters)
    sides = (_side(study, *pair, on_every_row) for pair in zip(both, options, strict=True))
    return swap_set(study, *sides)


def _is_a_column(option: Evaluation) -> bool:
    """Say whether an option is just a score from the file, at its starting cutoff."""
    return option.uses_recorded_scores and option.option.policy == Policy()


def _side(
    study: Study, contender: Contender, option: Evaluation | None, on_every_row: bool
) -> Side:
    """Build one side of the comparison from an option, a column of scores or the record."""
    if option and not on_every_row:
        return Side(contender, option.study.cohort, evaluation=option)
    if score := option.study.roles.score if option else contender.score:
        score = score if option else challenging_score(study, score)
        cohort = _against_the_same(study.with_roles(score=score), study)
        return Side(contender.but(score=score), cohort, cutoff=score.cutoff)
    audit = audit_of_the_record(study)
    return Side(contender, audit.cohort, audit.approved.astype(float))


def _against_the_same(other: Study, study: Study) -> Cohort:
    """Return the cohort of `other`, with the same reference group as `study` if it has it.

    Other rows could make another group the largest, and so the reference.
    """
    reference = study.cohort.groups[study.cohort.reference]
    return other.cohort.against(reference if reference in other.cohort.groups else None)
