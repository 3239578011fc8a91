"""From options, named as on the command line, to roles and a scenario."""

from collections.abc import Mapping
from typing import Any

from fairness_core.base.errors import InputError, listed, quoted
from fairness_core.data.first_look import first_values, layout_attributes, layout_outcomes
from fairness_core.data.groups import attribute_with, cuts_by_column
from fairness_core.data.outcome_proposal import outcome_kind
from fairness_core.files.table import Table
from fairness_core.library.conditions import parse_filters, parse_number
from fairness_core.scenario import (
    Attribute,
    Contender,
    Cut,
    Decision,
    File,
    Model,
    Outcome,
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

Options = Mapping[str, Any]

_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "blanks": " "}
_NEEDS = {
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

    controls = _columns(table, options, "control")
    if options.get("usual_controls"):
        if not (usual := list(filter(None, usual_controls(table).values()))):
            raise InputError("Only a known layout has usual controls. Name each with --control.")
        controls = [*(name for name in usual if name not in roles.reserved), *controls]
    cuts = [one for one in _cuts(table, options) if isinstance(one, Cut)]
    others = [
        attribute_from(table, {"protected": [name], "cut": (), "reference": None})
        if not (own := [one for one in cuts if one.column == name])
        else Attribute(columns=name, cuts=own)
        for name in _columns(table, options, "also")
    ]
    by = column("by")
    is_a_period = (
        by and marks_time(table, by) and not (options["against_rest"] or options["market"])
    )
    matching = {}
    if "same" in options:
        matching = {
            name: _columns(table, options, name)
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


def _columns(table: Table, options: Options, option: str) -> list[str]:
    return [table.resolve(name) for name in options.get(option) or ()]


def _cuts(table: Table, options: Options) -> list[float | Cut]:
    return [_cut(table, typed) for typed in options["cut"]]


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


def is_given(value: object) -> bool:
    return value is not None and value != ()


def roles_from(table: Table, options: Options) -> Roles:
    features = options["features"] and [table.resolve(name) for name in options["features"]]
    score = options["score"] and Score(
        column=table.resolve(options["score"]),
        lower_is_better=options["lower_is_better"],
        cutoff=options["threshold"],
    )
    protected = attribute_from(table, options)
    outcome, decision = outcome_from(table, options), decision_from(table, options)
    return Roles(
        protected=protected,
        outcome=outcome,
        decision=decision,
        score=score or None,
        price=None if outcome or decision or score else table.resolve(options["price"]),
        features=features,
        weight=options["weight"] and table.resolve(options["weight"]),
        amount=options["amount"] and table.resolve(options["amount"]),
        filters=parse_filters(table, options["where"]),
    )


def attribute_from(table: Table, options: Options) -> Attribute:
    columns = _columns(table, options, "protected")
    elsewhere = {*_columns(table, options, "control"), *_columns(table, options, "also")}
    if options.get("usual_controls"):
        elsewhere |= set(filter(None, usual_controls(table).values()))
    elsewhere -= set(columns)
    cuts = [
        one
        for one in _cuts(table, options)
        if not (isinstance(one, Cut) and one.column in elsewhere)
    ]
    known = layout_attributes(table)
    if not columns and not known:
        raise InputError(
            "Name the protected attribute (--protected). "
            f"The columns are {listed(table.names, 25)}."
        )
    columns = columns or list(known[0].columns)
    if not cuts:  # a layout's own go with their column into an intersection
        usual = (one for one in known if one.columns[0] in columns)
        own = {one.columns[0]: cuts_by_column(table, one)[one.columns[0]] for one in usual}
        return attribute_with({name: own.get(name, []) for name in columns}, options["reference"])
    return Attribute(columns=columns, cuts=cuts, reference=options["reference"])


def _cut(table: Table, typed: str) -> float | Cut:
    name, _, number = typed.rpartition("=")
    at = parse_number(number, "--cut")
    return Cut(column=table.resolve(name), at=at) if name else at


def outcome_from(table: Table, options: Options) -> Outcome | None:
    known = layout_outcomes(table)
    rule = {
        "favorable": options["favorable"],
        "at_most": options["favorable_at_most"],
        "at_least": options["favorable_at_least"],
    }
    has_rule, unfavorable = any(map(is_given, rule.values())), options["unfavorable"]
    if options["outcome"] is not None:
        column = table.resolve(options["outcome"])
    elif not (has_rule or unfavorable or options["outcome_kind"]) and (
        options["decision"] or ((options["score"] or options.get("price")) and not known)
    ):
        return None
    elif known:
        column = known[0].column
    else:
        raise InputError(
            f"Name the outcome (--outcome). The columns are {listed(table.names, 25)}."
        )

    if has_rule:
        kind = options["outcome_kind"] or outcome_kind(table, column)
        return Outcome(column=column, unfavorable=unfavorable, kind=kind, **rule)
    for usual in known:
        if usual.column == column:
            kind = options["outcome_kind"] or usual.kind
            return usual.but(unfavorable=unfavorable or usual.unfavorable, kind=kind)
    raise InputError(
        f"Say what is favorable in {quoted(column)} (--favorable, --favorable-at-most or "
        f"--favorable-at-least). It holds {listed(first_values(table, column))}."
    )


def decision_from(table: Table, options: Options) -> Decision | None:
    if options["decision"] is None:
        return None
    column = table.resolve(options["decision"])
    known = [one for one in layout_outcomes(table) if one.column == column]
    if approved := options["approved"] or (known and known[0].favorable):
        return Decision(column=column, approved=approved, denied=options["denied"])
    raise InputError(
        f"Say which value of {quoted(column)} means approved (--approved). "
        f"It holds {listed(first_values(table, column))}."
    )
