"""What an audit looks at: the user's choices where this table allows them, or else defaults."""

from fairness_core.files.table import Table
from fairness_core.inspection import guessing, vocabulary
from fairness_core.inspection.first_look import first_values, holds_numbers, layout_outcomes
from fairness_core.questions.analysis import Analysis
from fairness_core.questions.audit.disparity.result import (
    OF_THE_FILE,
    Audit,
    audit_of_option,
    audit_of_the_rule,
    subject_of_findings,
)
from fairness_core.scenario import Attribute, Outcome, Roles, Subject

_SUGGESTED_ATTRIBUTES = 4


def chosen_attributes(analysis: Analysis) -> list[Attribute]:
    """Return the attributes to audit, starting with the scenario's protected attribute.

    The others are the user's choice or, by default, one column for each protected class.
    """
    main, others = analysis.scenario.roles.protected, analysis.scenario.audit.attributes
    if others is None:
        by_class = {_class_of(analysis.table, main): main}
        for attribute in guessing.protected_attributes(analysis.table):
            suggested = attribute.but(reference_rule=main.reference_rule)
            by_class.setdefault(_class_of(analysis.table, attribute), suggested)
        others = tuple(by_class.values())[:_SUGGESTED_ATTRIBUTES]
    others = tuple(extra for extra in others if all(map(analysis.table.find, extra.columns)))
    return [main, *(extra for extra in others if not _repeats(extra, main))]


def _repeats(attribute: Attribute, main: Attribute) -> bool:
    """Return whether `attribute` has the same columns as `main`, or one used to estimate it."""
    is_used_to_estimate = main.clues and set(attribute.columns) & set(main.columns)
    return attribute.columns == main.columns or bool(is_used_to_estimate)


def own_outcomes(roles: Roles) -> list[Outcome]:
    """Return the roles' recorded decision, score at its cutoff and outcome, each as an `Outcome`.

    Any that the roles lack is left out.
    """
    as_outcomes = [
        roles.decision and roles.decision.as_outcome,
        roles.score and roles.score.as_outcome,
    ]
    return [outcome for outcome in (*as_outcomes, roles.outcome) if isinstance(outcome, Outcome)]


def chosen_outcomes(analysis: Analysis) -> list[Outcome]:
    """Return the outcomes to audit: those in the roles, then the user's choice or the layout's."""
    from_roles, others = own_outcomes(analysis.scenario.roles), analysis.scenario.audit.outcomes
    if others is None:
        known = layout_outcomes(analysis.table)
        others = tuple(outcome for outcome in known if not outcome.column.endswith("_name"))
    others = tuple(outcome for outcome in others if analysis.table.find(outcome.column))
    return [
        *from_roles,
        *(
            outcome
            for outcome in others
            if outcome.column not in {role.column for role in from_roles}
        ),
    ]


def _class_of(table: Table, attribute: Attribute) -> vocabulary.ProtectedClass | None:
    if attribute.clues and attribute.clues.surname:
        return vocabulary.RACE
    name = table.resolve(attribute.columns[0])
    return vocabulary.protected_class(name, first_values(table, name))


def protected_classes(table: Table, attribute: Attribute) -> list[vocabulary.ProtectedClass]:
    """Return the protected classes, such as race, that an attribute's columns are recognized as."""
    if attribute.clues and attribute.clues.surname:
        return [vocabulary.RACE, vocabulary.ORIGIN]
    parts = [Attribute(columns=[name]) for name in attribute.columns]
    return list(dict.fromkeys(filter(None, (_class_of(table, part) for part in parts))))


def free_columns(analysis: Analysis) -> list[str]:
    """Return the columns that are available to cross, segment or control by."""
    analysis.study.dataset.require_rows()
    roles = analysis.scenario.roles
    # A score can explain a recorded decision.
    reserved = (roles.but(score=None) if roles.decision else roles).reserved
    return [name for name in analysis.table.names if name not in reserved]


def if_free(analysis: Analysis, name: str | None) -> str | None:
    """Return `name` if it is one of the `free_columns`, and otherwise None."""
    return name if name in free_columns(analysis) else None


def controls(analysis: Analysis) -> list[str]:
    """Return the names of the controls that the user chose, less any that this table cannot use."""
    return [
        name for name in analysis.scenario.audit.controls if name in possible_controls(analysis)
    ]


def possible_controls(analysis: Analysis) -> list[str]:
    """Return the columns that may be controls: the free columns and the lender's score.

    The score is always offered, because it can explain a price.
    """
    score, free = analysis.scenario.roles.score, free_columns(analysis)
    return free if score is None or score.column in free else [score.column, *free]


def numeric_columns(analysis: Analysis) -> list[str]:
    table, weight = analysis.table, analysis.scenario.roles.weight
    return [name for name in table.names if name != weight and holds_numbers(table, name)]


def loan_id(analysis: Analysis) -> str | None:
    """Return the column that identifies a loan: the user's choice, or one named like an ID."""
    chosen, attribute = analysis.scenario.audit.matching.loan_id, analysis.scenario.roles.protected
    names = [name for name in analysis.table.stored if name not in attribute.columns]
    likely = (name for name in names if vocabulary.named(vocabulary.LOAN_ID, name))
    return chosen if chosen in names else next(likely, None)


def subjects(analysis: Analysis) -> list[Subject]:
    """List whose results can be audited: recorded decisions and outcomes, baseline and what-if.

    Those on record come first.
    """
    roles, has_scores = analysis.scenario.roles, analysis.study.score_source.has_scores
    is_new = analysis.scenario.option != analysis.scenario.baseline_option
    offered: dict[Subject, object] = {
        "decisions": roles.decision,
        "outcomes": roles.outcome,
        "baseline": has_scores,
        "option": has_scores and is_new,
    }
    return [subject for subject, applies in offered.items() if applies]


def chosen_subject(analysis: Analysis) -> Subject:
    """Return the subject that the user chose, if this data has it, or else that of the findings."""
    chosen = among(subjects(analysis), analysis.scenario.audit.subject)
    return chosen or subject_of_findings(analysis.scenario.roles)


def among(offered: list[Subject], chosen: Subject | None) -> Subject | None:
    """Return the chosen subject if it is offered, and otherwise None.

    A what-if that is no longer offered counts as the baseline.
    """
    if chosen == "option" and chosen not in offered:  # it is back at the baseline
        chosen = "baseline"
    return chosen if chosen in offered else None


def audit_of(analysis: Analysis, subject: Subject | None = None, by_name: bool = False) -> Audit:
    """Return the audit of `subject` or, by default, of the subject that the user chose.

    Ask for it `by_name` to show single applicants, whose decisions must be the one rule's.
    """
    study, subject = analysis.study, subject or chosen_subject(analysis)
    audited = audit_of_the_rule if by_name else audit_of_option
    if subject == "option":
        return audited(study, analysis.current.option, "option")
    if subject == "baseline" and not analysis.baseline.uses_recorded_scores:
        return audited(study, analysis.baseline.option, "baseline")
    return OF_THE_FILE[subject](study)
