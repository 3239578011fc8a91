// Holds the position while the user moves it, and sends it to the server on release.

const KEY_STEPS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -10, PageUp: 10 };
const KEY_PAUSE_MS = 250;
const RESEND_MS = 1000;
const CONNECTED_AND_IDLE = '[data-test-connection-state="CONNECTED"][data-test-script-state="notRunning"]';

class Panel {
  constructor(root, curves) {
    Object.assign(this, { root, curves, view: new View(root, curves), moves: 0, pointsTried: 0, unanswered: null });
    this.slider = root.querySelector("#lp-penalty");
    this.box = root.querySelector("#lp-penalty-box");
    this.riskSlider = root.querySelector("#lp-risk");
    this.link = root.querySelector("#lp-linked");
    this.inputs = this.view.sections.map((section) => section.querySelectorAll("input"));
    this.tour = new Tour(this, root.panel?.tour);
    this.listen();
  }

  // The server's answer is dropped if the user has moved again since it was asked for.
  receive(position) {
    if (position.fit !== this.curves.fit || position === this.position) return;
    const isFirst = !this.position;
    if (this.isMoving || (this.unanswered && position.answers !== this.unanswered.number)) return;
    const extra = position.extraStop ? [position.extraStop] : [];
    this.stops = [...this.curves.stops, ...extra].sort((a, b) => a.penalty - b.penalty);
    this.index = this.stops.findIndex((stop) => stop.penalty === position.penalty);
    Object.assign(this, { position, moves: Math.max(this.moves, position.answers), preset: position.preset });
    // What the user has changed since the server's last answer. Every move repeats all of it.
    Object.assign(this, { dragged: new Map(), typed: new Map(), penalty: position.penalty, policy: null, choices: {}, unanswered: null });
    const isShared = ["start", "half", "custom"].includes(this.preset) && this.isShared(this.rules());
    this.link.checked = isShared && !this.unlinked;
    this.link.disabled = this.curves.isEstimated;
    this.slider.max = this.stops.length - 1;
    this.riskSlider.closest(".lp-risk").hidden = !position.assumed;
    this.root.classList.toggle("lp-assumed", Boolean(position.assumed));
    if (position.assumed) Object.assign(this.riskSlider, { max: position.assumed.byRisk.length - 1, value: position.assumed.stated });
    this.root.hidden = false;
    this.root.classList.remove("lp-waiting");
    this.root.dataset.settled = position.answers;
    this.render(true);
    if (isFirst && this.curves.charts) this.drawCharts(position.plotlyUrl, this.curves.charts);
  }

  drawCharts(url, { config, moves }) {
    this.view.roc.draw(url, config);
    this.view.frontier.draw(url, config, ({ curveNumber, pointIndex }) => {
      this.pointsTried += 1;
      this.ask(moves[curveNumber][pointIndex]);
    });
  }

  // Each group's rule and counts: from the grid if it has been dragged, else as the server sent them.
  rules() {
    const stop = this.stops[this.index];
    const sent = this.position.inForce[this.index];
    const nobody = this.curves.lowerIsBetter ? -Infinity : Infinity;
    return this.curves.groups.map((_, group) => {
      if (this.dragged.has(group)) {
        const at = nearest(stop.thresholds, this.dragged.get(group));
        const threshold = stop.thresholds[at];
        const steps = [{ threshold, probability: 1 }];
        return { threshold, steps, mixed: "", ...countsOf(stop, (byThreshold) => byThreshold[at][group]) };
      }
      const steps = sent.steps[group];
      const threshold = steps.toSorted((a, b) => b.probability - a.probability)[0].threshold ?? nobody;
      return { threshold, steps, mixed: sent.mixed[group], ...countsOf(this.atRisk() ?? sent, (byGroup) => byGroup[group]) };
    });
  }

  // The counts at the denied risk on its slider. They are only for the position that the server sent.
  atRisk() {
    const { assumed, penalty } = this.position;
    return assumed && !this.dragged.size && this.penalty === penalty ? assumed.byRisk[this.riskSlider.valueAsNumber] : null;
  }

  isShared(rules) {
    return rules.every((rule) => !rule.mixed && rule.threshold === rules[0].threshold);
  }

  render(isNewStop, held = null) {
    const { curves, view, position } = this;
    const stop = this.stops[this.index];
    const rules = this.rules();
    this.root.classList.toggle("lp-dragged", held !== null);
    if (isNewStop) view.showStop(stop);
    const { assumed } = position;
    const atRisk = this.atRisk();
    const assuming = atRisk ? { ...curves, groups: curves.groups.map((group, at) => ({ ...group, total: atRisk.total[at] })) } : curves;
    this.result = measure(assuming, rules, position.payoffs);
    const isBaseline = position.startsAtBaseline && !stop.penalty && this.preset === "start";
    const measured = (counts, on) => measure(on, counts.approved.map((_, at) => countsOf(counts, (byGroup) => byGroup[at])));
    const isAsSent = !this.dragged.size && (!assumed || this.riskSlider.valueAsNumber === assumed.stated);
    view.showResult(this.result, rules, stop, {
      baseline: isBaseline ? null : measured((atRisk ?? position).baseline, assuming),
      furthest: isAsSent ? measured(position.inForce.at(-1), curves) : {},
      offChart: (merit) => ((!this.dragged.size && !stop.penalty && position.optimism[merit]) || 0) + (atRisk?.startShift[merit] ?? 0),
      swap: isAsSent && assumed?.swaps[this.index],
      holdsShare: this.preset === "start",  // its cutoff was set to, so any difference is chance
    });
    if (assumed) {
      const risk = `${assumed.byRisk[this.riskSlider.valueAsNumber].risk} × the odds`;
      view.write({ risk });
      this.riskSlider.setAttribute("aria-valuetext", risk);
    }
    const { payoffs } = position;
    view.write({
      penaltyNote: stop.note || curves.words.penalty,
      presetNote: curves.presets.find(({ key }) => key === this.preset)?.meaning ?? "Thresholds that you have set.",
      profitNote: payoffs
        ? `+${stake(payoffs.gain)} or -${stake(payoffs.loss)} ${rules[0].lent ? "× amount" : "a loan"}`
        : curves.words.noProfit,
      footnote: position.footnote,
    });
    view.buttons.forEach((button, at) => button.setAttribute("aria-pressed", curves.presets[at].key === this.preset));

    this.slider.disabled = this.box.disabled = !curves.takesPenalty;
    this.slider.value = this.index;
    this.slider.setAttribute("aria-valuetext", `lambda ${stop.penalty}`);
    showIn(this.box, String(this.penalty));
    this.inputs.forEach(([slider, box], group) => {
      const { threshold, mixed } = this.typed.has(group) ? { threshold: this.typed.get(group) } : rules[group];
      const isNumber = Number.isFinite(threshold) && !mixed;
      slider.disabled = box.disabled = !this.link.checked && !curves.groups[group].compared;
      if (isNewStop) [slider.min, slider.max] = view.range;
      if (slider !== held) slider.value = Math.min(Math.max(threshold, slider.min), slider.max);
      box.placeholder = mixed ? "mixed" : "nobody";
      box.dataset.exact = JSON.stringify(rules[group].steps);
      slider.setAttribute("aria-valuetext", isNumber ? brief(threshold) : box.placeholder);
      showIn(box, isNumber ? brief(threshold) : "");
    });
    this.tour.check();
  }

  drag(group, threshold, held = null) {
    const moved = this.link.checked ? this.curves.groups.keys() : [group];
    for (const one of moved) {
      this.dragged.set(one, threshold);
      this.typed.delete(one);
    }
    Object.assign(this, { preset: "custom", isMoving: true });
    this.render(false, held);
  }

  // The rules on screen as a policy, with each typed threshold in its place.
  custom(group = this.curves.reference) {
    const rules = this.rules();
    if (this.link.checked) {
      const shared = this.typed.get(group) ?? rules[group].threshold;
      return { preset: "custom", shared: Number.isFinite(shared) ? shared : null };
    }
    for (const [one, threshold] of this.typed) rules[one].steps = [{ threshold, probability: 1 }];
    const small = this.curves.groups.findIndex(({ compared }) => !compared);
    const { byFold, folds, penalty } = this.position;
    const isKept = (at) => !this.dragged.has(at) && !this.typed.has(at) && penalty === this.penalty;
    const own = this.curves.groups.map(({ name }, at) => ({ group: name, steps: rules[at].steps, by_fold: (isKept(at) && byFold[at]) || [] }));
    return { preset: "custom", shared: small < 0 ? null : rules[small].steps[0].threshold, rules: own, folds };
  }

  // A move states the whole position, since one sent just before it may never be run.
  send({ penalty = this.penalty, policy = this.policy, choice = {} } = {}) {
    const choices = { ...this.choices, ...choice };
    clearTimeout(this.keyTimer);
    Object.assign(this, { penalty, policy, choices, isMoving: false, moves: this.moves + 1 });
    delete this.root.dataset.settled;
    this.unanswered = { number: this.moves, penalty, policy, choices };
    this.deliver(this.unanswered);
  }

  // Streamlit drops what is sent while the connection is down, so a move is sent until it is answered.
  deliver(move, isDue = true) {
    if (move !== this.unanswered || !this.root.isConnected || this.root.panel !== this) return;
    if (isDue) window.fairlendBridge?.send(move);
    setTimeout(() => this.deliver(move, document.querySelector(CONNECTED_AND_IDLE) !== null), RESEND_MS);
  }

  release() {
    const { assumed } = this.position;
    const at = this.riskSlider.valueAsNumber;
    if (this.isMoving && assumed && at !== assumed.stated) this.ask({ choice: { denied_risk: assumed.byRisk[at].risk } });
    else if (this.isMoving) this.send(this.dragged.size ? { policy: this.custom() } : {});
  }

  // For moves whose counts only the server has.
  ask(move) {
    this.root.classList.add("lp-waiting");
    this.send(move);
  }

  listen() {
    const typed = (box, move) => {
      box.oninput = () => (box.dataset.typing = "yes");
      box.onchange = () => {
        delete box.dataset.typing;
        if (box.value !== "" && box.reportValidity()) this.ask(move(box.valueAsNumber));
      };
      box.onblur = () => {
        delete box.dataset.typing;
        if (box.value === "" || !box.checkValidity()) this.render(false);
      };
    };
    // "change" does not fire when a drag ends where it began.
    const releasable = (slider) => (slider.onchange = slider.onpointerup = slider.onblur = () => this.release());

    this.slider.oninput = () => {
      const index = this.slider.valueAsNumber;
      Object.assign(this, { index, penalty: this.stops[index].penalty, isMoving: true });
      this.render(true);
    };
    releasable(this.slider);
    typed(this.box, (penalty) => ({ penalty }));

    this.riskSlider.oninput = () => {
      this.isMoving = true;
      const shifts = this.curves.charts?.shifts;
      if (shifts) this.view.frontier.shift(shifts.map((byRisk) => byRisk[this.riskSlider.valueAsNumber]));
      this.render(false);
    };
    releasable(this.riskSlider);

    this.inputs.forEach(([slider, box], group) => {
      const { title } = this.curves.groups[group];
      slider.setAttribute("aria-label", `Threshold for ${title}`);
      box.setAttribute("aria-label", `Threshold for ${title}, typed`);
      slider.oninput = () => this.drag(group, slider.valueAsNumber, slider);
      slider.onkeydown = (event) => this.step(group, event);
      releasable(slider);
      typed(box, (threshold) => {
        for (const one of this.link.checked ? this.curves.groups.keys() : [group]) this.typed.set(one, threshold);
        this.preset = "custom";
        return { policy: this.custom(group) };
      });
    });

    this.view.buttons.forEach((button, at) => {
      button.onclick = () => {
        const preset = this.curves.presets[at].key;
        const keepsShare = preset === "equal-rates" && !["start", preset].includes(this.preset);
        if (preset === this.preset) return;
        this.unlinked = false;
        this.typed.clear();
        this.ask({ policy: { preset, share: keepsShare ? this.result.overallRate : null } });
      };
    });

    for (const button of this.view.models) button.onclick = () => this.ask({ choice: { "model.kind": button.value } });
    for (const menu of this.view.menus) menu.onchange = () => this.ask({ choice: { [menu.dataset.choice]: menu.value } });

    this.link.onchange = () => {
      this.unlinked = !this.link.checked;
      if (this.link.checked && !this.isShared(this.rules())) this.ask({ policy: this.custom() });
      else this.render(false);
    };
  }

  step(group, event) {
    if (!(event.key in KEY_STEPS)) return;
    event.preventDefault();
    const { thresholds } = this.stops[this.index];
    const at = nearest(thresholds, event.target.valueAsNumber) + KEY_STEPS[event.key];
    this.drag(group, thresholds[Math.min(Math.max(at, 0), thresholds.length - 1)]);
    clearTimeout(this.keyTimer);
    this.keyTimer = setTimeout(() => this.release(), KEY_PAUSE_MS);
  }
}

// One group's counts, each picked from an array of them.
function countsOf(tallies, pick) {
  return Object.fromEntries(["approved", "recorded", "lent", "approximate"].map((name) => [name, tallies[name] && pick(tallies[name])]));
}

function showIn(box, text) {
  if (!box.dataset.typing) box.value = text;
}
