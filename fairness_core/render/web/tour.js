// An optional tour. Each step waits for the reader to make its move.

const MOVES = {
  threshold: { aim: ".lp-crowds .lp-slider", isMade: (panel) => panel.dragged.size > 0 },
  start: { aim: ".lp-presets button", isMade: (panel) => panel.preset === "start" },
  penalty: { aim: ".lp-penalty", isMade: (panel, before) => panel.penalty !== before.penalty },
  byGroup: { aim: ".lp-crowd-top label", isMade: (panel) => !panel.link.checked && panel.dragged.size > 0 },
  frontier: { aim: '[data-chart="frontier"]', isMade: (panel, before) => panel.pointsTried > before.pointsTried },
};

class Tour {
  // A change of model or of chart makes a new panel, which takes over the `earlier` one's tour.
  constructor(panel, earlier) {
    const bar = panel.root.querySelector(".lp-tour");
    Object.assign(this, { panel, bar, steps: panel.curves.tour, next: bar.querySelector('[value="next"]') });
    panel.root.querySelector(".lp-start-tour").onclick = () => this.turnTo(0);
    this.next.onclick = () => this.turnTo(this.at + 1);
    bar.querySelector('[value="end"]').onclick = () => this.turnTo(Infinity);
    const at = this.steps.findIndex(({ move }) => move === earlier?.step?.move);
    if (at < 0) this.turnTo(Infinity);
    else Object.assign(this, { at, step: this.steps[at], before: { ...earlier.before, pointsTried: 0 } });
  }

  turnTo(at) {
    const { root, penalty, pointsTried } = this.panel;
    Object.assign(this, { at, step: this.steps[at], before: { penalty, pointsTried } });
    root.querySelector(".lp-aim")?.classList.remove("lp-aim");
    this.bar.hidden = !this.step;
    if (!this.step) return;
    const aim = root.querySelector(MOVES[this.step.move].aim);
    aim.classList.add("lp-aim");
    aim.scrollIntoView({ block: "nearest" });
    this.say(this.step.ask);
    Object.assign(this.next, { disabled: true, textContent: at + 1 < this.steps.length ? "Next" : "Done" });
    this.check();
  }

  say(words) {
    this.bar.querySelector("b").textContent = `Step ${this.at + 1} of ${this.steps.length}.`;
    this.bar.querySelector("span").textContent = words;
  }

  check() {
    if (!this.step || !this.next.disabled || !MOVES[this.step.move].isMade(this.panel, this.before)) return;
    this.say(this.step.point);
    this.next.disabled = false;
  }
}
