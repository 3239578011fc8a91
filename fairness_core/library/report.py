"""`report`: a review for a committee, or an option to take away."""

from pathlib import Path

from fairness_core.base.errors import InputError
from fairness_core.base.spelling import named
from fairness_core.files.reading import open_table
from fairness_core.files.writing import write_whole
from fairness_core.library.calling import takes
from fairness_core.library.option_groups import ChallengerOptions
from fairness_core.library.output import checked_output
from fairness_core.library.requests import ReportRequest
from fairness_core.library.results import Written
from fairness_core.library.reviews import open_review
from fairness_core.questions.analysis import Analysis
from fairness_core.questions.compare.alternatives.result import search_alternatives
from fairness_core.questions.compare.alternatives.words import search_verdict
from fairness_core.questions.compare.options.result import option_to_export
from fairness_core.questions.cutoff import lacks_cutoff
from fairness_core.questions.explore.formula.result import write_out
from fairness_core.questions.explore.formula.words import formula_file, how_to_use
from fairness_core.questions.registry import QuestionOptions
from fairness_core.render.display import printable
from fairness_core.reporting.exports import EXPORTS, new_decisions_csv
from fairness_core.reporting.provenance import carried_over, changed_figures
from fairness_core.scenario import Pin, Review

_ANSWERED_IN_A_REPORT = {*QuestionOptions.declared(), *ChallengerOptions.declared()}


@takes(ReportRequest)
def report(request: ReportRequest) -> Written:
    """Write a review for a committee, from roles or from a saved review.

    The suffix of `output` chooses the kind of file.

    Examples
    --------
    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> from fairness_core import simulate
    >>> roles = dict(protected="group", outcome="repaid", favorable="yes")
    >>> with TemporaryDirectory() as folder:
    ...     written = report(simulate(200), **roles, output=Path(folder, "scores.csv"))
    ...     len(written.paths[0].read_text().splitlines())
    201
    """
    if request.apply_to:
        request.refuse_ignored({"only_model"}, f"{named('apply_to')} writes decisions")
    suffixes = [".csv"] if request.apply_to else [".csv", ".txt"] if request.only_model else EXPORTS
    output = checked_output(request.output, suffixes, request.data, request.apply_to)
    is_one_option = request.only_model or output.suffix.lower() in (".csv", ".zip")
    if is_one_option:
        request.refuse_ignored(_ANSWERED_IN_A_REPORT, "only a report or a workbook has its answer")
    table, review = open_review(request)
    analysis, verdict = Analysis(table, review.scenario), ""
    if is_one_option and request.accept_loss is not None:
        request.refuse_ignored({"penalty"}, "the search chooses it")
        review, verdict = _with_the_alternative(analysis, review)
    if request.apply_to:
        new = open_table(request.apply_to, table.origin.reading.markers())
        content, about_it = new_decisions_csv(analysis, review, new)
    elif request.only_model:
        content, about_it = _model_file(analysis, review, output)
    else:
        content, about_it = EXPORTS[output.suffix.lower()](analysis, review), []
    write_whole(output, content)
    notes = [carried_over(review), changed_figures(review), verdict, *about_it]
    if lacks_cutoff(analysis.study.roles):
        notes.append(f"Give the lender's cutoff with {named('threshold')}.")
    return Written((output,), f"Wrote {output}", tuple(map(printable, filter(None, notes))))


def _with_the_alternative(analysis: Analysis, review: Review) -> tuple[Review, str]:
    """Search for an alternative, and return a review that recommends it, with the verdict."""
    search = search_alternatives(analysis)
    assert search is not None
    if search.judged is None or search.verdict != "found":
        raise InputError(f"{search_verdict(search)} So there is nothing to write.")
    pin = Pin(name="Alternative", scenario=review.scenario.with_option(search.judged["option"][1]))
    return review.pinned(pin).recommending(pin.name), search_verdict(search)


def _model_file(analysis: Analysis, review: Review, output: Path) -> tuple[bytes, list[str]]:
    formula = write_out(option_to_export(analysis, review)[1])
    name, content = formula_file(formula)
    if output.suffix.lower() != (suffix := Path(name).suffix):
        raise InputError(f"This model is written to a {suffix} file, such as {name}.")
    return content(), [how_to_use(formula)]
