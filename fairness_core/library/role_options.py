"""From options, named as on the command line, to roles."""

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
    Cut,
    Decision,
    Outcome,
    Roles,
    Score,
)
from fairness_core.topics.control_columns import usual_controls

Options = Mapping[str, Any]
CLUES = ("surname", "zip", "probability")


def columns_from(table: Table, options: Options, option: str) -> list[str]:
    return [table.resolve(name) for name in options.get(option) or ()]


def cuts_from(table: Table, options: Options) -> list[float | Cut]:
    return [_cut(table, typed) for typed in options["cut"]]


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
    columns = columns_from(table, options, "protected")
    elsewhere = {*columns_from(table, options, "control"), *columns_from(table, options, "also")}
    if options.get("usual_controls"):
        elsewhere |= set(filter(None, usual_controls(table).values()))
    elsewhere -= set(columns)
    cuts = [
        one
        for one in cuts_from(table, options)
        if not (isinstance(one, Cut) and one.column in elsewhere)
    ]
    if any(options.get(name) for name in CLUES):
        if columns or cuts:
            raise InputError(
                f"Leave out --{'protected' if columns else 'cut'}: these groups are estimated. To "
                "audit a recorded attribute beside them, use --also."
            )
        return _estimated(table, options)
    known = layout_attributes(table)
    if not columns and not known:
        raise InputError(
            "Name the protected attribute (--protected), or estimate race (--surname and --zip). "
            f"The columns are {listed(table.names, 25)}."
        )
    columns = columns or list(known[0].columns)
    if not cuts:  # a layout's own go with their column into an intersection
        usual = (one for one in known if one.columns[0] in columns)
        own = {one.columns[0]: cuts_by_column(table, one)[one.columns[0]] for one in usual}
        return attribute_with({name: own.get(name, []) for name in columns}, options["reference"])
    return Attribute(columns=columns, cuts=cuts, reference=options["reference"])


def _estimated(table: Table, options: Options) -> Attribute:
    surname, code = (options[name] and table.resolve(options[name]) for name in ("surname", "zip"))
    if bool(surname) == bool(options["probability"]):
        raise InputError("To estimate the groups, give either --surname or --probability.")
    probabilities = []
    for typed in options["probability"]:
        group, _, column = typed.partition("=")
        if not (group.strip() and column):
            raise InputError(
                f"--probability takes GROUP=COL, such as Black=p_black, and not {quoted(typed)}."
            )
        probabilities.append((group.strip(), table.resolve(column)))
    return Attribute.estimated(
        surname=surname, zip=code, probabilities=probabilities, reference=options["reference"]
    )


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
        kind = outcome_kind(table, column)
        is_for_profit = options["amount"] or options.get("gain") is not None
        kind = options["outcome_kind"] or (
            "repayment" if kind == "other" and is_for_profit else kind
        )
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
