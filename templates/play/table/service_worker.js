// Under https, a second copy of the start page and its files, for when the browser's cache has let
// them go or is bypassed by Reload. The server puts EDITION and FILES before this.
/* global EDITION, FILES */

// Every circle's worker sees the caches of all. The host's are named by the edition alone.
const { pathname: SCOPE } = new URL(self.registration.scope);
const CACHE = SCOPE === "/" ? EDITION : SCOPE + EDITION;
const scopeOf = (name) => name.slice(0, name.lastIndexOf("/") + 1) || "/";

self.addEventListener("install", (event) => {
  const fresh = FILES.map(
    (file) => new Request(file, { cache: file === FILES[0] ? "no-cache" : "default" }),
  );
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(fresh)));
  self.skipWaiting();
});

async function dropOtherEditions() {
  const ours = (await caches.keys()).filter((name) => scopeOf(name) === SCOPE);
  for (const name of ours) if (name !== CACHE) await caches.delete(name);
  await self.clients.claim();
}

self.addEventListener("activate", (event) => event.waitUntil(dropOtherEditions()));

async function fetchOrKept(request, path) {
  const response = await fetch(request).catch(() => null);
  // A proxy answers for a server that is down.
  if (response && response.status < 500) return response;
  return (await caches.match(path, { ignoreVary: true })) ?? response ?? Response.error();
}

self.addEventListener("fetch", (event) => {
  const { pathname } = new URL(event.request.url);
  const isKept = event.request.method === "GET" && FILES.includes(pathname);
  if (isKept) event.respondWith(fetchOrKept(event.request, pathname));
});
