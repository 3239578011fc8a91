"""The review that a command works on: a saved one, or a new one from a file and its roles."""

from fairness_core.base import limits
from fairness_core.base.errors import InputError, quoted
from fairness_core.cli.opening import counted_if_asked, open_scenario, open_source
from fairness_core.cli.options import refuse_ignored
from fairness_core.data.examples import open_builtin
from fairness_core.files.table import Table
from fairness_core.library.follow_up import require_usable_columns
from fairness_core.library.role_options import Options
from fairness_core.library.settings import reading_from, require_fix_options
from fairness_core.scenario import File, Reading, Review
from fairness_core.topics.analysis import Analysis
from fairness_core.topics.cutoff import lacks_cutoff, require_cutoff

_BESIDE_A_REVIEW = {
    "spark",
    "score_decimals",
    "file",
    "scenario",
    "output",
    "apply_to",
    "only_model",
    *Reading.model_fields,
}


def open_review(options: Options, given: set[str]) -> tuple[Table, Review]:
    """`given` names the options that the user typed."""
    if options["scenario"]:
        return _saved(options, given)
    if not options["file"]:
        raise InputError("Name the data file, or a saved review (--scenario).")
    table, scenario = open_scenario(options)
    review = Review(scenario=scenario.merged({"source": {"digest": table.origin.digest()}}))
    require_cutoff((analysis := Analysis(table, review.scenario)).study)
    require_fix_options(analysis, options)
    require_usable_columns(analysis)
    return table, review


def _saved(options: Options, given: set[str]) -> tuple[Table, Review]:
    try:
        with options["scenario"].open("rb") as stream:
            review = Review.from_json(stream.read(limits.SCENARIO_BYTES + 1))
    except OSError as error:
        raise InputError(f"Cannot read the review: {error.strerror}.") from error
    allowed = _BESIDE_A_REVIEW
    if lacks_cutoff(review.scenario.roles):
        allowed = allowed | {"threshold"}
        review = review.with_setting("scenario.roles.score.cutoff", options["threshold"])
    given = {name.replace("penalty", "lambda") for name in given}
    refuse_ignored(given, given - allowed, "a saved review holds its own settings")
    saved = review.scenario.source
    if not isinstance(saved, File):
        if options["file"]:
            raise InputError("This review is on simulated or bundled data, so leave out the file.")
        return open_builtin(saved), review
    if not options["file"]:
        raise InputError(
            f"This review is for {quoted(saved.name)}. Name that file, or a newer one."
        )
    reading = saved.reading.but(**reading_from(options).model_dump(exclude_defaults=True))
    for markers in "missing", "not_missing":  # an answer adds to those already given
        every = dict.fromkeys((*getattr(saved.reading, markers), *options[markers]))
        reading = reading.but(**{markers: tuple(every)})
    table = counted_if_asked(*open_source(options, reading), review.scenario.roles, options)
    return table, review.on(
        File(name=table.origin.name, digest=table.origin.digest(), reading=reading)
    )
