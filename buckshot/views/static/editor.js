// Scrolls an explanation into view once it is drawn: on a narrow page it opens below the ranking.

extensions.push((root) => {
  const changes = new MutationObserver(() => {
    const panel = root.querySelector(".bs-explain");
    if (!panel.querySelector(".bs-figures, .bs-faults")) return;
    changes.disconnect();
    panel.scrollIntoView({ block: "nearest" });
  });
  root.addEventListener("click", ({ target }) => {
    if (!target.closest("button.bs-move")) return;
    changes.observe(root.querySelector(".bs-explain"), { childList: true, characterData: true, subtree: true });
  });
});
