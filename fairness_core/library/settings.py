"""From options, named as on the command line, to a scenario."""

from fairness_core.base.errors import InputError, quoted
from fairness_core.files.table import Table
from fairness_core.library.role_options import (
    Options,
    attribute_from,
    columns_from,
    cuts_from,
    is_given,
)
from fairness_core.scenario import (
    Attribute,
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
    Screening,
    Split,
    Target,
)
from fairness_core.scenario.page_state import AuditChoices, Matching
from fairness_core.topics.analysis import Analysis
from fairness_core.topics.control_columns import usual_controls
from fairness_core.topics.cutoff import require_cutoff
from fairness_core.topics.trends import marks_time

_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "blanks": " "}
_NEEDS = {
    "surname": "zip",
    "approved": "decision",
    "denied": "decision",
    "lower_is_better": "score",
    "score_decimals": "score",
    "challenger_threshold": "challenger",
    "challenger_lower_is_better": "challenger",
    "against_rest": "by",
    "market": "by",
    "period": "by",
    "fail_on": "fail_below",
    "gain": "loss",
    "loss": "gain",
}


def reading_from(options: Options) -> Reading:
    fields = {name: options[name] for name in Reading.model_fields}
    fields["separator"] = _SEPARATOR_NAMES.get(fields["separator"], fields["separator"])
    return Reading(**fields)


def require_companions(options: Options) -> None:
    for given, needed in _NEEDS.items():
        if is_given(options.get(given)) and not is_given(options.get(needed)):
            typed = given.replace("lower", "higher") if options[given] is False else given
            raise InputError(
                f"--{typed.replace('_', '-')} needs --{needed.replace('_', '-')} as well."
            )


def scenario_from(table: Table, roles: Roles, reading: Reading, options: Options) -> Scenario:
    band = dict(zip(("low", "high"), options["band"] or (), strict=False))
    stakes = {name: options[name] for name in ("gain", "loss") if is_given(options.get(name))}
    threshold = None if roles.score else options["threshold"]
    return Scenario(
        source=File(name=table.origin.name, digest="", reading=reading),
        roles=roles,
        split=Split(test_size=options["test_size"], seed=options["seed"]),
        model=_model(table, options),
        penalty=options.get("penalty") or 0,
        policy=Policy() if threshold is None else Policy(preset="custom", shared=threshold),
        screening=Screening(min_group_size=options["min_group_size"], **band),
        payoffs=Payoffs.usual(bool(roles.amount)).but(**stakes),
        cutoff_rule=options.get("cutoff") or ("most-profitable" if stakes else "same-approvals"),
        target=Target(for_profit=bool(stakes), accepted_loss=options.get("accept_loss")),
        audit=_audit_choices(table, roles, options),
        models={"challenger": _challenger(table, options)},
    )


def _audit_choices(table: Table, roles: Roles, options: Options) -> AuditChoices:
    def column(option: str) -> str | None:
        return table.resolve(options[option]) if options.get(option) else None

    controls = columns_from(table, options, "control")
    if options.get("usual_controls"):
        if not (usual := list(filter(None, usual_controls(table).values()))):
            raise InputError("Only a known layout has usual controls. Name each with --control.")
        controls = [*(name for name in usual if name not in roles.reserved), *controls]
    cuts = [one for one in cuts_from(table, options) if isinstance(one, Cut)]
    others = [
        attribute_from(table, {"protected": [name], "cut": (), "reference": None})
        if not (own := [one for one in cuts if one.column == name])
        else Attribute(columns=name, cuts=own)
        for name in columns_from(table, options, "also")
    ]
    by = column("by")
    is_a_period = (
        by and marks_time(table, by) and not (options["against_rest"] or options["market"])
    )
    matching = {}
    if "same" in options:
        matching = {
            name: columns_from(table, options, name)
            for name in ("same", "more_is_better", "less_is_better")
        }
    return AuditChoices(
        attributes=others or None,
        outcomes=() if others else None,
        controls=list(dict.fromkeys(controls)),
        control_cuts=[one for one in cuts if one.column in controls],
        price=column("price"),
        matching=Matching(**matching, loan_id=column("id")),
        over_time=by if is_a_period else None,
        period=options.get("period"),
        peers=None if is_a_period else by,
        peer=options.get("against_rest"),
        market=column("market"),
    )


def _challenger(table: Table, options: Options) -> Contender | None:
    if options.get("challenger") is None:
        return None
    score = Score(
        column=table.resolve(options["challenger"]),
        lower_is_better=options["challenger_lower_is_better"],
        cutoff=options["challenger_threshold"],
    )
    return Contender(kind="score", score=score)


def require_fix_options(analysis: Analysis, options: Options) -> None:
    """Refuse those that this data cannot honor, where a page would just not offer them."""
    study, model = analysis.study, analysis.scenario.model
    if is_given(options["gain"]) or options["cutoff"] == "most-profitable":
        study.dataset.require_repayment()
    if options["cutoff"] == "half" and study.roles.score:
        raise InputError("A score has a cutoff of its own, so leave out --cutoff half.")
    if (
        options["cutoff"] == "same-approvals"
        or options["features"]
        or is_given(options["accept_loss"])
    ):
        require_cutoff(study)
    if analysis.scenario.cutoff_rule != study.cutoff_rule:
        study.dataset.require_both_outcomes()
    if study.roles.score and options["features"]:
        study.dataset.features(analysis.features)
    directed = {*model.rising, *model.falling}
    if unused := directed and directed - set(study.dataset.feature_names(analysis.features)):
        raise InputError(
            f"{quoted(min(unused))} is not a feature, so it takes no direction.", "features"
        )


def _model(table: Table, options: Options) -> Model:
    if "same" in options:  # the directions are then those of the factors in a pair
        return Model()
    fields = {"kind": "model", "ridge": "ridge", "criterion": "criterion"}
    if options.get("model") == "boosted" and is_given(options["ridge"]):
        raise InputError("Leave out --ridge: boosted trees have none.")
    return Model(
        rising=[table.resolve(name) for name in options.get("more_is_better", ())],
        falling=[table.resolve(name) for name in options.get("less_is_better", ())],
        **{field: options[name] for field, name in fields.items() if is_given(options.get(name))},
    )
