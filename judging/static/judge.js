// Keys, sliders, and sending a page safely over a bad connection. Plain forms work without it.

const main = document.querySelector("main");
const groups = () => [...main.querySelectorAll(".answer")];
const isAnswered = (group) => group.querySelector(":checked") || group.querySelector("[type=number]")?.value;
const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));
let form, current, sending;
// Keys typed while a page is on its way belong to a page that the judge has not seen.
const busy = () => !form || sending;

function start() {
  form = main.querySelector("form.rating");
  sending = false;
  if (main.querySelector("[data-waiting]")) setTimeout(() => location.reload(), 5000);
  if (!form) return main.querySelector("[autofocus]")?.focus();
  restoreDraft();
  main.querySelectorAll(".slider").forEach(addSlider);
  moveTo(Math.max(0, groups().findIndex((group) => !isAnswered(group))), { preventScroll: true });
}

function moveTo(index, options) {
  const group = groups()[index];
  const target = group?.querySelector(":checked, [type=number]") ?? group?.querySelector("input");
  // A focused number field would bring up a phone's keyboard.
  if (target?.type === "number" && matchMedia("(hover: none)").matches) return mark(index);
  (target ?? form.querySelector("button")).focus(options);
  mark(index);
}

function mark(index) {
  current = index;
  groups().forEach((group, at) => group.classList.toggle("current", at === index));
}

function addSlider(group) {
  const number = group.querySelector("[type=number]");
  const slider = Object.assign(document.createElement("input"), { type: "range", tabIndex: -1 });
  slider.setAttribute("aria-labelledby", group.getAttribute("aria-labelledby"));
  const show = () => {
    slider.classList.toggle("unset", !number.value);
    slider.value = number.value || 50;
  };
  const take = () => {
    number.value = slider.value;
    number.dispatchEvent(new Event("input", { bubbles: true }));
  };
  // A click on the hidden thumb changes nothing, so it raises no input event.
  for (const name of ["input", "click"]) slider.addEventListener(name, take);
  main.addEventListener("input", show);
  group.querySelector(".track").prepend(slider);
  show();
}

// Unsent answers outlive a reload or a closed tab.
const draftName = () => form.dataset.judge && `draft ${form.dataset.judge} ${form.getAttribute("action")}`;
const answers = () => [...new FormData(form)].filter(([name]) => name !== "csrfmiddlewaretoken");

function withDrafts(use) {
  try {
    if (draftName()) return use(localStorage, draftName());
  } catch {
    // Storage is blocked or full. The answers are still in the form.
  }
}

function restoreDraft() {
  const draft = withDrafts((storage, name) => JSON.parse(storage.getItem(name)));
  if (!draft) return;
  for (const field of form.querySelectorAll(".answer input, textarea")) {
    const saved = draft.filter(([name]) => name === field.name).map(([, value]) => value);
    if (["radio", "checkbox"].includes(field.type)) field.checked = saved.includes(field.value);
    else field.value = saved[0] ?? "";
  }
}

main.addEventListener("input", ({ target }) => {
  if (!form || !target.name) return;
  // "Can't judge" and an answer exclude each other.
  for (const other of target.closest(".answer")?.querySelectorAll("input[name]") ?? []) {
    if ((other.dataset.key === "x") === (target.dataset.key === "x")) continue;
    if (other.type === "number") other.value = "";
    else other.checked = false;
  }
  withDrafts((storage, name) => storage.setItem(name, JSON.stringify(answers())));
});

main.addEventListener("focusin", ({ target }) => {
  if (target.closest(".answer")) mark(groups().indexOf(target.closest(".answer")));
});

main.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (busy() || event.ctrlKey || event.metaKey || event.altKey || target.matches("textarea")) return;
  const group = groups()[current];
  const option = [...(group?.querySelectorAll("[data-key]") ?? [])].find(
    (input) => input.dataset.key === key.toLowerCase(),
  );
  if (option) {
    if (!event.repeat) option.click();
    if (!event.repeat && (option.type === "radio" || key.toLowerCase() === "x")) moveTo(current + 1);
  } else if (key === "Backspace" && !(target.type === "number" && target.value)) {
    if (current > 0) moveTo(current - 1);
    else if (!event.repeat) form.querySelector("[rel=prev]")?.click();
  } else if (key === "Enter" && !target.matches("a, button, summary")) {
    const open = groups().findIndex((each) => !isAnswered(each));
    if (open < 0) form.requestSubmit();
    else moveTo(open);
  } else return;
  event.preventDefault();
});

main.addEventListener("submit", async (event) => {
  if (event.target !== form || !form.dataset.judge) return;
  event.preventDefault();
  if (sending) return;
  sending = true;
  const { response, page } = await send();
  const next = page.querySelector("form.rating")?.getAttribute("action") ?? response.url;
  if (response.ok) withDrafts((storage, name) => storage.removeItem(name));
  if (new URL(next, location).href !== location.href) history.pushState(null, "", next);
  main.replaceChildren(...page.querySelector("main").childNodes);
  scrollTo(0, 0);
  start();
});

// Sending twice is harmless, so keep trying until the server has answered.
async function send() {
  for (let attempt = 0; ; attempt++) {
    const sent = new URLSearchParams(new FormData(form));
    try {
      const response = await fetch(form.action, {
        method: "POST",
        body: sent,
        headers: { "X-Next-Page": "1" },
        signal: AbortSignal.timeout?.(20000),
      });
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      const token = page.querySelector("[name=csrfmiddlewaretoken]")?.value;
      if (response.status === 403 && token) {
        form.elements.csrfmiddlewaretoken.value = token;
        if (attempt === 0) continue;
      } else if (response.status < 500 && page.querySelector("body.judge main")) {
        return { response, page };
      }
    } catch {
      // No connection: treated like a server that is away.
    }
    form.querySelector("#status").textContent = "Not saved yet. Your answers are kept here, and we keep trying…";
    await pause(Math.min(0.5 * 2 ** attempt, 8) * (0.5 + Math.random()));
  }
}

addEventListener("popstate", () => location.reload());
start();
