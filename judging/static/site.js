// Conveniences for researchers' pages. Every page works without them.

document.addEventListener("click", async ({ target }) => {
  if (!target.dataset.copy) return;
  const field = document.getElementById(target.dataset.copy);
  field.select();
  await navigator.clipboard.writeText(field.value);
  target.textContent = "Copied";
});

// An element with an id and data-live is refreshed until the server drops that attribute.
async function refresh() {
  const live = document.querySelector("[data-live]");
  if (!live) return;
  const inUse = () => live.querySelector("details[open]") || live.contains(document.activeElement);
  try {
    const response = await fetch(location.href);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const fresh = page.getElementById(live.id);
    if (response.ok && !fresh?.dataset.live) return location.replace(response.url);
    if (response.ok && !inUse()) live.replaceWith(fresh);
  } catch {
    // The server is away for now; the next turn tries again.
  }
  setTimeout(refresh, live.dataset.live * 1000);
}
setTimeout(refresh, (document.querySelector("[data-live]")?.dataset.live ?? 0) * 1000);
