// Draws each .rc-chart from the JSON inside it, in the colours of the admin's current theme.
(() => {
  "use strict";
  const COLOURS = 10;

  // Chart.js cuts off a label that is too long, but takes an array as several lines.
  const inLines = (label) => label.match(/\S.{0,22}(?=\s|$)|\S+/g);

  function draw(box) {
    const canvas = box.querySelector("canvas");
    const { labels, series, ranges, horizontal, percent } = JSON.parse(box.querySelector("script").text);
    const colour = (name) => getComputedStyle(box).getPropertyValue(name).trim();
    const number = new Intl.NumberFormat(document.documentElement.lang || undefined, {
      style: percent ? "percent" : "decimal",
      maximumFractionDigits: percent ? 1 : 3,
    });
    const datasets = series.map((line, n) => ({
      ...line,
      backgroundColor: colour(`--rc-c${n % COLOURS}`),
      maxBarThickness: 36,
      order: 1,
    }));
    if (ranges) {
      datasets.push({ data: ranges, backgroundColor: colour("--body-fg"), barThickness: 2, grouped: false });
    }
    const stacked = series.length > 1;
    const text = colour("--body-quiet-color");
    const names = { stacked, grid: { display: false }, ticks: { color: text, maxRotation: 0, autoSkip: !horizontal, autoSkipPadding: 12 } };
    const values = {
      stacked,
      beginAtZero: true,
      border: { display: false },
      grid: { color: colour("--hairline-color") },
      ticks: { color: text, maxTicksLimit: 6, callback: (value) => number.format(value) },
    };
    const label = ({ dataset, raw }) => `${dataset.label ?? ""} ${[raw].flat().map(number.format).join(" – ")}`;
    Chart.getChart(canvas)?.destroy();
    new Chart(canvas, {
      type: "bar",
      data: { labels: horizontal ? labels.map(inLines) : labels, datasets },
      options: {
        indexAxis: horizontal ? "y" : "x",
        animation: false,
        maintainAspectRatio: false,
        interaction: { mode: "index", intersect: false, axis: horizontal ? "y" : "x" },
        scales: horizontal ? { x: values, y: names } : { x: names, y: values },
        plugins: {
          legend: { display: stacked, position: "bottom", labels: { color: text, boxWidth: 12 } },
          tooltip: { callbacks: { label } },
        },
      },
    });
  }

  const drawAll = () => document.querySelectorAll(".rc-chart").forEach(draw);
  new MutationObserver(drawAll).observe(document.documentElement, { attributeFilter: ["data-theme"] });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawAll);
  drawAll();
})();
