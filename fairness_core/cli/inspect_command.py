"""`fairlend inspect`."""

from typing import Any

from fairness_core.cli.output import json_text, records
from fairness_core.data.proposal import Given, Proposal
from fairness_core.files.reading import open_table
from fairness_core.files.table import Table
from fairness_core.library.conditions import parse_filters
from fairness_core.library.role_options import (
    CLUES,
    Options,
    attribute_from,
    decision_from,
    outcome_from,
)
from fairness_core.library.settings import reading_from, require_companions
from fairness_core.present.display import Display, printable
from fairness_core.present.inspection import column_rows, present_inspection, questions
from fairness_core.present.parts import Text, in_one_column
from fairness_core.scenario import Score
from fairness_core.topics.inspection import inspect_table

_RULES = ("favorable", "unfavorable", "favorable_at_most", "favorable_at_least", "outcome_kind")


def run_inspect(options: Options, as_json: bool) -> str:
    require_companions(options)
    table = open_table(options["file"], reading_from(options))
    found = inspect_table(
        table,
        _given_roles(table, options),
        features=options["features"],
        weight=options["weight"],
        filters=tuple(parse_filters(table, options["where"])),
    )
    if as_json:
        facts = {"rows": found.rows, "columns": records(column_rows(found))}
        return json_text(
            facts | {"proposal": _facts(found.proposal), "questions": questions(found)}
        )
    lines = []
    for part in in_one_column(present_inspection(found)):
        if isinstance(part, Display):
            lines.append(part.text())
        elif isinstance(part, Text):
            lines.append(f"\n{part.words}")
        else:
            lines.append(printable(str(part)))
    return "\n".join(lines)


def _given_roles(table: Table, options: Options) -> Given:
    """Unlike an audit, this takes a column without its values or its cut, and proposes them."""
    names = options["protected"]
    is_whole = len(names) > 1 or any(options[name] for name in ("cut", "reference", *CLUES))
    has_rule = any(options[name] not in (None, ()) for name in _RULES)
    score, lower = options["score"], options["lower_is_better"]
    has_values = options["approved"] or options["denied"]
    return Given(
        protected=attribute_from(table, options) if is_whole else next(iter(names), None),
        outcome=outcome_from(table, options) if has_rule else options["outcome"],
        decision=decision_from(table, options) if has_values else options["decision"],
        score=score if lower is None else Score(column=score, lower_is_better=lower),
    )


def _facts(proposal: Proposal) -> dict[str, Any]:
    attribute = proposal.protected.attribute if proposal.protected else None
    outcome, decision, score = proposal.outcome, proposal.decision, proposal.score
    stated = outcome.stated if outcome else None
    values = {
        "favorable": outcome and outcome.favorable,
        "unfavorable": outcome and outcome.unfavorable,
        "neither": outcome and outcome.neither,
        "approved": decision and decision.favorable,
        "denied": decision and decision.unfavorable,
    }
    return {
        "protected": attribute and attribute.name,
        "estimated_from": attribute and attribute.model_dump()["clues"],
        "cuts": attribute and attribute.model_dump()["cuts"],
        "outcome": outcome and outcome.column,
        "outcome_kind": outcome and outcome.kind,
        "favorable_at_most": stated and stated.at_most,
        "favorable_at_least": stated and stated.at_least,
        "decision": decision and decision.column,
        **{side: labels or None for side, labels in values.items()},
        "score": score and score.column,
        "lower_is_better": score and score.score and score.score.lower_is_better,
    }
