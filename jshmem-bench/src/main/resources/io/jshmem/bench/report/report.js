"use strict";
(() => {
  const { labels, sweeps, scaling } = JSON.parse(document.getElementById("plot-data").textContent);
  const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555"];
  const NOISY = "#c1121f";
  const MIN_POINTS = 3;
  const sections = document.querySelectorAll("section");
  const openAtFirst = new Set(document.querySelectorAll("details[open]"));

  const scaled = (base, units) => value => {
    if (value == null) return "";
    const step = Math.min(units.length - 1, Math.max(0, Math.floor(Math.log(value) / Math.log(base) + 1e-9)));
    return `${Number((value / base ** step).toPrecision(3))} ${units[step]}`;
  };
  const bytes = scaled(1024, ["B", "KiB", "MiB", "GiB"]);
  const time = scaled(1000, ["ns", "\u00b5s", "ms", "s"]);
  const rate = scaled(1000, ["MB/s", "GB/s", "TB/s"]);

  const hasPoints = curve => curve.filter(point => point != null).length >= MIN_POINTS;

  /** Takes a curve per source, whose points are {y, noisy} or null. Returns no chart if none has enough of them. */
  const charts = (title, x, curves, format) => (curves.some(hasPoints) ? [{ title, x, curves, format }] : []);
  const point = (cell, y) => (y > 0 ? { y, noisy: cell.noisy } : null);

  /** Draws a chart over a logarithmic y axis. A second series for each source rings its noisy points. */
  function draw(parent, { title, x, curves, format }) {
    const drawn = labels.map((_, source) => source).filter(source => curves[source].some(Boolean));
    const ringed = drawn.filter(source => curves[source].some(one => one?.noisy));
    const value = (_, y) => format(y);
    const options = {
      title,
      width: Math.floor(parent.clientWidth / Math.max(1, Math.floor(parent.clientWidth / 380))),
      height: 220,
      scales: { x: { time: false }, y: { distr: 3 } },
      axes: [
        { space: 60, size: 32, values: (_, ticks) => ticks.map(x.format), ...x.axis },
        { size: 72, grid: { width: 1, stroke: "#f0f1f3" }, values: (_, ticks) => ticks.map(format) },
      ],
      series: [
        { label: x.name, value: (_, at) => x.format(at) },
        ...drawn.map(source => ({
          label: labels[source],
          stroke: COLOURS[source % COLOURS.length],
          width: 2,
          spanGaps: true,
          points: { show: true, size: 5, fill: COLOURS[source % COLOURS.length] },
          value,
        })),
        ...ringed.map((_, index) => ({
          label: "noisy",
          class: index === 0 ? "ring" : "ring repeated",
          stroke: NOISY,
          paths: () => null,
          points: { show: true, size: 12, width: 1.5, fill: "transparent" },
          value: () => "",
        })),
      ],
    };
    const data = [
      x.values,
      ...drawn.map(source => curves[source].map(one => one?.y ?? null)),
      ...ringed.map(source => curves[source].map(one => (one?.noisy ? one.y : null))),
    ];
    return new uPlot(options, data, parent);
  }

  function sizeCharts(sweep) {
    const sizes = sweep.sizes.filter(size => size.bytes > 0);
    // Plotting the logarithm on a plain axis keeps the ticks on evenly spaced powers of two.
    const x = {
      name: "size",
      values: sizes.map(size => Math.log2(size.bytes)),
      format: value => (value == null ? "" : bytes(2 ** value)),
      axis: { incrs: [1, 2, 4, 5, 10] },
    };
    const curves = field => labels.map((_, source) => sizes.map(({ cells }) => point(cells[source], cells[source]?.[field])));
    return [...charts("Time of a call", x, curves("ns"), time), ...charts("Bandwidth", x, curves("mb"), rate)];
  }

  function percentileCharts(size) {
    const percents = [...new Set(size.cells.flatMap(cell => cell?.percentiles.map(pair => pair[0]) ?? []))];
    percents.sort((a, b) => a - b);
    const x = {
      name: "percentile",
      values: percents.map((_, index) => index),
      format: index => ({ 0: "min", 100: "max" })[percents[index]] ?? (index in percents ? `p${percents[index]}` : ""),
      axis: { incrs: [1, 2, 5, 10, 50], space: 30 },
    };
    const curves = size.cells.map(cell =>
      percents.map(percent => point({}, cell?.percentiles.find(pair => pair[0] === percent)?.[1])));
    const batched = size.cells.some(cell => cell?.batch > 1 && cell.percentiles.length > 0);
    const title = `Percentiles${batched ? " of batch means" : ""}${size.bytes > 0 ? `, ${bytes(size.bytes)}` : ""}`;
    return charts(title, x, curves, time);
  }

  function scalingCharts(curve) {
    const points = curve.points.toSorted((a, b) => a.pes - b.pes);
    const x = {
      name: "PEs",
      values: points.map(({ pes }) => Math.log2(pes)),
      format: value => (value == null ? "" : `${Math.round(2 ** value)} PEs`),
      axis: { incrs: [1, 2, 4] },
    };
    const curves = labels.map((_, source) => points.map(({ cells }) => point(cells[source], cells[source]?.ns)));
    return charts(curve.name, x, curves, time);
  }

  function element(parent, name, properties = {}) {
    return parent.appendChild(Object.assign(document.createElement(name), properties));
  }

  /** Returns a function that shows charts in a new part of a panel. They follow its width. */
  function chartArea(panel) {
    const area = element(panel, "div", { className: "charts" });
    let [shown, plots, width] = [[], [], 0];
    const show = next => {
      plots.forEach(plot => plot.destroy());
      [shown, width] = [next, area.clientWidth];
      plots = shown.map(chart => draw(area, chart));
    };
    new ResizeObserver(() => area.clientWidth > 0 && area.clientWidth !== width && show(shown)).observe(area);
    return show;
  }

  const isPaired = size => size.cells.filter(Boolean).length > 1;
  const hasPercentiles = size => percentileCharts(size).length > 0;

  /** Paired sweeps come before others, and then those of many sizes. */
  const interest = sweep => (sweep.sizes.some(isPaired) ? 2 : 0) + (sizeCharts(sweep).length > 0 ? 1 : 0);

  function sweepPanel(parent, choices) {
    const panel = element(parent, "div", { className: "panel" });
    const sweepChoice = element(panel, "select", { ariaLabel: "Benchmark" });
    const sizeChoice = element(panel, "select", { ariaLabel: "Size of the percentile plot" });
    const show = chartArea(panel);
    const first = choices.reduce((a, b) => (interest(b) > interest(a) ? b : a));
    sweepChoice.append(...choices.map((sweep, index) => new Option(sweep.name, index, false, sweep === first)));
    let sizes = [];
    sizeChoice.onchange = () =>
      show([...sizeCharts(choices[sweepChoice.value]), ...(sizes.length > 0 ? percentileCharts(sizes[sizeChoice.value]) : [])]);
    sweepChoice.onchange = () => {
      sizes = choices[sweepChoice.value].sizes.filter(hasPercentiles);
      sizeChoice.replaceChildren(...sizes.map((size, index) => new Option(bytes(size.bytes), index)));
      sizeChoice.value = Math.max(0, sizes.findIndex(isPaired));
      sizeChoice.hidden = sizes.length < 2;
      sizeChoice.onchange();
    };
    sweepChoice.onchange();
  }

  /** A category gets plots only if something in it makes a curve over sizes or PE counts. */
  function plot(section) {
    const parent = section.querySelector(".plots");
    const own = all => all.filter(one => one.category === section.dataset.category);
    const byPeCount = own(scaling).flatMap(scalingCharts);
    if (byPeCount.length > 0) chartArea(element(parent, "div", { className: "panel" }))(byPeCount);
    const hasCurve = sweep => sizeCharts(sweep).length > 0;
    if (own(sweeps).some(hasCurve)) {
      sweepPanel(parent, own(sweeps).filter(sweep => hasCurve(sweep) || sweep.sizes.some(hasPercentiles)));
    }
  }

  /** Shows only the rows that have every word, and the sections that have such a row. */
  function filter(query) {
    const words = query.toLowerCase().split(/\s+/).filter(Boolean);
    document.body.classList.toggle("filtered", words.length > 0);
    for (const table of document.querySelectorAll("details")) {
      const category = table.closest("section")?.dataset.category ?? "";
      const rows = [...table.querySelectorAll("tbody tr")];
      for (const row of rows) {
        const text = [category, ...[...row.cells].map(cell => cell.textContent)].join(" ").toLowerCase();
        row.hidden = !words.every(word => text.includes(word));
      }
      table.hidden = rows.every(row => row.hidden);
      table.open = words.length > 0 || openAtFirst.has(table);
    }
    for (const section of sections) {
      section.hidden = words.length > 0 && !section.querySelector("details:not([hidden])");
      document.querySelector(`nav [href="#${section.id}"]`).hidden = section.hidden;
    }
    document.getElementById("no-match").hidden = words.length === 0 || !!document.querySelector("details:not([hidden])");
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
  document.getElementById("filter").oninput = event => filter(event.target.value);
  sections.forEach(plot);
})();
