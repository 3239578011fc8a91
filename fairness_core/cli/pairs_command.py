"""`fairlend pairs`."""

from pathlib import Path

from fairness_core.base.errors import InputError, listed
from fairness_core.cli.opening import open_scenario
from fairness_core.cli.output import preamble, refuse_to_overwrite
from fairness_core.library.follow_up import pairs_asked_for
from fairness_core.library.role_options import Options
from fairness_core.present.audit import DENIAL_REASONS
from fairness_core.present.pairs import HOLDS_ROWS, PAIRS_EXPORTS, present_pairs
from fairness_core.present.parts import parts_as_text
from fairness_core.present.report.exports import write_whole
from fairness_core.topics.analysis import Analysis


def write_pairs(options: Options) -> str:
    output: Path = options["output"]
    if (export := PAIRS_EXPORTS.get(output.suffix.lower())) is None:
        raise InputError(f"The output's name must end in one of {listed(PAIRS_EXPORTS)}.")
    refuse_to_overwrite(output, options["file"])
    analysis = Analysis(*open_scenario(options))
    found = pairs_asked_for(analysis)
    write_whole(output, export(found))
    cohort = found.audit.cohort
    written = f"Wrote {len(found.denied):,} pairs to {output}. {HOLDS_ROWS}"
    parts = [*present_pairs(found), *DENIAL_REASONS.parts(analysis), written]
    return "\n\n".join(
        [
            preamble(analysis.table, analysis.scenario.roles, cohort, cohort.notes),
            *parts_as_text(parts),
        ]
    )
