// Chart.js in an element that follows the theme and cleans up after itself. The library loads on first use.

import { h } from "./dom.js";
import { problem } from "./states.js";

class ChartBox extends HTMLElement {
  #chart;
  #draw = () => {
    this.#chart?.destroy();
    // A canvas cannot read CSS variables, so the browser resolves each on this element.
    const colour = (name) => {
      this.style.color = `var(--${name})`;
      return getComputedStyle(this).color;
    };
    const { defaults } = window.Chart;
    Object.assign(defaults, { animation: false, maintainAspectRatio: false, locale: "en" });
    Object.assign(defaults, { color: colour("muted"), borderColor: colour("line") });
    Object.assign(defaults.plugins.legend.labels, { usePointStyle: true, boxHeight: 7, padding: 16 });
    defaults.font.family = getComputedStyle(this).fontFamily;
    this.#chart = new window.Chart(this.firstChild, this.configure(colour));
  };

  async connectedCallback() {
    try {
      await Promise.all([import("../vendor/chart.js"), document.fonts.ready]);
    } catch {
      return this.replaceWith(problem("The chart could not be loaded. Reload the page to try again."));
    }
    if (!this.isConnected) return;
    addEventListener("theme", this.#draw);
    this.#draw();
  }

  disconnectedCallback() {
    removeEventListener("theme", this.#draw);
    this.#chart?.destroy();
  }
}

customElements.define("chart-box", ChartBox);

/** `configure(colour)` gives a Chart.js configuration. `description` says the same to those who cannot see it. */
export function chart(description, configure) {
  return Object.assign(h("chart-box", h("canvas", { role: "img", "aria-label": description })), { configure });
}
