"""`fairlend compare`."""

from fairness_core.base.arrays import defined
from fairness_core.cli.opening import open_scenario
from fairness_core.cli.output import cohort_facts, json_text, preamble, records
from fairness_core.library.role_options import Options
from fairness_core.present.parts import parts_as_text
from fairness_core.present.swaps import present_swaps
from fairness_core.topics.analysis import Analysis
from fairness_core.topics.contenders import compare_columns


def run_compare(options: Options, as_json: bool) -> str:
    table, scenario = open_scenario(options)
    found = compare_columns(Analysis(table, scenario))
    cohort = found.champion.cohort
    if not as_json:
        facts_in_words = preamble(table, scenario.roles, cohort, cohort.notes)
        return "\n\n".join([facts_in_words, *parts_as_text(present_swaps(found))])
    ends = ("auc_change", "auc_change_low", "auc_change_high")
    numbers = {
        "threshold": found.champion.cutoff,
        "challenger_threshold": found.challenger.cutoff,
        **dict(
            zip(("auc", "challenger_auc", *ends), (*found.aucs, *found.auc_change), strict=True)
        ),
    }
    facts = {name: None if value is None else defined(value) for name, value in numbers.items()}
    return json_text(cohort_facts(cohort) | facts | {"groups": records(found.table())})
