"""What a search tries: kinds of model, sets of features and lambdas, alone and together."""

from collections.abc import Iterator
from itertools import combinations

from fairness_core.base.caching import cached
from fairness_core.base.errors import InputError
from fairness_core.base.progress import as_one_step
from fairness_core.evaluation.evaluation import Evaluation
from fairness_core.evaluation.fitting import MODELS, ranked_proxies
from fairness_core.evaluation.study import Study
from fairness_core.questions.compare.alternatives.directions import with_evident_directions
from fairness_core.questions.compare.fixes.result import reweighed
from fairness_core.questions.explore.frontier import result as frontier
from fairness_core.questions.explore.frontier.result import Candidate, Measured
from fairness_core.scenario import Option

_MOST_TRIED_ALONE = 6  # features to drop, or to combine with a score, one at a time
_MOST_COMBINED = 3  # of the strongest proxies, every combination is dropped


@cached(size=2)
def try_all(
    study: Study, option: Option, keeps_directions: bool
) -> tuple[Evaluation, list[Candidate], Measured]:
    """Measure every candidate within the training rows, with the baseline first.

    No candidate uses the attribute in the decision.
    """
    start = Evaluation(Study(study.dataset.within_training(), study.settings, False), option)
    if not start.takes_penalty:
        raise InputError("There is nothing to search without features to learn from.", "features")
    plain = with_evident_directions(study.dataset, option) if keeps_directions else option
    candidates, variants = frontier.no_fix(start), list(_variants(start.study, plain))
    parts = [frontier.measure(start, candidates)]
    for done, (variant, is_penalized) in enumerate(variants):
        with as_one_step("Trying models, lambdas and features", 0.9 * done / len(variants)):
            proposed = [
                Candidate("dropping" if variant.model.dropped else "reweighing", None, variant)
            ]
            if is_penalized:
                proposed = frontier.penalized(Evaluation(start.study, variant))
            if proposed := [new for new in proposed if not _is_baseline(new.option, start)]:
                parts.append(frontier.measure(start, proposed))
                candidates += proposed
    return start, candidates, Measured.joined(parts)


def _variants(study: Study, plain: Option) -> Iterator[tuple[Option, bool]]:
    """Yield each model to fit, and whether to try it at every lambda."""
    proxies = ranked_proxies(study.dataset, plain.features)
    for kind in MODELS:
        yield (of_kind := plain.with_setting("model.kind", kind)), True
        yield from ((fix.option, False) for fix in reweighed(Evaluation(study, of_kind)))
    if len(proxies) < 2:
        return
    if study.score_source.trains_a_model:
        yield from _without_features(plain, proxies)
    else:
        yield from _score_with_features(plain.with_setting("model.kind", "logistic"), proxies)


def _without_features(plain: Option, proxies: list[str]) -> Iterator[tuple[Option, bool]]:
    """Drop the strongest proxies, singly and together, and the strongest with lambda too."""
    together = (combinations(proxies[:_MOST_COMBINED], count) for count in (2, _MOST_COMBINED))
    singly = [(name,) for name in proxies[:_MOST_TRIED_ALONE]]
    for dropped in [*singly, *(names for of_a_size in together for names in of_a_size)]:
        if len(dropped) < len(proxies):
            yield plain.with_setting("model.dropped", dropped), dropped == singly[0]


def _score_with_features(plain: Option, proxies: list[str]) -> Iterator[tuple[Option, bool]]:
    """Combine the lender's score with each weak proxy, and with all but the strongest."""
    feature_sets = [tuple(proxies[1:]), *((name,) for name in proxies[-_MOST_TRIED_ALONE:])]
    for names in dict.fromkeys(feature_sets):
        rising, falling = (
            [name for name in directed if name in names]
            for directed in (plain.model.rising, plain.model.falling)
        )
        yield plain.but(features=names, model=plain.model.but(rising=rising, falling=falling)), True


def _is_baseline(option: Option, start: Evaluation) -> bool:
    return option == start.option or start.study.score_source.is_as_recorded(option.penalty)
