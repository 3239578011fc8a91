"""What an edit could not keep."""

from fairness_core.base.errors import listed
from fairness_core.questions.data.edits.result import Edited, Lost
from fairness_core.render.wording import joined

_LOSSES: dict[Lost, str] = {
    "filters": "The data no longer has {}, so that filter is gone.",
    "features": "{} can no longer be among the features.",
    "cutoff": "The cutoff was for {}, so it is cleared.",
    "thresholds": "The option's thresholds were for other groups or scores, so they are reset.",
    "reference": "There is no longer a group {}, so the reference is back to the default.",
    "penalty": "Lambda was a penalty on other scores, so it is back at 0.",
    "by group": "Thresholds by group and reweighing need actual groups, so they are off.",
    "test_from": "The column of dates is gone, so the held-out rows are drawn at random.",
    "payoffs": "The gain and the loss were in other units, so they are reset.",
}


def losses_in_words(edited: Edited) -> str:
    return joined(*(_LOSSES[what].format(listed(names)) for what, names in edited.lost.items()))
