"""`fairlend audit`."""

from typing import Any

import pandas as pd

from fairness_core.base.arrays import defined
from fairness_core.base.errors import InputError
from fairness_core.cli.opening import open_scenario
from fairness_core.cli.output import cohort_facts, json_text, preamble, records
from fairness_core.evaluation.study import Study
from fairness_core.library.follow_up import follow_up
from fairness_core.library.role_options import Options
from fairness_core.measure.disparity import FLAGGED, TOO_FEW, UNCLEAR, UNDEFINED
from fairness_core.present.audit import DRIVERS, REASONS
from fairness_core.present.disparity import error_rates_caution, groups_display, too_few
from fairness_core.present.display import printable
from fairness_core.present.estimates import present_estimates
from fairness_core.present.findings import audit_findings, reference_findings, what_is_audited
from fairness_core.present.overrides import overrides_display
from fairness_core.present.parts import parts_as_text
from fairness_core.topics.analysis import Analysis
from fairness_core.topics.cutoff import require_cutoff
from fairness_core.topics.disparity import Audit, audit_beside, audit_for_findings, study_to_audit
from fairness_core.topics.drivers import find_drivers
from fairness_core.topics.overrides import find_overrides
from fairness_core.topics.reasons import common_reasons


def run_audit(options: Options, as_json: bool) -> tuple[str, bool]:
    """What to print, and whether any gate passes."""
    table, scenario = open_scenario(options)
    if options["threshold"] is not None and not scenario.roles.score:
        raise InputError("A threshold applies only to a score. Name the score column.", "score")
    study = study_to_audit(table, scenario.roles, scenario.screening)
    require_cutoff(study)
    audit = audit_for_findings(study) if scenario.roles.has_results else None
    more = follow_up(table, scenario, options, audit)
    cohort, passes = audit.cohort if audit else study.cohort, not more.gate or more.gate.passes
    analysis = Analysis(table, scenario) if options["drivers"] else None
    if as_json:
        facts = _findings_facts(study, audit) if audit else cohort_facts(cohort) | {"groups": []}
        facts |= {name: _table_facts(name, frame) for name, frame in more.tables.items()}
        return json_text(facts | (_drivers_facts(analysis) if analysis else {})), passes
    behind = DRIVERS.parts(analysis) if analysis else []
    behind += REASONS.parts(analysis) if analysis and REASONS.applies(analysis) else []
    sections = [
        preamble(table, scenario.roles, cohort, cohort.notes),
        *(_findings_in_words(study, audit) if audit else []),
        *parts_as_text([*behind, *more.parts()]),
    ]
    return "\n\n".join(sections), passes


def _table_facts(name: str, frame: pd.DataFrame) -> object:
    if name == "by":
        each = frame.groupby("value", sort=False)
        return [
            {"value": value, "groups": _groups_facts(own.drop(columns="value"))}
            for value, own in each
        ]
    return records(frame)[0] if name.endswith("fit") else records(frame)


def _findings_facts(study: Study, audit: Audit) -> dict[str, Any]:
    beside, overrides = audit_beside(audit, study), find_overrides(study)
    facts = _audit_facts(audit) | ({"beside": _audit_facts(beside)} if beside else {})
    return facts | ({"overrides": records(overrides.table)} if overrides else {})


def _findings_in_words(study: Study, audit: Audit) -> list[str]:
    beside, overrides, band = audit_beside(audit, study), find_overrides(study), study.screening
    sections = []
    for one in filter(None, [audit, beside]):
        remarks = [*audit_findings(one), *reference_findings(one), error_rates_caution(one)]
        sections += [
            printable(what_is_audited(one)),
            groups_display(one, titled=False).text(),
            "\n".join(map(printable, filter(None, remarks))),
            *parts_as_text(present_estimates(one, explained=one is audit)),
        ]
    if overrides:
        sections.append(f"Overrides\n{overrides_display(overrides).text()}")
    legend = (
        f"Flagged: DI outside {band.low:g} to {band.high:g}, a screening convention and not a "
        f"verdict. A group is not judged {too_few(audit)}."
    )
    return [*sections, legend]


def _drivers_facts(analysis: Analysis) -> dict[str, Any]:
    found, groups = find_drivers(analysis), analysis.study.cohort.groups
    reasons = common_reasons(analysis).shares if REASONS.applies(analysis) else None
    gaps = zip(found.gaps.index, records(found.gaps), strict=True)
    return {
        "drivers": [
            {"group": groups[at], **gap, "features": _by_name(found.contributions.loc[at])}
            for at, gap in gaps
        ],
        "drivers_of": "score" if analysis.study.roles.score else "stand-in model",
        "fidelity": found.attribution.model.fidelity,
        "reasons": None
        if reasons is None
        else {group: _by_name(reasons[at]) for at, group in enumerate(groups)},
    }


def _by_name(values: pd.Series) -> dict[str, float | None]:
    return {name: defined(value) for name, value in values.items()}


def _audit_facts(audit: Audit) -> dict[str, Any]:
    facts = {"subject": audit.subject, "other_references": reference_findings(audit)}
    return cohort_facts(audit.cohort) | facts | {"groups": _groups_facts(audit.table())}


def _groups_facts(groups: pd.DataFrame) -> list[dict[str, Any]]:
    return [
        row
        | {
            "flagged": None
            if row["finding"] in (TOO_FEW, UNDEFINED, UNCLEAR)
            else row["finding"] == FLAGGED
        }
        for row in records(groups)
    ]
