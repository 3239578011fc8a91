// Sums and quotients of the counts that the server sent. Counts are [unfavorable, favorable, unknown].
// Where outcomes are assumed, `approved` and `total` include them, and `recorded` does not.

const sum = (values) => values.reduce((total, value) => total + value, 0);
const quotient = (top, bottom) => (bottom ? top / bottom : NaN);

// As in the core, an estimated group's rate is held between 0 and 1, and one too rare has none.
function share({ isDefined }, top, bottom) {
  return isDefined && bottom > 0 ? Math.min(Math.max(top / bottom, 0), 1) : NaN;
}

function measure(curves, rules, payoffs) {
  const totals = curves.groups.map((group) => group.total);
  const groups = rules.map(({ approved, recorded, approximate }, at) => {
    const part = (top, bottom) => ({ top, bottom, value: share(curves.groups[at], top, bottom) });
    return {
      compared: curves.groups[at].compared,
      isApproximate: Boolean(approximate),
      baseRate: part(totals[at][1], totals[at][0] + totals[at][1]),
      rate: part(sum(recorded ?? approved), sum(curves.groups[at].recorded)),
      tpr: part(approved[1], totals[at][1]),
      fpr: part(approved[0], totals[at][0]),
      precision: part(approved[1], approved[0] + approved[1]),
    };
  });
  const reference = groups[curves.reference];
  for (const group of groups) {
    group.di = curves.isEstimated ? quotient(group.rate.value, reference.rate.value)
      : quotient(group.rate.top * reference.rate.bottom, reference.rate.top * group.rate.bottom);
    group.spd = group.rate.value - reference.rate.value;
    group.finding = finding(group, reference, curves.band);
  }

  const compared = groups.filter((group) => group.compared);
  const spread = (name) => {
    const rates = compared.map((group) => group[name].value);
    return rates.length < 2 ? NaN : Math.max(...rates) - Math.min(...rates);
  };
  const closeness = ({ rate }) =>
    rate.value === reference.rate.value ? 1
      : Math.min(rate.value, reference.rate.value) / Math.max(rate.value, reference.rate.value);
  const others = compared.filter((group) => reference.compared && group !== reference && group.rate.bottom);
  const known = sum(groups.map((group) => group.baseRate.bottom));
  const money = rules.map((rule) => rule.lent ?? rule.approved);
  const correct = sum(groups.map(({ tpr, fpr }) => tpr.top + fpr.bottom - fpr.top));
  return {
    groups,
    isApproximate: groups.some((group) => group.isApproximate),
    known,
    wrong: known - correct,
    mostAffected: groups.indexOf(others.sort((a, b) => closeness(a) - closeness(b))[0]),
    accuracy: quotient(correct, known),
    approveAllAccuracy: quotient(sum(groups.map((group) => group.baseRate.top)), known),
    overallRate: quotient(sum(groups.map(({ rate }) => rate.top)), sum(groups.map(({ rate }) => rate.bottom))),
    profit: known && payoffs ? sum(money.map((lent) => payoffs.gain * lent[1] - payoffs.loss * lent[0])) : NaN,
    tprGap: spread("tpr"),
    fprGap: spread("fpr"),
    gap: {
      "demographic-parity": spread("rate"),
      "equal-opportunity": spread("tpr"),
      "equalized-odds": Math.max(spread("tpr"), spread("fpr")),
    }[curves.criterion],
  };
}

function finding(group, reference, [low, high]) {
  if (!group.compared || !reference.compared) return "too few rows";
  if (Number.isNaN(group.di)) return "undefined";
  if (group === reference) return "reference";
  return group.di < low || group.di > high ? "flagged" : "not flagged";
}

function nearest(values, wanted) {
  let best = 0;
  values.forEach((value, at) => {
    if (Math.abs(value - wanted) < Math.abs(values[best] - wanted)) best = at;
  });
  return best;
}

const formatter = (options, scale = 1, unit = "") => {
  // Halves round to even, as in Python, so that every page shows the same digits.
  const { format } = new Intl.NumberFormat("en-US", { roundingMode: "halfEven", signDisplay: "negative", ...options });
  return (value) => (Number.isFinite(value) ? format((value * scale).toFixed(20)) + unit : "undefined");
};
const digits = (count) => ({ minimumFractionDigits: count, maximumFractionDigits: count });
const whole = formatter(digits(0));
const percent = formatter(digits(1), 100, "%");
const gap = formatter(digits(1), 100, " pts");
const perHundred = formatter(digits(0), 100);
const ratio = formatter(digits(3));
const signed = formatter({ ...digits(3), signDisplay: "exceptZero" });
const brief = (value) => String(Number(value.toPrecision(Math.abs(value) < 1 ? 4 : 6)));
const fill = (template, values) => template.replace(/\{(\w+)\}/g, (_, name) => values[name]);
const roughly = ({ about }, isApproximate, figure) => (isApproximate ? fill(about, { figure }) : figure);
const stake = formatter({ maximumSignificantDigits: 4 });
