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
  const boxes = all("[name=seen]", form);
  const every = form.querySelector("[name=all]");
  if (!every) return;
  const show = () => {
    const ticked = boxes.filter((box) => box.checked).length;
    every.checked = ticked === boxes.length;
    every.indeterminate = ticked > 0 && !every.checked;
    form.querySelector("[data-ticked]").textContent = ticked;
  };
  every.closest("[hidden]").hidden = false;
  every.addEventListener("change", () => boxes.forEach((box) => (box.checked = every.checked)));
  form.addEventListener("change", show);
  show();
}

function refuseLargeFile(input) {
  input.addEventListener("change", () => {
    const most = Number(input.dataset.mostBytes);
    const over = input.files[0]?.size > most;
    input.setCustomValidity(over ? `This file is over ${most / 2 ** 20} MB. Choose a smaller one.` : "");
    if (over) input.reportValidity();
  });
}

function slotPicker(zoneForm) {
  if (zoneForm.dataset.zone === "guess" && ownZone !== zoneForm.tz.value) {
    location.replace(`${zoneForm.action}?tz=${encodeURIComponent(ownZone)}`);
  }
  // Until Change is pressed, the times are still those of the zone that was chosen before.
  const slots = document.getElementById("start")?.closest("form");
  zoneForm.tz.addEventListener("change", () => {
    if (slots) slots.hidden = !zoneForm.tz.selectedOptions[0].defaultSelected;
  });
  for (const slot of all("[data-words]")) {
    slot.addEventListener("change", () => {
      document.querySelector("[data-chosen]").textContent = slot.dataset.words;
    });
  }
}

function keepCurrent(part) {
  setTimeout(async () => {
    const answer = await fetch(location.href).catch(() => null);
    const page = answer?.ok && new DOMParser().parseFromString(await answer.text(), "text/html");
    const fresh = page ? page.getElementById(part.id) : null;
    if (fresh && fresh.innerHTML !== part.innerHTML) part.replaceChildren(...fresh.childNodes);
    if (!fresh || "live" in fresh.dataset) keepCurrent(part);
  }, 2000);
}

sendEachFormOnce();
all(".ticks").forEach(ticks);
all("[data-most-bytes]").forEach(refuseLargeFile);
all("[data-zone]").forEach(slotPicker);
all("[data-live]").forEach(keepCurrent);
for (const select of all("[data-own-zone]")) {
  if ([...select.options].some((option) => option.value === ownZone)) select.value = ownZone;
}
for (const quote of all(".quotes a")) {
  quote.addEventListener("click", () => (document.getElementById("cv-text").open = true));
}
if (document.body.matches(".app")) shortcuts();
