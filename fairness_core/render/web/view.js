// Writes the numbers into the page. Every user's word goes in through textContent.

class View {
  constructor(root, curves) {
    Object.assign(this, { root, curves });
    const { words, charts } = curves;
    this.slots = Object.fromEntries([...root.querySelectorAll("[data-show]")].map((slot) => [slot.dataset.show, slot]));
    this.rows = this.stamp("#lp-row", "tbody");
    this.sections = this.stamp("#lp-crowd", ".lp-crowds");
    this.crowd = new Crowd(root, curves, this.sections);
    this.histograms = this.stamp("#lp-histogram", ".lp-histograms");
    this.buttons = curves.presets.map(({ name, meaning }) =>
      Object.assign(document.createElement("button"), { type: "button", textContent: name, title: meaning }),
    );
    root.querySelector(".lp-presets div").replaceChildren(...this.buttons);
    this.addChoices(curves.choices);
    this.write({
      accuracyName: words.accuracy,
      caution: words.caution,
      frontierNote: words.frontier,
      crowdNote: fill(words.crowd, { marks: this.crowd.marks }),
      ruleName: curves.lowerIsBetter ? "Threshold: the highest score approved" : "Threshold: the lowest score approved",
      rocNote: curves.takesPenalty ? "ROC; dashed with no penalty" : "ROC curves",
      histogramNote: `Scores of ${words.favorable} (dark) and ${words.unfavorable} (pale). Shaded scores are approved.`,
    });
    for (const remark of root.querySelectorAll(".lp-left-out")) remark.textContent = words.leftOut;
    // Only a page that is made from a user's data, to be handed on, has interpolated counts.
    this.isBanded = "approximate" in curves.stops[0];
    for (const remark of root.querySelectorAll(".lp-banded")) remark.hidden = !this.isBanded;
    this.slots.exactness.hidden = !this.isBanded && !words.leftOut;
    for (const figure of root.querySelectorAll("[data-chart]")) figure.hidden = !charts;
    if (charts) this.addCharts(charts);
  }

  stamp(template, parent) {
    const copies = this.curves.groups.map(({ title, color, symbol }) => {
      const copy = this.root.querySelector(template).content.firstElementChild.cloneNode(true);
      copy.style.setProperty("--color", color);
      copy.querySelector(".fl-shape").classList.add(symbol);
      Object.assign(copy.querySelector(".lp-name span"), { textContent: title, title });
      return copy;
    });
    this.root.querySelector(parent).replaceChildren(...copies);
    return copies;
  }

  addChoices(choices) {
    Object.assign(this, { models: [], menus: [] });
    this.root.querySelector(".lp-menus").hidden = !choices;
    if (!choices) return;
    const { value, names } = choices["model.kind"];
    const group = this.root.querySelector(".lp-models");
    // Made once, so that the one that was clicked keeps the focus.
    if (!group.firstChild) {
      const button = ([value, textContent]) => Object.assign(document.createElement("button"), { type: "button", value, textContent });
      group.append(...Object.entries(names).map(button));
    }
    this.models = [...group.children];
    for (const button of this.models) {
      button.setAttribute("aria-pressed", button.value === value);
      button.disabled = !this.curves.takesPenalty;
    }
    this.menus = [...this.root.querySelectorAll("[data-choice]")];
    for (const menu of this.menus) {
      const { value, names } = choices[menu.dataset.choice];
      menu.replaceChildren(...Object.entries(names).map(([key, name]) => new Option(name, key, false, key === value)));
    }
  }

  addCharts(charts) {
    this.roc = new Chart(this.root.querySelector('[data-chart="roc"]'), charts.roc);
    this.rocCurves = this.curves.groups.map((group) => this.roc.addCurve(group));
    this.rocMarkers = this.curves.groups.map((group) => this.roc.addMarker(group));
    this.frontier = new Chart(this.root.querySelector('[data-chart="frontier"]'), charts.frontier);
    const here = { name: "Now", symbol: "ring" };
    this.frontierMarker = this.frontier.addMarker(here);
    this.frontier.legend.replaceChildren(...[here, ...charts.series.toReversed()].map((one) => legendEntry(one, one.name)));
  }

  write(texts) {
    for (const [name, text] of Object.entries(texts)) {
      if (this.slots[name].textContent !== text) Object.assign(this.slots[name], { textContent: text, title: text });
    }
  }

  showStop(stop) {
    const { groups, charts } = this.curves;
    const [low, high] = [stop.thresholds[stop.bins[0]], stop.thresholds[stop.bins.at(-1)]];
    this.range = [low, high];
    this.histograms.forEach((figure, group) => {
      const paths = histogramPaths(this.curves, stop, group);
      figure.querySelectorAll("path").forEach((path, layer) => path.setAttribute("d", paths[layer]));
      figure.querySelector(".lp-ticks").replaceChildren(
        ...[low, (low + high) / 2, high].map((tick) => Object.assign(document.createElement("span"), { textContent: brief(tick) })),
      );
      setCell(this.rows[group], "auc", ratio(stop.auc[group] ?? NaN));
    });
    if (!charts) return;
    this.rocCurves.forEach((draw, group) => draw(rocPoints(this.curves, stop, group)));
    const drawn = groups.map((group, at) => [group, stop.auc[at]]).filter(([group, area]) => area !== null && (group.compared || !this.curves.isEstimated));
    this.roc.legend.replaceChildren(...drawn.map(([group, area]) => legendEntry(group, `${group.title}: AUC ${ratio(area)}`)));
  }

  // `baseline` is null while the panel shows it, and `furthest` is the result at the last lambda.
  // `offChart` is what the frontier takes off each metric, and `swap` says whom this lambda swaps.
  showResult(result, rules, stop, { baseline, furthest, offChart, swap, holdsShare }) {
    const { groups, words } = this.curves;
    const worst = result.groups[result.mostAffected];
    const reason = result.groups.filter((group) => group.compared).length < 2 ? "needs two groups" : "a group has no such rows";
    const gapNote = (size, outcome) => (Number.isNaN(size) ? reason : `among ${outcome}`);
    const exactness = result.isApproximate ? words.approximate : words.exact;
    for (const part of [this.slots.exactness, this.root.querySelector(".lp-tiles")]) part.classList.toggle("lp-approximate", result.isApproximate);
    this.write({
      exactness: [this.isBanded && exactness, words.allLeaveOut].filter(Boolean).join(" "),
      accuracy: percent(result.accuracy),
      accuracyNote: Number.isNaN(result.accuracy) ? "no outcomes on record" : `approving all: ${percent(result.approveAllAccuracy)}`,
      di: ratio(worst?.di),
      diNote: worst ? `${worst.finding}: ${groups[result.mostAffected].title}` : "needs two groups",
      spd: signed(worst?.spd),
      spdNote: `${percent(result.overallRate)} approved overall`,
      tprGap: gap(result.tprGap),
      tprNote: gapNote(result.tprGap, words.favorable),
      fprGap: gap(result.fprGap),
      fprNote: gapNote(result.fprGap, words.unfavorable),
      profit: Number.isNaN(result.profit) ? "–" : whole(result.profit),
      sentence: `${baseline ? words.option : words.baseline} ${this.sentence(result)}`,
      cost: [stop.remark, swap, baseline ? this.cost(result, baseline) : this.outlook(result, furthest), !holdsShare && this.otherShare(result)].filter(Boolean).join(" "),
    });
    this.crowd.show(result, rules);
    this.slots.di.parentElement.classList.toggle("lp-flagged", worst?.finding === "flagged");
    result.groups.forEach((group, at) => this.showGroup(group, rules[at], at));
    if (!this.curves.charts) return;
    const { axes: { disparity, merit }, origin } = this.curves.charts;
    const x = { gap: 100 * result.gap, di: Math.min(worst?.di, 1 / worst?.di) }[disparity];
    const y = { accuracy: result.accuracy, auc: stop.overallAuc ?? NaN, profit: result.profit }[merit] - offChart(merit);
    this.frontierMarker(x, origin === null ? y : (y - origin) * (merit === "accuracy" ? 100 : 1));
  }

  otherShare({ overallRate }) {
    const { words, startingShare, sameShare, trivialShare } = this.curves;
    const isTrivial = Math.min(overallRate, 1 - overallRate) <= trivialShare;
    if (isTrivial || Math.abs(overallRate - startingShare) <= sameShare) return "";
    return fill(words.otherShare, { now: perHundred(overallRate), before: perHundred(startingShare) });
  }

  sentence({ groups, mostAffected, overallRate }) {
    const { words, trivialShare } = this.curves;
    if (overallRate >= 1 - trivialShare) return words.approvesAll;
    if (overallRate <= trivialShare) return words.deniesAll;
    if (mostAffected < 0) return words.noComparison;
    // The two that the gap is between.
    const ranked = [...groups.keys()].filter((at) => groups[at].compared).sort((a, b) => groups[a].rate.value - groups[b].rate.value);
    const [lowest, highest] = [ranked[0], ranked.at(-1)];
    const rate = (group) => roughly(words, group.isApproximate, perHundred(group.rate.value));
    return fill(words.comparison, {
      lowest: this.curves.groups[lowest].people,
      highest: this.curves.groups[highest].people,
      lowestRate: rate(groups[lowest]),
      highestRate: rate(groups[highest]),
    });
  }

  // In people: who gains and who loses most, and how many more decisions are wrong.
  cost(result, baseline) {
    const { words, groups } = this.curves;
    const changes = groups
      .map(({ title, compared }, at) => ({ title, change: compared ? Math.round(result.groups[at].rate.top - baseline.groups[at].rate.top) : 0 }))
      .filter(({ change }) => change)
      .sort((a, b) => b.change - a.change);
    const ends = changes.length > 2 ? [changes[0], changes.at(-1)] : changes;
    const approvals = ends.map(({ title, change }) => fill(Math.abs(change) === 1 ? words.approval : words.approvals, { count: moreOrFewer(change), title }));
    const wrong = Math.round(result.wrong - baseline.wrong);
    const parts = [...approvals, ...(wrong ? [fill(words.wrong, { count: moreOrFewer(wrong), known: whole(result.known) })] : [])];
    const listed = roughly(words, result.isApproximate || baseline.isApproximate, new Intl.ListFormat("en-US").format(parts));
    return parts.length ? fill(words.against, { changes: listed }) : "";
  }

  outlook(result, furthest) {
    const { words, trivialShare } = this.curves;
    if (!(furthest.gap < result.gap) || Math.min(furthest.overallRate, 1 - furthest.overallRate) <= trivialShare) return "";
    const wrong = Math.round(furthest.wrong - result.wrong);
    const count = roughly(words, result.isApproximate || furthest.isApproximate, moreOrFewer(wrong));
    const price = wrong ? `, with ${fill(words.wrong, { count, known: whole(result.known) })}` : "";
    return fill(words.outlook, { before: perHundred(result.gap), after: perHundred(furthest.gap), price });
  }

  showGroup(group, rule, at) {
    const row = this.rows[at];
    row.classList.toggle("lp-approximate", group.isApproximate);
    for (const name of ["baseRate", "rate", "tpr", "fpr", "precision"]) {
      const { top, bottom, value } = group[name];
      const behind = this.curves.isEstimated ? value * bottom : top;
      const lacking = this.curves.groups[at].isDefined ? "no such rows" : "too rare";
      setCell(row, name, percent(value), Number.isNaN(value) ? lacking : `${count(behind)} of ${count(bottom)}`);
    }
    setCell(row, "n", whole(Math.max(group.rate.bottom, 0)));
    setCell(row, "spd", signed(group.spd));
    setCell(row, "di", ratio(group.di), group.finding).classList.toggle("lp-flagged", group.finding === "flagged");
    this.rocMarkers?.[at](group.fpr.value, group.tpr.value);

    const [low, high] = this.range;
    const { lowerIsBetter } = this.curves;
    const edge = Math.min(Math.max((rule.threshold - low) / (high - low), 0), 1);
    const shade = this.histograms[at].querySelector(".lp-approved");
    shade.classList.toggle("lp-below", lowerIsBetter);
    shade.style.inset = lowerIsBetter ? `0 ${100 - 100 * edge}% 0 0` : `0 0 0 ${100 * edge}%`;
    this.histograms[at].querySelector("figcaption small").textContent = Number.isNaN(group.rate.value) ? "" : `${roughly(this.curves.words, group.isApproximate, percent(group.rate.value))} approved`;
  }
}

const moreOrFewer = (change) => `${whole(Math.abs(change))} ${change > 0 ? "more" : "fewer"}`;

// Long counts would not fit their column.
const count = (value) => (value < 1e5 ? whole(value) : `${whole(value / 1000)}k`);

function setCell(row, name, value, detail = "") {
  const cell = row.querySelector(`[data-cell="${name}"]`);
  if (!cell.firstChild) cell.append(document.createElement("span"), document.createElement("small"));
  [cell.firstChild.textContent, cell.lastChild.textContent] = [value, detail];
  return cell;
}
