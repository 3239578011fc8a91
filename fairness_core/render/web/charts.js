// Plotly draws the axes and the fixed curves once. What moves is an overlay placed in percentages,
// so it needs no redrawing when the window is resized.

const SVG = "http://www.w3.org/2000/svg";

function shape({ color, symbol }) {
  const mark = Object.assign(document.createElement("i"), { className: `fl-shape ${symbol}` });
  mark.style.setProperty("--color", color);
  return mark;
}

function legendEntry(style, text) {
  const entry = Object.assign(document.createElement("span"), { className: "lp-name", title: text });
  entry.append(shape(style), Object.assign(document.createElement("span"), { textContent: text }));
  return entry;
}

class Chart {
  constructor(element, figure) {
    Object.assign(this, { figure, plot: element.querySelector(".lp-plot") });
    this.legend = element.querySelector(".lp-legend");
    this.overlay = element.querySelector(".lp-overlay");
    const { t, r, b, l } = figure.layout.margin;
    this.overlay.style.inset = `${t}px ${r}px ${b}px ${l}px`;
    this.svg = document.createElementNS(SVG, "svg");
    this.svg.setAttribute("viewBox", "0 0 1 1");
    this.svg.setAttribute("preserveAspectRatio", "none");
    this.overlay.replaceChildren(this.svg);
  }

  async draw(url, config, onClick) {
    const Plotly = await loadPlotly(url);
    this.Plotly = Plotly;
    // Plotly changes the traces that it is given, and `shift` needs them as they were.
    await Plotly.react(this.plot, structuredClone(this.figure.data), this.figure.layout, { ...config, staticPlot: !onClick });
    this.plot.removeAllListeners?.("plotly_click");
    if (onClick) this.plot.on("plotly_click", ({ points: [point] }) => onClick(point));
    followSize(Plotly, this.plot);
  }

  // Moves each point of the first traces up or down from where it was first drawn.
  shift(byTrace) {
    const y = byTrace.map((shifts, trace) => shifts.map((shift, point) => this.figure.data[trace].y[point] + shift));
    this.Plotly?.restyle(this.plot, { y }, [...y.keys()]);
  }

  place(x, y) {
    const along = (value, [low, high]) => (value - low) / (high - low);
    return [along(x, this.figure.layout.xaxis.range), 1 - along(y, this.figure.layout.yaxis.range)];
  }

  addMarker(style) {
    const mark = this.overlay.appendChild(shape(style));
    return (x, y) => {
      const exact = this.place(x, y);
      const [left, top] = exact.map((share) => Math.min(Math.max(share, 0), 1));
      mark.hidden = Number.isNaN(left + top);
      mark.classList.toggle("lp-outside", left !== exact[0] || top !== exact[1]);
      Object.assign(mark.style, { left: `${100 * left}%`, top: `${100 * top}%` });
    };
  }

  addCurve({ color }) {
    const path = this.svg.appendChild(document.createElementNS(SVG, "path"));
    path.style.setProperty("--color", color);
    return (pairs) => {
      const defined = !pairs.flat().some(Number.isNaN);
      path.setAttribute("d", defined ? `M${pairs.map((pair) => this.place(...pair)).join("L")}` : "");
    };
  }
}

function rocPoints(curves, stop, group) {
  const [unfavorable, favorable] = curves.groups[group].total;
  const inner = stop.approved.map((byGroup) => [
    share(curves.groups[group], byGroup[group][0], unfavorable),
    share(curves.groups[group], byGroup[group][1], favorable),
  ]);
  const points = [[0, 0], ...(curves.lowerIsBetter ? inner : inner.reverse()), [1, 1]];
  if (!curves.isEstimated) return points;
  // An estimated curve can double back. Sorting each coordinate mends that.
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]).sort((a, b) => a - b));
  return curves.groups[group].compared ? xs.map((x, at) => [x, ys[at]]) : [[NaN, NaN]];
}

// Three stacked outlines: everyone, those with a known outcome, and the favorable.
function histogramPaths(curves, stop, group) {
  const { recorded: total, isDefined } = curves.groups[group];
  const edges = stop.bins.map((at) => (stop.recorded ?? stop.approved)[at][group]);
  const nobody = [0, 0, 0];
  [edges[0], edges[edges.length - 1]] = curves.lowerIsBetter ? [nobody, total] : [total, nobody];
  const toward = isDefined * (curves.lowerIsBetter ? 1 : -1);
  const bins = edges.slice(1).map((edge, at) => edge.map((count, outcome) => Math.max(toward * (count - edges[at][outcome]), 0)));
  const tallest = Math.max(...bins.map(sum), 1);
  const layers = [sum, (bin) => bin[0] + bin[1], (bin) => bin[1]];
  return layers.map((height) =>
    bins.map((bin, at) => `M${at / bins.length},1v${-height(bin) / tallest}h${0.88 / bins.length}V1z`).join(""),
  );
}
