// Each group as a crowd of marks, in a lane for each outcome on record, on either side of the decision.

const LANES = [1, 0, 2]; // favorable, unfavorable, unknown
// [most lanes in all, marks in a group, rows in a lane], so that every group fits on one screen.
const DENSITIES = [[4, 100, 4], [6, 100, 3], [10, 50, 2], [Infinity, 25, 1]];

class Crowd {
  constructor(root, curves, sections) {
    const drawn = curves.groups.filter((group) => group.compared);
    const outcomes = LANES.filter((outcome) => drawn.some(({ recorded }) => recorded[outcome] > 0));
    const [, marks, rows] = DENSITIES.find(([most]) => drawn.length * outcomes.length <= most);
    const marksIn = ({ recorded }, outcome) => Math.max(Math.round((marks * recorded[outcome]) / sum(recorded)), 0);
    const longest = Math.max(...drawn.flatMap((group) => outcomes.map((outcome) => marksIn(group, outcome))));
    const crowds = root.querySelector(".lp-crowds");
    crowds.style.cssText = `--rows: ${rows}; --columns: ${2 * Math.ceil(longest / rows) + 1}; --labeled: 1`;
    crowds.prepend(element("div", { className: "lp-sides", hidden: !drawn.length }));
    crowds.firstChild.append(element("span", { textContent: "← Denied" }), element("span", { textContent: "Approved →" }));
    Object.assign(this, { curves, rows, sections, marks, template: root.querySelector("#lp-lane").content });
    this.lanes = curves.groups.map((group, at) =>
      group.compared ? outcomes.map((outcome) => this.addLane(sections[at], outcome, marksIn(group, outcome))) : [],
    );
  }

  addLane(section, outcome, count) {
    const lane = section.appendChild(this.template.firstElementChild.cloneNode(true));
    lane.dataset.outcome = outcome;
    lane.querySelector("span").textContent = this.curves.words.lanes[outcome];
    const marks = Array.from({ length: count }, () => element("i"));
    const shading = element("span", { className: ["lp-wrong lp-right", "lp-wrong", ""][outcome] });
    lane.querySelector(".lp-track div").append(shading, element("span", { className: "lp-line" }), ...marks);
    return { outcome, marks, wrong: lane.querySelectorAll("b")[1 - outcome], sides: [] };
  }

  show(result, rules) {
    this.curves.groups.forEach(({ recorded, compared }, at) => {
      const { rate, di, tpr, fpr, finding, isApproximate } = result.groups[at];
      const words = compared ? `${isApproximate ? "≈" : ""}${perHundred(rate.value)} in 100 approved` : "too few to judge";
      const approves = this.sections[at].querySelector(".lp-approves");
      approves.textContent = finding === "flagged" ? `${words}, flagged as a large gap` : words;
      approves.classList.toggle("lp-flagged", finding === "flagged");
      const rates = { DI: ratio(di), TPR: percent(tpr.value), FPR: percent(fpr.value) };
      const defined = Object.entries(rates).filter(([, figure]) => compared && figure !== "undefined");
      this.sections[at].querySelector(".lp-rates").textContent = defined.map(([name, figure]) => `${name} ${isApproximate ? "≈" : ""}${figure}`).join(" · ");
      this.sections[at].classList.toggle("lp-approximate", isApproximate);
      this.sections[at].querySelector(".lp-mixed").textContent = rules[at].mixed;
      for (const lane of this.lanes[at]) {
        const people = Math.max(recorded[lane.outcome], 0);
        const approved = rules[at].recorded ?? rules[at].approved;
        this.showLane(lane, share(this.curves.groups[at], approved[lane.outcome], people) || 0, people);
      }
    });
  }

  // A mark has one place on each side, so only those that change sides move.
  showLane({ outcome, marks, wrong, sides }, approvedShare, people) {
    const approved = Math.round(approvedShare * marks.length);
    marks.forEach((mark, at) => {
      if (sides[at] === at < approved) return;
      sides[at] = at < approved;
      const place = sides[at] ? at : marks.length - 1 - at;
      const column = Math.floor(place / this.rows);
      mark.style.translate = `${100 * (sides[at] ? column + 0.3 : -column - 1.3)}% ${100 * (place % this.rows)}%`;
    });
    if (!wrong) return;
    const count = people * (outcome ? 1 - approvedShare : approvedShare);
    wrong.textContent = `${whole(count)} ${this.curves.words.mistakes[outcome]}`;
  }
}
