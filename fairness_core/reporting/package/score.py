"""Scores and decides applicants with the model in model.json. It needs only Python 3.9 or later.

python score.py applicants.csv > decisions.csv
python score.py --test
"""

from __future__ import annotations

import csv
import json
import math
import re
import sys
import unicodedata
from bisect import bisect_right
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
Fields = dict[str, Any]


def decide(model: Fields, row: Fields) -> tuple[float | None, float | None]:
    """Return a row's score and its chance of approval, which is 0 or 1 unless the rule draws lots.

    Both are None if the model needs the lender's score and the row has none.
    """
    if (value := score(model, row)) is None:
        return None, None
    rule = model["rule"]
    group = " × ".join(str(_group(part, row)) for part in rule["group_columns"])
    sign = -1 if rule["lower_is_better"] else 1
    return value, sum(
        step["probability"]
        for step in rule["by_group"].get(group, rule["everyone_else"])
        if step["threshold"] is not None and sign * value >= sign * step["threshold"]
    )


def score(model: Fields, row: Fields) -> float | None:
    """Add up the terms and the trees. The total is log-odds, or corrects the lender's score."""
    values = [read(feature, row) for feature in model["features"]]
    total = model["intercept"] + sum(map(_adds, model["terms"], values))
    total += sum(_leaf(tree, values) for tree in model["trees"])
    if model["lenders_score"] is None:
        return round(_probability(total), 9)
    given, correction = read(model["lenders_score"], row), model["correction"]
    if given is None or correction is None:
        return given
    moved = correction["unit"] * round(total, 9)
    if not correction["is_probability"]:
        return round(given + moved, 9)
    given = min(max(given, 1e-9), 1 - 1e-9)
    log_odds = math.log(given / (1 - given)) + moved
    return round(_probability(correction["slope"] * log_odds + correction["shift"]), 9)


def read(column: Fields, row: Fields) -> Any:
    """Return a cell as a category or a number. None is a blank, or a value that is read as one."""
    cell = _cell(column["name"], row)
    text = "" if cell is None else str(cell)
    if "categories" in column:
        return column["categories"].get(_key(text))
    if _key(text) in column["texts"]:
        return column["texts"][_key(text)]
    plain = re.sub(r"[\s$€£¥₹%']", "", text).replace(column["thousands_mark"], "")
    try:
        number = float(plain.replace(",", "."))
    except ValueError:
        raise ValueError(f"{column['name']!r} should be a number, and is {text!r}.") from None
    is_far = any(low <= number < high for low, high in column["blank_ranges"])
    return None if is_far or number in column["blank_numbers"] else number


def _cell(name: str, row: Fields) -> Any:
    """Find a column by its name, or else by that name in another case or with other punctuation."""
    if name in row:
        return row[name]
    for heading in row:
        if re.findall(r"[^\W_]+", str(heading).casefold()) == re.findall(
            r"[^\W_]+", name.casefold()
        ):
            return row[heading]
    raise ValueError(f"There is no column {name!r}.")


def _key(text: str) -> str:
    """Return what every spelling of one value has in common."""
    key = " ".join(unicodedata.normalize("NFKC", text).split()).casefold().rstrip(".")
    if len(key) > 15 or not re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d\d?)?", key, re.ASCII):
        return key
    number = float(key)
    return str(int(number)) if number.is_integer() and abs(number) < 1e15 else repr(number)


def _adds(term: Fields, value: Any) -> float:
    if value is None:
        return term["blank"]
    if "by_category" in term:
        return term["by_category"][value]
    for code in term["codes"]:
        if value == code["value"]:
            return code["adds"]
    part = term["ranges"][bisect_right(term["edges"], value)]
    return part["adds"] + part["each_unit"] * value


def _leaf(node: Fields, values: list[Any]) -> float:
    while "adds" not in node:
        value = values[node["feature"]]
        if value is None:
            goes_left = node["blanks_go_left"]
        else:
            goes_left = value in node["among"] if "among" in node else value <= node["up_to"]
        node = node["left" if goes_left else "right"]
    return node["adds"]


def _group(column: Fields, row: Fields) -> Any:
    value = read(column, row)
    if value is None or "cuts" not in column:
        return value
    return column["bands"][bisect_right(column["cuts"], value)]


def _probability(log_odds: float) -> float:
    return 1 / (1 + math.exp(-min(max(log_odds, -600), 600)))


def main(argument: str) -> None:
    model = json.loads((HERE / "model.json").read_text("utf-8"))
    if argument == "--test":
        cases = json.loads((HERE / "test_rows.json").read_text("utf-8"))
        for case in cases:
            if (found := decide(model, case["row"])) != (case["score"], case["approved"]):
                sys.exit(f"Got {found} for {case}.")
        print(f"All {len(cases)} test rows match.")
        return
    with Path(argument).open(encoding="utf-8-sig", newline="") as stream:
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(["row", "score", "approved"])
        for number, row in enumerate(csv.DictReader(stream), start=1):
            try:
                writer.writerow([number, *decide(model, row)])
            except ValueError as error:
                sys.exit(f"Row {number}: {error}")


if __name__ == "__main__":
    main(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)
