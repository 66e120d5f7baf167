// Keeps the site working offline. The build puts VERSION and FILES above this, so each deployment
// changes this script, and the browser then installs it in place of the last.

const PREFIX = `buckshot ${registration.scope} `;
const CACHE = PREFIX + VERSION;

async function install() {
  const cache = await caches.open(CACHE);
  await cache.addAll(FILES.map((file) => new Request(file, { cache: isFixed(file) ? "default" : "no-cache" })));
  await skipWaiting();
}

async function activate() {
  for (const name of await caches.keys()) {
    if (name.startsWith(PREFIX) && name !== CACHE) await caches.delete(name);
  }
  await clients.claim();
}

// The runtime's folder is named after its contents. Any other file may change at a deployment.
const isFixed = (url) => /(^|\/)runtime-\w+\//.test(url);

async function respond(request) {
  const cache = await caches.open(CACHE);
  const key = request.url.replace(/[?#].*/, "").replace(/\/$/, "/index.html");
  const kept = await cache.match(key);
  if (kept && isFixed(key)) return kept;
  try {
    const response = await fetch(request, { cache: "no-cache" });
    if (response.ok) cache.put(key, response.clone()).catch(() => {});
    return response;
  } catch (error) {
    if (!kept) throw error;
    // Some hosts redirect index.html to its folder, and a browser refuses to navigate to such a copy.
    return new Response(kept.body, kept);
  }
}

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(activate()));
addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method === "GET" && request.url.startsWith(registration.scope)) event.respondWith(respond(request));
});
