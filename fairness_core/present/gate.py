"""A gate's verdict."""

from fairness_core.present.wording import in_series, joined
from fairness_core.topics.gate import Gate


def gate_verdict(gate: Gate) -> str:
    failing = gate.groups[gate.groups["fails"]].itertuples()
    names = [f"{one.group} in {one.attribute} (DI {one.di:.3f})" for one in failing]
    test = f"{'a whole 95% interval of DI' if gate.on_interval else 'a DI'} under {gate.bound:g}"
    verdict = (
        f"The gate passes: none of the {len(gate.groups)} groups with enough rows has {test}."
        if gate.passes
        else f"The gate fails, for {test}: {in_series(names)}."
    )
    return joined(
        verdict, f"Too few rows to judge: {in_series(gate.unjudged)}." if gate.unjudged else ""
    )
