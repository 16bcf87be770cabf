// Conveniences only: every page works without this file.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const ownZone = Intl.DateTimeFormat().resolvedOptions().timeZone;

function shortcuts() {
  const apply = () => document.body.classList.toggle("has-keys", localStorage.keys !== "off");
  apply();
  for (const panel of all(".keys")) {
    const box = panel.querySelector("input");
    panel.hidden = false;
    box.checked = localStorage.keys !== "off";
    box.addEventListener("change", () => {
      localStorage.keys = box.checked ? "on" : "off";
      apply();
    });
  }
  document.addEventListener("keydown", (event) => {
    const field = event.target.closest("input:not([type=checkbox]), textarea, select");
    if (field && event.key === "Escape") field.blur();
    // A key that is held down must not decide one card after another.
    if (field || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    const target = all("[data-key]").find((one) => one.dataset.key === event.key.toLowerCase());
    if (!target || localStorage.keys === "off") return;
    event.preventDefault();
    // The stylesheet makes buttons wait out a second tap. A second press of one key is the same slip.
    const isWaiting = getComputedStyle(target).pointerEvents === "none";
    if (isWaiting && sessionStorage.lastKey === target.dataset.key) return;
    sessionStorage.lastKey = target.dataset.key;
    target.click();
    if (target.matches("details[open] > summary")) {
      target.scrollIntoView();
      target.parentElement.querySelector("textarea")?.focus();
    }
  });
}

function sendEachFormOnce() {
  const sent = new Set();
  addEventListener("pageshow", () => sent.clear());
  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (sent.has(form)) event.preventDefault();
    if (form.method !== "post" || "download" in form.dataset) return;
    sent.add(form);
    setTimeout(() => sent.delete(form), 5000);
  });
}

function ticks(form) {
  const boxes = all("[name^='tick.']", form);
  const every = form.querySelector("[name=all]");
  if (!every) return;
  const show = () => {
    const ticked = boxes.filter((box) => box.checked).length;
    every.checked = ticked === boxes.length;
    every.indeterminate = ticked > 0 && !every.checked;
    form.querySelector("[data-ticked]").textContent = ticked;
  };
  every.closest("[hidden]").hidden = false;
  form.addEventListener("change", ({ target }) => {
    if (target === every) for (const box of boxes) box.checked = every.checked;
    history.replaceState({ unticked: boxes.filter((box) => !box.checked).map((box) => box.name) }, "");
    show();
  });
  // A reload must not tick someone again who was spared.
  for (const box of boxes) if (history.state?.unticked?.includes(box.name)) box.checked = false;
  addEventListener("pageshow", show);
  show();
}

// Sending one form loads the page again. What was typed in its other forms is carried over, once.
function keepTypedWords() {
  const fields = () => all("form :is(textarea, [name=total])");
  const here = document.querySelector("[data-application]")?.dataset.application ?? location.pathname;
  const carried = JSON.parse(sessionStorage.typed || "{}");
  delete sessionStorage.typed;
  for (const field of fields().filter((field) => !field.value && carried[`${here} ${field.id}`])) {
    field.value = carried[`${here} ${field.id}`];
    field.closest("details")?.setAttribute("open", "");
  }
  document.addEventListener("submit", ({ target }) => {
    const others = fields().filter((field) => field.form !== target && field.value);
    sessionStorage.typed = JSON.stringify(Object.fromEntries(others.map((field) => [`${here} ${field.id}`, field.value])));
  });
}

function refuseLargeFile(input) {
  input.addEventListener("change", () => {
    const most = Number(input.dataset.mostBytes);
    const over = [...input.files].some((file) => file.size > most);
    const why = input.dataset.tooLarge ?? `This file is over ${most / 2 ** 20} MB. Choose a smaller one.`;
    input.setCustomValidity(over ? why : "");
    if (over) input.reportValidity();
  });
}

// A picker cannot be empty, so the typed field is the one that is sent.
function colourPicker(field) {
  const picker = Object.assign(document.createElement("input"), { type: "color", ariaLabel: "Pick the colour" });
  const follow = () => (picker.value = /^#[0-9a-f]{6}$/i.test(field.value) ? field.value : "#4147c4");
  picker.addEventListener("input", () => (field.value = picker.value));
  field.addEventListener("input", follow);
  follow();
  field.after(picker);
}

function slotPicker(zoneForm) {
  if (zoneForm.dataset.zone === "guess" && ownZone !== zoneForm.tz.value) {
    location.replace(`${zoneForm.action}?tz=${encodeURIComponent(ownZone)}`);
  }
  // Until Change is pressed, the times are still those of the zone that was chosen before.
  const slots = document.getElementById("start")?.closest("form");
  zoneForm.tz.addEventListener("change", () => {
    const isShown = zoneForm.tz.selectedOptions[0].defaultSelected;
    if (slots) slots.hidden = !isShown;
    document.getElementById("zone-hint").hidden = isShown;
  });
  for (const slot of all("[data-words]")) {
    slot.addEventListener("change", () => {
      document.querySelector("[data-chosen]").textContent = slot.dataset.words;
    });
  }
}

function showCopyButtons() {
  for (const button of navigator.clipboard ? all("[data-copy][hidden]") : []) {
    button.hidden = false;
    button.addEventListener("click", async () => {
      await navigator.clipboard.writeText(button.dataset.copy);
      button.firstChild.textContent = "Copied";
    });
  }
}

function keepCurrent(part) {
  setTimeout(async () => {
    const answer = await fetch(location.href).catch(() => null);
    const page = answer?.ok && new DOMParser().parseFromString(await answer.text(), "text/html");
    const fresh = page ? page.getElementById(part.id) : null;
    if (fresh && fresh.innerHTML !== part.innerHTML) part.replaceChildren(...fresh.childNodes);
    showCopyButtons();
    if (!part.isConnected) return;
    if (!fresh || "live" in fresh.dataset) keepCurrent(part);
    else all("[data-live]", part).forEach(keepCurrent);
  }, 2000);
}

// The page stays until its form is answered, so it can say how a long job is going.
function showProgress(button) {
  button.form.addEventListener("submit", ({ submitter }) => {
    const part = document.getElementById(button.dataset.shows);
    if (submitter !== button || !part.hidden) return;
    part.hidden = false;
    keepCurrent(part);
  });
}

// The page's own address answers with something else once the worker has finished.
function awaitWorker() {
  setTimeout(async () => {
    const text = await fetch(location.href).then((answer) => answer.text()).catch(() => null);
    const page = text && new DOMParser().parseFromString(text, "text/html");
    const wouldLoseTyping = all("input").some((input) => input.value !== input.defaultValue);
    if (page && !page.querySelector("[data-awaited]") && !wouldLoseTyping) location.reload();
    else awaitWorker();
  }, 700);
}

sendEachFormOnce();
showCopyButtons();
// The browser may not keep this answer to a form, so Back must ask for the form's page instead.
if (document.querySelector("meta[name=answers-a-form]")) history.replaceState(null, "", location.href);
// These forms show what is stored, so Back must not bring one out of the browser's memory.
addEventListener("pageshow", (event) => {
  if (event.persisted && document.querySelector("form[autocomplete=off]")) location.reload();
});
all(".ticks").forEach(ticks);
all("[data-most-bytes]").forEach(refuseLargeFile);
all("[data-colour]").forEach(colourPicker);
all("[data-zone]").forEach(slotPicker);
if (document.querySelector("[data-awaited]")) awaitWorker();
all("[data-live]:not([hidden])").forEach(keepCurrent);
all("[data-shows]").forEach(showProgress);
for (const select of all("[data-own-zone]")) {
  if ([...select.options].some((option) => option.value === ownZone)) select.value = ownZone;
}
for (const button of all("[data-print]")) {
  button.hidden = false;
  button.addEventListener("click", () => print());
}
for (const quote of all(".quotes a")) {
  quote.addEventListener("click", () => (document.getElementById("cv-text").open = true));
}
if (document.body.matches(".app")) {
  shortcuts();
  keepTypedWords();
}
