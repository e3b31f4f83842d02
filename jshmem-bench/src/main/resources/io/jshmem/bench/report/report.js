"use strict";
(() => {
  const { labels, sweeps, scaling } = JSON.parse(document.getElementById("plot-data").textContent);
  const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555"];
  const PANELS = 3;

  const scaled = (base, units) => value => {
    if (value == null) return "";
    const step = Math.min(units.length - 1, Math.max(0, Math.floor(Math.log(value) / Math.log(base) + 1e-9)));
    return `${Number((value / base ** step).toPrecision(3))} ${units[step]}`;
  };
  const bytes = scaled(1024, ["B", "KiB", "MiB", "GiB"]);
  const time = scaled(1000, ["ns", "\u00b5s", "ms", "s"]);
  const rate = scaled(1000, ["MB/s", "GB/s", "TB/s"]);
  const positive = value => (value > 0 ? value : null);

  /** Draws one curve per source over a logarithmic y axis; returns nothing when no source has a point. */
  function chart(parent, title, x, curves, format) {
    const drawn = labels.map((_, source) => source).filter(source => curves[source].some(value => value != null));
    if (drawn.length === 0) return [];
    const options = {
      title,
      width: 400,
      height: 230,
      scales: { x: { time: false, ...x.scale }, y: { distr: 3 } },
      axes: [
        { space: 60, size: 32, values: (_, ticks) => ticks.map(x.format), ...x.axis },
        { size: 72, grid: { width: 1 }, values: (_, ticks) => ticks.map(format) },
      ],
      series: [
        { label: x.name, value: (_, value) => x.format(value) },
        ...drawn.map(source => ({
          label: labels[source],
          stroke: COLOURS[source % COLOURS.length],
          width: 2,
          spanGaps: true,
          points: { show: true, size: 5 },
          value: (_, value) => format(value),
        })),
      ],
    };
    return [new uPlot(options, [x.values, ...drawn.map(source => curves[source])], parent)];
  }

  function sizeCharts(parent, sweep) {
    const sizes = sweep.sizes.filter(size => size.bytes > 0);
    if (sizes.length < 2) return [];
    // Plotting the logarithm on a plain axis keeps the ticks on evenly spaced powers of two.
    const x = {
      name: "size",
      values: sizes.map(size => Math.log2(size.bytes)),
      format: value => (value == null ? "" : bytes(2 ** value)),
      axis: { incrs: [1, 2, 4, 5, 10] },
    };
    const curves = field => labels.map((_, source) => sizes.map(size => positive(size.cells[source]?.[field])));
    return [...chart(parent, "Latency", x, curves("ns"), time), ...chart(parent, "Bandwidth", x, curves("mb"), rate)];
  }

  function percentileChart(parent, size) {
    const percents = [...new Set(size.cells.flatMap(cell => cell?.percentiles.map(point => point[0]) ?? []))];
    percents.sort((a, b) => a - b);
    const x = {
      name: "percentile",
      values: percents.map((_, index) => index),
      format: index => ({ 0: "min", 100: "max" })[percents[index]] ?? (index in percents ? `p${percents[index]}` : ""),
      axis: { incrs: [1, 2, 5, 10, 50], space: 34 },
    };
    const curves = size.cells.map(cell =>
      percents.map(percent => positive(cell?.percentiles.find(point => point[0] === percent)?.[1])));
    const batched = size.cells.some(cell => cell?.batch > 1 && cell.percentiles.length > 0);
    const title = `Percentiles${batched ? " of batch means" : ""}${size.bytes > 0 ? `, ${bytes(size.bytes)}` : ""}`;
    return chart(parent, title, x, curves, time);
  }

  function scalingChart(curve) {
    const points = curve.points.toSorted((a, b) => a.pes - b.pes);
    const x = {
      name: "PEs",
      values: points.map(point => Math.log2(point.pes)),
      format: value => (value == null ? "" : `${Math.round(2 ** value)}`),
      axis: { incrs: [1, 2, 4] },
    };
    const curves = labels.map((_, source) => points.map(point => positive(point.ns[source])));
    const section = document.getElementById("scaling");
    section.hidden = false;
    chart(section.querySelector(".charts"), curve.name, x, curves, time);
  }

  function element(parent, name, properties = {}) {
    return parent.appendChild(Object.assign(document.createElement(name), properties));
  }

  const isPaired = size => size.cells.filter(Boolean).length > 1;

  function panel(first) {
    const box = element(document.getElementById("plots"), "div", { className: "panel" });
    const sweepChoice = element(box, "select", { ariaLabel: "Benchmark" });
    const sizeChoice = element(box, "select", { ariaLabel: "Size of the percentile plot" });
    const area = element(box, "div", { className: "charts" });
    for (const category of new Set(sweeps.map(sweep => sweep.category))) {
      const group = element(sweepChoice, "optgroup", { label: category });
      sweeps.forEach((sweep, index) => {
        if (sweep.category === category) group.append(new Option(sweep.name, index, false, sweep === first));
      });
    }
    let plots = [];
    sizeChoice.onchange = () => {
      const sweep = sweeps[sweepChoice.value];
      plots.forEach(plot => plot.destroy());
      area.textContent = "";
      plots = [...sizeCharts(area, sweep), ...percentileChart(area, sweep.sizes[sizeChoice.value])];
      if (plots.length === 0) area.textContent = "This benchmark has one size and no percentiles: see the tables.";
    };
    sweepChoice.onchange = () => {
      const { sizes } = sweeps[sweepChoice.value];
      sizeChoice.replaceChildren(...sizes.map((size, index) => new Option(bytes(size.bytes), index)));
      sizeChoice.value = Math.max(0, sizes.findIndex(isPaired));
      sizeChoice.hidden = sizes.length < 2;
      sizeChoice.onchange();
    };
    sweepChoice.onchange();
  }

  /** The benchmarks shown at first: paired sweeps before others, and each routine once if it can be. */
  function featured() {
    const chosen = [];
    const interest = sweep =>
      (sweep.sizes.some(isPaired) ? 8 : 0) + (sweep.sizes.length > 2 ? 4 : 0)
      + (/^shmem_(put|get|sum_reduce)$/.test(sweep.routine) ? 1 : 0)
      - (chosen.some(other => other.routine === sweep.routine) ? 3 : 0);
    while (chosen.length < Math.min(PANELS, sweeps.length)) {
      chosen.push(sweeps.filter(sweep => !chosen.includes(sweep)).reduce((a, b) => (interest(b) > interest(a) ? b : a)));
    }
    return chosen;
  }

  function sortBy(header) {
    const direction = header.ariaSort === "ascending" ? -1 : 1;
    for (const other of header.parentElement.cells) other.ariaSort = null;
    header.ariaSort = direction > 0 ? "ascending" : "descending";
    const body = header.closest("table").tBodies[0];
    const order = (a, b) => {
      if (!header.classList.contains("number")) return direction * a.textContent.localeCompare(b.textContent);
      const emptyLast = (a.dataset.value === "") - (b.dataset.value === "");
      return emptyLast || direction * (a.dataset.value - b.dataset.value);
    };
    const rows = [...body.rows].sort((a, b) => order(a.cells[header.cellIndex], b.cells[header.cellIndex]));
    rows.forEach(row => body.append(row));
  }

  for (const header of document.querySelectorAll(".sortable th")) header.onclick = () => sortBy(header);
  document.getElementById("filter").oninput = event => {
    const words = event.target.value.toLowerCase().split(/\s+/);
    for (const row of document.querySelectorAll(".sortable tbody tr")) {
      const text = [...row.cells].map(cell => cell.textContent).join(" ").toLowerCase();
      row.hidden = !words.every(word => text.includes(word));
    }
  };
  featured().forEach(panel);
  scaling.filter(curve => curve.points.length > 1).forEach(scalingChart);
})();
