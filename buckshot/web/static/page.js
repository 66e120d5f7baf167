// Shows a view as a whole page. The script that follows connects it to its host.

if (!document.documentElement.classList.contains("theme-dark")) {
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const followTheme = () => document.documentElement.classList.toggle("theme-dark", dark.matches);
  dark.addEventListener("change", followTheme);
  followTheme();
}

function loadPlotly() {
  const script = Object.assign(document.createElement("script"), { src: "plotly.js" });
  script.onload = () => receivePlotly(window.Plotly);
  document.head.append(script);
}

// Keeps the address and the view in step, if the view has a `data-address`. A change that the user
// makes to the address goes to the view as a link, and a change of the view adds a history entry.
function followAddress(main, send) {
  // The link that the view has yet to show. Until a drawing has its ticket, drawings are out of date.
  let awaited = null;
  // Whether the next drawing belongs to the present history entry, and so must not add another.
  let replaces;

  function update() {
    const fragment = main.querySelector("[data-address]")?.dataset.address;
    if (!fragment) return;
    if (awaited && !awaited.isSent) {
      awaited.isSent = true;
      send(0, ["link", location.hash, awaited.ticket]);
    }
    if (awaited && main.querySelector("[data-ticket]")?.dataset.ticket !== awaited.ticket) return;
    const { href } = Object.assign(new URL(location), { hash: fragment });
    if (href !== location.href) history[replaces ? "replaceState" : "pushState"](null, "", href);
    [awaited, replaces] = [null, false];
  }

  function open() {
    awaited = location.hash ? { ticket: String(Math.random()), isSent: false } : null;
    replaces = true;
    update();
  }

  // Not `hashchange`, which comes later: a drawing in between would overwrite the new address.
  addEventListener("popstate", open);
  open();
  return { update, resend: () => awaited && (awaited.isSent = false) };
}

// The host calls `reconnected` if messages may have been lost.
function mountPage(send) {
  const main = document.querySelector("main");
  const site = location.origin + location.pathname; // Not the query, which may hold the app's token.
  const view = mountView(main, { send, askForPlotly: loadPlotly, site });
  const address = followAddress(main, send);

  function draw(markup) {
    const hadKeys = main.querySelector("[data-keys]");
    view.draw(markup);
    // Nothing else on the page wants the keys, so a screen that has some gets them at once.
    if (!hadKeys) main.querySelector("[data-keys]")?.focus({ preventScroll: true });
    address.update();
  }
  return { ...view, draw, reconnected: address.resend };
}
