const dark = matchMedia("(prefers-color-scheme: dark)");
const followTheme = () => document.documentElement.classList.toggle("theme-dark", dark.matches);
dark.addEventListener("change", followTheme);
followTheme();

addEventListener("DOMContentLoaded", () => {
  for (const source of document.querySelectorAll("script[data-figure]")) {
    const { data, layout = {}, frames, config } = JSON.parse(source.textContent);
    const chart = source.nextElementSibling;
    // A chart with a width of its own keeps it as a limit.
    if (layout.width) chart.style.setProperty("--own-width", `${layout.width}px`);
    Plotly.newPlot(chart, {
      data,
      frames,
      layout: { ...layout, width: undefined, autosize: true },
      config: { ...config, responsive: true, displaylogo: false, showSendToCloud: false },
    });
  }
});
