"""The words that depend on whether the scores are the lender's own or a stand-in model's."""

from typing import NamedTuple

from fairness_core.scenario import Roles


class ScoreWords(NamedTuple):
    """Phrases to complete a sentence or a label with, each for one source of scores."""

    kind: str  # in a word or two
    source: str  # to follow "Baseline:"
    baseline: str  # to follow "This is the baseline:"
    penalty_use: str  # between "The penalty here" and a kind of model
    model_label: str  # for the choice among the kinds of model
    other_fixes: str  # what a search for alternatives tries besides the penalty, after a comma


def score_words(roles: Roles) -> ScoreWords:
    """Return the phrases that suit the source of scores that these roles give."""
    if (score := roles.score) is None:
        return ScoreWords(
            kind="stand-in model",
            source="a stand-in model",
            baseline="a stand-in model with no fix",
            penalty_use="is on",
            model_label="The baseline's model",
            other_fixes=", with reweighing, and without combinations of its strongest proxies",
        )
    cutoff = "" if score.cutoff is None else f" of {score.cutoff:.12g}"
    return ScoreWords(
        kind="score",
        source="the lender's score",
        baseline=f"{score.column} at the lender's cutoff{cutoff}",
        penalty_use=f"corrects {score.column} by",
        model_label="The correction's model",
        other_fixes=", and the score combined with one feature at a time",
    )
