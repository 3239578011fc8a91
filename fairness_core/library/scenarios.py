"""From a request's options to a scenario. What is not given keeps the scenario's own default."""

from datetime import date
from typing import Any

from fairness_core.base.errors import InputError, quoted
from fairness_core.base.spelling import named
from fairness_core.files.table import Table
from fairness_core.library.option_groups import (
    BandOptions,
    ChallengerOptions,
    FixOptions,
    GroupSizeOptions,
    JudgingOptions,
    ModelOptions,
    PenaltyOptions,
    SearchOptions,
    SplitOptions,
    ThresholdOptions,
)
from fairness_core.library.requests import DataRequest, FitRequest
from fairness_core.library.roles import cuts_from, resolved
from fairness_core.questions.analysis import Analysis
from fairness_core.questions.cutoff import require_cutoff
from fairness_core.questions.question import Asking
from fairness_core.questions.registry import questions
from fairness_core.scenario import (
    AuditChoices,
    Contender,
    Cut,
    File,
    Model,
    Payoffs,
    Policy,
    Reading,
    Roles,
    Scenario,
    Score,
    Target,
)
from fairness_core.scenario.study import LaterApplicants


def scenario_from(table: Table, roles: Roles, reading: Reading, request: DataRequest) -> Scenario:
    fixes, split = FixOptions.within(request), SplitOptions.within(request)
    low, high = BandOptions.within(request).band or (None, None)
    min_group_size = GroupSizeOptions.within(request).min_group_size
    stakes = _those_given(gain=fixes.gain, loss=fixes.loss)
    threshold = None if roles.score else ThresholdOptions.within(request).threshold
    search, judging = SearchOptions.within(request), JudgingOptions.within(request)
    return Scenario(
        source=File(name=table.origin.name, digest="", reading=reading),
        roles=roles,
        split=_those_given(
            test_size=split.test_size, seed=split.seed, test_from=_test_from(table, request)
        ),
        screening=_those_given(low=low, high=high, min_group_size=min_group_size),
        model=_model(table, request),
        policy=Policy() if threshold is None else Policy(preset="custom", shared=threshold),
        payoffs=Payoffs.usual(bool(roles.amount)).but(**stakes),
        target=Target(
            for_profit=bool(stakes),
            accepted_loss=search.accept_loss,
            any_direction=search.any_direction,
        ),
        audit=_audit_choices(table, roles, request),
        models={"challenger": _challenger(table, ChallengerOptions.within(request))},
        **_those_given(
            denied_risk=judging.denied_risk,
            penalty=PenaltyOptions.within(request).penalty,
            cutoff_rule=fixes.cutoff or ("most-profitable" if stakes else None),
        ),
    )


def require_fix_options(analysis: Analysis, request: FitRequest) -> None:
    """Refuse the options that this data cannot honor, where a page would just not offer them."""
    study, model, fixes = analysis.study, analysis.scenario.model, FixOptions.within(request)
    if fixes.gain is not None or fixes.cutoff == "most-profitable":
        study.dataset.require_repayment()
    if fixes.cutoff == "half" and "half" not in study.score_source.cutoff_rules:
        raise InputError(f"A score has a cutoff of its own, so {named('cutoff')} cannot be half.")
    needs_a_model = request.features or request.given & {
        *ModelOptions.declared(),
        "penalty",
        "penalties",
    }
    if fixes.cutoff == "same-approvals" or needs_a_model or "accept_loss" in request.given:
        require_cutoff(study)
    if analysis.scenario.cutoff_rule != study.cutoff_rule:
        study.dataset.require_both_outcomes()
    if study.roles.score and needs_a_model:
        study.dataset.features(analysis.features)  # which says why, if there are none
    directed = {*model.rising, *model.falling}
    if unused := directed and directed - set(study.dataset.feature_names(analysis.features)):
        raise InputError(
            f"{quoted(min(unused))} is not a feature, so it takes no direction.", "features"
        )


def refuse_threshold_without_score(scenario: Scenario, request: ThresholdOptions) -> None:
    """Refuse a threshold with no score. Only a request that tries fixes can put one on a model."""
    if request.threshold is not None and not scenario.roles.score:
        raise InputError("A threshold applies only to a score. Name the score column.", "score")


def _those_given(**fields: object) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def _test_from(table: Table, request: DataRequest) -> LaterApplicants | None:
    if (typed := JudgingOptions.within(request).test_from) is None:
        return None
    request.refuse_ignored({"test_size"}, f"{named('test_from')} says which rows are held out")
    column, _, day = typed.rpartition("=")
    try:
        since = date.fromisoformat(day.strip())
    except ValueError:
        since = None
    if not (column and since):
        raise InputError(
            f"Write {named('test_from')} as a column and a date, such as date=2024-07-01."
        )
    return LaterApplicants(column=table.resolve(column.strip()), since=since)


def _model(table: Table, request: DataRequest) -> Model:
    options, criterion = ModelOptions.within(request), FixOptions.within(request).criterion
    if options.model == "boosted":
        request.refuse_ignored({"ridge"}, "boosted trees have none")
    return Model(
        rising=resolved(table, options.more_is_better),
        falling=resolved(table, options.less_is_better),
        **_those_given(kind=options.model, ridge=options.ridge, criterion=criterion),
    )


def _audit_choices(table: Table, roles: Roles, request: DataRequest) -> AuditChoices:
    cuts = [cut for cut in cuts_from(table, request) if isinstance(cut, Cut)]
    asking, inputs = Asking(request, table, roles, cuts), dict[str, Any]()
    for question in questions():
        inputs |= question.saved_inputs(asking)
    return AuditChoices(**inputs)


def _challenger(table: Table, options: ChallengerOptions) -> Contender | None:
    if options.challenger is None:
        return None
    score = Score(
        column=table.resolve(options.challenger),
        lower_is_better=options.challenger_lower_is_better,
        cutoff=options.challenger_threshold,
    )
    return Contender(kind="score", score=score)
