"""The options that several commands share, in the groups that go together."""

from dataclasses import dataclass
from typing import Literal

from fairness_core.base.choices import Criterion, CutoffRule, ModelKind, OutcomeKind
from fairness_core.base.options import (
    Choice,
    Column,
    Columns,
    ColumnsByGroup,
    Direction,
    Flag,
    Interval,
    NameList,
    Number,
    Options,
    Text,
    Texts,
    Whole,
)

DecimalMark = Literal[".", ","]
FailOn = Literal["estimate", "interval"]


@dataclass(kw_only=True)
class ReadingOptions(Options):
    sheet: Text = Text("The worksheet, or the file in an archive.", "NAME")
    encoding: Text = Text("The text's encoding, such as utf-8, cp1252 or shift-jis.", "NAME")
    separator: Text = Text('What parts the fields: one character, "tab" or "blanks".', "CHAR")
    header_row: Whole = Whole("The line with the columns' names, or 0 for none.", "N")
    first_row: Whole = Whole("The line on which the data starts.", "N")
    footer_rows: Whole = Whole("How many closing lines to skip.", "N")
    decimal: Choice[DecimalMark] = Choice(DecimalMark, "The decimal mark.")
    layout: Text = Text('A known layout such as "hmda", or "none".', "NAME")
    keep_totals: Flag = Flag("Read closing lines that look like totals as data.")
    missing: Texts = Texts("A value that means missing, such as score=8888.", "[COL=]TEXT")
    not_missing: Texts = Texts('A value that is real, such as "NA".', "[COL=]TEXT")


@dataclass(kw_only=True)
class CountingOptions(Options):
    spark: Text = Text("Count on this Spark cluster. The data is a table or a path there.", "URL")
    score_decimals: Whole = Whole("Count scores rounded to this many places.", "N", 0, 12)


@dataclass(kw_only=True)
class RoleOptions(Options):
    protected: Columns = Columns("The protected attribute. Several columns intersect.")
    surname: Column = Column("With {zip}, estimate race in place of {protected}.")
    zip: Column = Column("The ZIP code, for {surname} or {probability}.")
    probability: ColumnsByGroup = ColumnsByGroup(
        "Ready-made probabilities, in a column for each group.", "GROUP=COL"
    )
    cut: Texts = Texts("Where to cut a number into groups, such as 62 or age=62.", "[COL=]X")
    reference: Text = Text(
        "The group to compare with. By default it is the layout's; or else White, male or under "
        "62; or else the largest.",
        "GROUP",
    )
    outcome: Column = Column("What happened to each loan: repayment, or a past decision.")
    outcome_kind: Choice[OutcomeKind] = Choice(
        OutcomeKind, "What the outcome records. By default its name and values decide."
    )
    favorable: Texts = Texts("A value of the outcome that is favorable.", "VALUE")
    favorable_at_most: Number = Number("Outcomes up to this number are favorable.")
    favorable_at_least: Number = Number("Outcomes from this number up are favorable.")
    unfavorable: Texts = Texts("A value that is unfavorable. Any other is left out.", "VALUE")
    decision: Column = Column("The lender's recorded decision.")
    approved: Texts = Texts("A value of the decision that means approved.", "VALUE")
    denied: Texts = Texts("A value that means denied. Any other is left out.", "VALUE")
    score: Column = Column("The lender's score, on any scale.")
    lower_is_better: Direction = Direction(
        "Which way the score runs. By default higher is better, unless the file suggests otherwise."
    )
    weight: Column = Column("A whole count of the applicants in each row.")
    where: Texts = Texts(
        "Keep only these rows: COL=VALUE, COL=LOW..HIGH, or !=, >=, <=, > or <. Write dates as "
        "2024-01-31.",
        "COL=VALUE",
    )


@dataclass(kw_only=True)
class ThresholdOptions(Options):
    threshold: Number = Number("The lender's cutoff. For a model, it is a threshold to try.", "T")


@dataclass(kw_only=True)
class GroupSizeOptions(Options):
    min_group_size: Whole = Whole("A smaller group is not judged. By default 30.", "N")


@dataclass(kw_only=True)
class BandOptions(Options):
    band: Interval = Interval("A DI outside these is flagged. By default 0.8 and 1.25.", "LOW HIGH")


@dataclass(kw_only=True)
class FeatureOptions(Options):
    features: NameList = NameList(
        "The columns that a model may use. By default, all that pass the checks.", "A,B"
    )


@dataclass(kw_only=True)
class SplitOptions(Options):
    test_size: Number = Number(
        "The share held out. By default 0.3, or five folds below 10,000 applicants."
    )
    seed: Whole = Whole("Sets which rows are held out. By default 0.", "N")


@dataclass(kw_only=True)
class JudgingOptions(Options):
    denied_risk: Number = Number(
        "Multiplies the odds of default of a denied applicant with no outcome. By default 2.",
        "K",
        0.1,
        100,
    )
    test_from: Text = Text(
        "Train on earlier applicants, and judge on those from this date, such as date=2024-07-01.",
        "COL=DATE",
    )


@dataclass(kw_only=True)
class ModelOptions(Options):
    model: Choice[ModelKind] = Choice(
        ModelKind, "The stand-in, or the form of a score's correction. By default logistic."
    )
    more_is_better: Texts = Texts("A feature of which more never hurts an applicant.", "COL")
    less_is_better: Texts = Texts("A feature of which more never helps an applicant.", "COL")
    ridge: Number = Number("How far a linear model's terms are shrunk. By default 1.")


@dataclass(kw_only=True)
class FixOptions(Options):
    criterion: Choice[Criterion] = Choice(
        Criterion, "The gap to close. By default demographic parity."
    )
    cutoff: Choice[CutoffRule] = Choice(
        CutoffRule,
        "How every option's cutoff is set. By default same-approvals, or most-profitable with "
        "{gain}.",
    )
    gain: Number = Number("The gain on a repaid loan.", low=0)
    loss: Number = Number("The loss on a default.", low=0)
    amount: Column = Column("A loan amount that gains and losses are multiplied by.")


@dataclass(kw_only=True)
class PenaltyOptions(Options):
    penalty: Number = Number("The fairness penalty, lambda.", "L", 0, 1e6)


@dataclass(kw_only=True)
class SearchOptions(Options):
    accept_loss: Number = Number(
        "Search for the smallest gap that gives up at most this much accuracy, or this share of "
        "the profit.",
        low=0,
        high=1,
    )
    any_direction: Flag = Flag(
        "Let a candidate make a feature count against its evident direction."
    )


@dataclass(kw_only=True)
class GateOptions(Options):
    fail_below: Number = Number(
        "Fail if any DI is under this, against the reference given or else the best-treated group."
    )
    fail_on: Choice[FailOn] = Choice(
        FailOn, "With interval, fail only if a whole 95% interval is under it."
    )


@dataclass(kw_only=True)
class ChallengerOptions(Options):
    challenger: Column = Column("Another score, to set against the lender's.")
    challenger_threshold: Number = Number(
        "The challenger's cutoff. By default it approves the same share as the lender.", "T"
    )
    challenger_lower_is_better: Direction = Direction(
        "Which way the challenger runs. By default as {score} does, unless the file suggests "
        "otherwise."
    )
