"""`model.zip`: an option that engineering can run and test with nothing of ours."""

import io
import json
import zipfile
from importlib.resources import files

from fairness_core.questions.analysis import Analysis
from fairness_core.questions.compare.options.result import option_to_export
from fairness_core.questions.explore.formula.result import write_out
from fairness_core.questions.explore.formula.words import formula_file
from fairness_core.reporting.html import render_html
from fairness_core.reporting.package.card import model_card
from fairness_core.reporting.package.model_file import model_fields
from fairness_core.reporting.package.sample_rows import sample_rows
from fairness_core.scenario import Review


def model_zip(analysis: Analysis, review: Review) -> bytes:
    """Package the recommended option, or else the current one."""
    analysis = analysis.for_a_report()
    name, evaluation = option_to_export(analysis, review)
    contents = {
        "model_card.html": render_html(model_card(analysis, review, name, evaluation)),
        "model.json": _as_json(model_fields(name, evaluation)),
        "score.py": (files(__package__) / "score.py").read_bytes(),
        "test_rows.json": _as_json(sample_rows(evaluation)),
    }
    if evaluation.uses_features:
        file, content = formula_file(write_out(evaluation))
        contents[file] = content()
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for file, written in contents.items():
            archive.writestr(file, written)
    return stream.getvalue()


def _as_json(fields: object) -> bytes:
    return json.dumps(fields, indent=1, allow_nan=False).encode()
