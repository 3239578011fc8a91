"""A model card: what an option is, how it did and where it should not be trusted, on one page."""

from fairness_core import __version__
from fairness_core.evaluation.evaluation import Evaluation
from fairness_core.questions import law
from fairness_core.questions.analysis import Analysis
from fairness_core.questions.compare.alternatives.result import search_alternatives
from fairness_core.questions.compare.alternatives.validation import calibration_table
from fairness_core.questions.compare.alternatives.words import (
    present_calibration_table,
    verdict_reason,
)
from fairness_core.questions.compare.options.result import attribute_use, compare_options
from fairness_core.questions.compare.options.words import option_in_words
from fairness_core.questions.explore.sharing.disclosed import disclosed_options, report_disclosure
from fairness_core.render import wording
from fairness_core.render.parts import Document, Parts, Section, aside
from fairness_core.render.wording import in_series, joined
from fairness_core.scenario import Review

_RUNNING = (
    "Run python score.py --test to check the scorer against the made-up rows in test_rows.json, "
    "and python score.py applicants.csv to decide a file. The model, its thresholds, its "
    "categories and its treatment of blanks are all in model.json."
)
_BLANKS = (
    "A category or a code that training never saw is read as a blank. A blank has its own effect "
    "if training had enough of them, and is otherwise read as a typical value."
)
_LIMITS = (
    "It was fitted and judged on one file, and can do otherwise on other applicants or in other "
    "years. It has had no independent validation, and gives no notices of adverse action. This "
    "card is statistical, and not a legal verdict."
)


def model_card(analysis: Analysis, review: Review, name: str, evaluation: Evaluation) -> Document:
    """Describe the option of this `name`. Its figures are those of the review's report."""
    study, origin = evaluation.study, analysis.table.origin
    provenance = (
        f"Made with Fair Lending Lab {__version__} from {origin.name}, whose SHA-256 is "
        f"{origin.digest()}."
    )
    sections = [
        Section("What it is", _what_it_is(evaluation)),
        Section("How it did", _how_it_did(analysis, review, name)),
        Section(
            "Using it", [_RUNNING, _BLANKS * evaluation.uses_features, _LIMITS, aside(provenance)]
        ),
    ]
    attribute = wording.plain_name(study.roles.protected.name)
    return Document(
        f"Model card: {name}", f"{study.cohort.size:,} applicants, by {attribute}", sections
    )


def _what_it_is(evaluation: Evaluation) -> Parts:
    study, model, use = evaluation.study, evaluation.option.model, attribute_use(evaluation)
    score, kind = study.roles.score, wording.MODEL_NAMES[model.kind].lower()
    what = f"It is a model trained here ({kind})."
    if score:
        corrected = f", corrected by {kind}" * evaluation.uses_features
        what = f"It is the lender's {score.column}{corrected}."
    features = (
        [feature.name for feature in evaluation.model.features] if evaluation.uses_features else []
    )
    rule = wording.rule_in_words(evaluation.rule(), study.cohort.titles, exact=True)
    gap = wording.CRITERIA[evaluation.criterion].meaning
    rising, falling = (
        [name for name in way if name in features] for way in (model.rising, model.falling)
    )
    side = "under" if study.cohort.lower_is_better else "over"
    part = "the correction" if score else "the model"
    places = {"in training": use.in_training, "in the decision": use.in_the_decision}
    return [
        joined(
            what,
            f"It was trained with a penalty of {evaluation.penalty:g} on the {gap}."
            * bool(evaluation.penalty),
            "Its training rows were reweighed." * (model.reweigh and not score),
            f"It approves at or {side} the threshold, which is {rule}.",
            f"Its features are {in_series(features)}." * bool(features),
            f"In {part}, more {in_series(rising)} never hurts." * bool(rising),
            f"In {part}, more {in_series(falling)} never helps." * bool(falling),
            f"It uses {wording.plain_name(study.roles.protected.name)} "
            f"{' and '.join(wording.those_that_apply(places)) or 'nowhere'}.",
            law.PER_GROUP_CAUTION * use.in_the_decision,
        )
    ]


def _how_it_did(analysis: Analysis, review: Review, name: str) -> Parts:
    options = disclosed_options(
        report_disclosure(analysis, review), compare_options(analysis, review)
    )
    at = options.table["name"].tolist().index(name)
    baseline, evaluation, row = (
        options.evaluations[0],
        options.evaluations[at],
        options.table.iloc[at],
    )
    study, gap = evaluation.study, wording.CRITERIA[evaluation.criterion].meaning
    figures = {
        f"approves {row['approval_rate']:.1%} of applicants": True,
        f"leaves the {gap} at {wording.points(row['gap'])}": True,
        f"has an AUC of {wording.number(row['auc'])}": row["auc"] > 0,
    }
    parts: Parts = [
        joined(
            f"It {in_series(wording.those_that_apply(figures))}.",
            f"The baseline is {wording.no_fix_name(baseline.study)}." * options.has_baseline,
        ),
        option_in_words(options, at) if at and options.has_baseline else "",
        _of_the_search(analysis, evaluation),
        aside(
            wording.judged_on(study),
            wording.profit_basis(
                options.payoffs if options.metric == "profit" else None, study.roles
            ),
            wording.outcome_caution(study),
        ),
    ]
    if options.has_baseline:
        parts += present_calibration_table(calibration_table(baseline, evaluation, None), study)
    return parts


def _of_the_search(analysis: Analysis, evaluation: Evaluation) -> str:
    """Give the search's verdict, if this option is the one that it chose."""
    search = search_alternatives(analysis)
    if search is None or search.judged is None or search.judged["option"][1] != evaluation.option:
        return ""
    return joined(
        f"A search chose it from {len(search.candidates) - 1} candidates, and its verdict is: "
        f"{search.verdict}.",
        verdict_reason(search),
    )
