// What the live panel and the lessons both need.

function element(tag, fields = {}) {
  return Object.assign(document.createElement(tag), fields);
}

// A shared page has it already, and gives no address.
function loadPlotly(url) {
  if (!url) return Promise.resolve(window.Plotly);
  window.fairlendPlotly ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: url, onerror: reject });
    script.onload = () => resolve(window.Plotly);
    document.head.append(script);
  });
  return window.fairlendPlotly;
}

function followSize(Plotly, plot) {
  plot.sizeWatcher ??= new ResizeObserver(() => plot.offsetParent && Plotly.Plots.resize(plot));
  plot.sizeWatcher.observe(plot);
}
