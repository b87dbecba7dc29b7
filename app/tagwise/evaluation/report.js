// Draws each canvas from the configuration that it carries.

const whiskers = {
  id: "whiskers",
  afterDatasetDraw({ ctx, data, scales }, { index, meta }) {
    ctx.fillStyle = "#222";
    data.datasets[index].whiskers?.forEach((ends, at) => {
      const [low, high] = ends.map((value) => scales.y.getPixelForValue(value));
      ctx.fillRect(meta.data[at].x - 0.5, high, 1, low - high);
    });
  },
};

Object.assign(Chart.defaults, { animation: false, maintainAspectRatio: false, locale: "en" });
Object.assign(Chart.defaults.plugins.legend.labels, { usePointStyle: true, boxHeight: 7 });
for (const canvas of document.querySelectorAll("canvas")) {
  new Chart(canvas, { ...JSON.parse(canvas.dataset.chart), plugins: [whiskers] });
}
