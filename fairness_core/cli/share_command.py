"""`fairlend share` and `fairlend homework`."""

from pathlib import Path

from fairness_core.base.errors import InputError
from fairness_core.cli.options import refuse_ignored
from fairness_core.cli.output import refuse_to_overwrite
from fairness_core.cli.reviews import open_review
from fairness_core.data.examples import open_builtin
from fairness_core.library.role_options import Options
from fairness_core.present.display import printable
from fairness_core.present.report.exports import write_whole
from fairness_core.present.sharing import shared_page
from fairness_core.scenario import Scenario, Simulation
from fairness_core.teaching import homework
from fairness_core.teaching.course import course_page
from fairness_core.teaching.lesson import lesson_files, read_lesson
from fairness_core.topics.analysis import Analysis


def write_shared(options: Options, given: set[str]) -> str:
    output = _web_page(options["output"])
    refuse_to_overwrite(output, options["file"])
    if options["course"]:
        unused = given - {"course", "lessons", "output"}
        refuse_ignored(given, unused, "the lessons bring their own data")
        files = [*lesson_files(), *lesson_files(options["lessons"])]
        content = course_page(list(map(read_lesson, files)))
    else:
        refuse_ignored(given, {"lessons"}, "only --course writes the lessons")
        content = shared_page(_analysis(options, given).but(show_training=False))
    write_whole(output, content)
    return printable(f"Wrote {output}. It holds counts and figures, and no applicant's row.")


def _analysis(options: Options, given: set[str]) -> Analysis:
    if given == {"output"}:
        return Analysis(open_builtin(Simulation()), Scenario())
    table, review = open_review(options, given)
    return Analysis(table, review.scenario)


def write_homework(output: Path, students: int, seed: int) -> str:
    key, seeds = _web_page(output).with_stem(f"{output.stem}-key"), range(seed, seed + students)
    write_whole(output, homework.sheets(seeds))
    write_whole(key, homework.key(seeds))
    return printable(f"Wrote {output}, with a sheet for each student, and {key}")


def _web_page(output: Path) -> Path:
    if output.suffix.lower() != ".html":
        raise InputError('The output is a web page, so its name must end in ".html".')
    return output
