"""How does one lender, branch or product compare with all the rest?"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import scipy

from fairness_core.base.arrays import Bools, Floats, quotient
from fairness_core.base.caching import cached
from fairness_core.base.errors import InputError, listed, quoted
from fairness_core.files.table import Table
from fairness_core.files.values import Categories
from fairness_core.measure.intervals import holm, normal_p
from fairness_core.measure.levels import Levels
from fairness_core.questions.analysis import Analysis
from fairness_core.questions.audit import audit_choices
from fairness_core.questions.audit.disparity.result import Audit
from fairness_core.questions.audit.trends.result import Trend, log_ratios, side_by_side

REST = "the rest"


@dataclass(frozen=True, eq=False)
class Peers:
    """Each value of a column, such as each lender, compared with all the rest."""

    audit: Audit
    table: Table
    column: str
    market: str | None
    chosen: Trend | None  # the chosen peer against the rest, as a change from the rest to it
    group: int | None  # whose DI they are ranked by
    ranking: pd.DataFrame  # the widest gap against its peers first; docs/cli.md lists the columns
    unranked: int  # values with too few applicants in that group or in the reference
    without_a_value: int  # applicants


def against_peers(analysis: Analysis, audit: Audit) -> Peers | None:
    """Compare each lender, branch or product with the rest.

    Return None until the user has chosen a column.
    """
    choices = analysis.scenario.audit
    if (name := audit_choices.if_free(analysis, choices.peers)) is None:
        return None
    market, fewest = audit_choices.if_free(analysis, choices.market), analysis.fewest_shown
    peers = _peers(audit, analysis.table, name, choices.peer, market)
    chosen = peers.chosen and peers.chosen.withholding(fewest)
    return replace(peers, chosen=chosen, ranking=_withholding(peers, fewest))


def _withholding(peers: Peers, fewest: int) -> pd.DataFrame:
    """Blank the smallest peer's ratios if the whole, less the ranked peers, is only a handful."""
    if peers.group is None or peers.ranking.empty:
        return peers.ranking
    cohort, ranking = peers.audit.cohort, peers.ranking.copy()
    for group, count in (peers.group, "n"), (cohort.reference, "reference_n"):
        if 0 < cohort.sizes[group] - ranking[count].sum() < fewest:
            ranking.loc[ranking[count].idxmin(), ranking.select_dtypes(float).columns] = np.nan
    return ranking


@cached()
def _peers(audit: Audit, table: Table, name: str, peer: str | None, market: str | None) -> Peers:
    """Rank the values of column `name` by DI against the rest, and detail `peer` if it is given.

    With a `market`, the rest are counted only in the markets where that value has applicants.
    """
    audit.cohort.require_recorded("Comparisons with peers")
    values = table.column(name).categories().take(audit.cohort.rows)
    markets = Categories("", np.zeros_like(values.codes), ("",))
    if market:
        markets = table.column(market).categories().take(audit.cohort.rows)
    is_known = (values.codes >= 0) & (markets.codes >= 0)
    values, markets = (
        replace(column, codes=np.where(is_known, column.codes, -1)) for column in (values, markets)
    )
    by_peer, by_market = (np.array(audit.by_level(column)[:2]) for column in (values, markets))
    by_market = by_market[:, :-1]
    by_peer, left_out = by_peer[:, :-1], int(by_peer[1, -1].sum())
    places = (values.codes[is_known], markets.codes[is_known])
    lends_in = scipy.sparse.csr_array(
        (np.ones(is_known.sum()), places), (len(values.labels), len(markets.labels))
    ).sign()
    rest = np.array([lends_in @ counts for counts in by_market]) - by_peer

    against_rest = None
    if peer is not None:
        at = _position(peer, values, by_peer[1].any(axis=1))
        approved, total = np.stack([rest[:, at], by_peer[:, at]], axis=1)
        both = Levels(approved, total, total)
        against_rest = Trend(
            audit, name, None, *side_by_side(audit, [REST, values.labels[at]], both), left_out
        )
    group = audit.leading_group()
    ranking = pd.DataFrame() if group is None else _ranking(audit, values, group, by_peer, rest)
    unranked = int(by_peer[1].any(axis=1).sum()) - len(ranking)
    return Peers(audit, table, name, market, against_rest, group, ranking, unranked, left_out)


def _position(peer: str, values: Categories, is_in_use: Bools) -> int:
    """Return the place of the one value in use that `peer` names."""
    named = np.flatnonzero(values.select([peer])[:-1] & is_in_use)
    if not len(named):
        raise InputError(
            f"No row in use has {quoted(peer)} in {quoted(values.name)}.", "against_rest"
        )
    if len(named) > 1:
        choices = listed(values.labels[at] for at in named)
        raise InputError(f"{quoted(peer)} could be any of {choices}. Choose one.", "against_rest")
    return int(named[0])


def _ranking(
    audit: Audit, values: Categories, group: int, by_peer: Floats, rest: Floats
) -> pd.DataFrame:
    """Rank the peers by one group's DI over its DI among the rest, lowest first.

    `by_peer` and `rest` each hold approvals and then applicants, by value and group.
    """
    by_peer, rest = (counts[..., [group, audit.cohort.reference]] for counts in (by_peer, rest))
    kept = np.minimum(by_peer[1], rest[1]).min(axis=1) >= audit.screening.min_group_size
    by_peer, rest = by_peer[:, kept], rest[:, kept]
    # Half an approval keeps a rate of 0 on the scale. The variance is at the rates of both
    # together, since a small lender's own would make its luck look like precision.
    observed = np.subtract(
        *(log_ratios(counts[0] + 0.5, counts[1] + 0.5, 1)[0][:, 0] for counts in (by_peer, rest))
    )
    rates = (by_peer[0] + rest[0] + 0.5) / (by_peer[1] + rest[1] + 1)
    variances = sum(
        log_ratios(rates * counts[1], counts[1], 1)[1][:, 0] for counts in (by_peer, rest)
    )
    di, rest_di = (
        quotient(counts[0, :, 0] * counts[1, :, 1], counts[1, :, 0] * counts[0, :, 1])
        for counts in (by_peer, rest)
    )
    columns = {
        "value": np.array(values.labels, object)[kept],
        "n": by_peer[1, :, 0].astype(int),
        "reference_n": by_peer[1, :, 1].astype(int),
        "di": di,
        "rest_di": rest_di,
        "di_ratio": quotient(di, rest_di),
        "steadied": np.exp(_steadied(observed, np.asarray(variances))),
        "p_holm": holm(normal_p(observed, np.sqrt(variances))),
    }
    order = np.lexsort([observed / np.sqrt(variances), columns["steadied"].round(9)])
    return pd.DataFrame(columns).iloc[order].reset_index(drop=True)


def _steadied(observed: Floats, variances: Floats) -> Floats:
    """Shrink each log ratio toward 0 by the share of its spread that is chance (empirical Bayes).

    The true spread is DerSimonian and Laird's estimate, about a mean that is known to be 0.
    """
    weights = 1 / variances
    spread = np.fmax(quotient(weights @ observed**2 - len(observed), weights.sum()), 0)
    return observed * spread / (spread + variances)
