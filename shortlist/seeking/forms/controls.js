// Lists a page's fields, and numbers each so that it can be found again. It changes no value.
() => {
  const words = (node) => {
    const copy = node.cloneNode(true);
    copy.querySelectorAll("select, textarea, [role=listbox]").forEach((inner) => inner.remove());
    return copy.textContent.replace(/\s+/g, " ").trim();
  };
  const labelOf = (field) => {
    const ids = (field.getAttribute("aria-labelledby") ?? "").split(" ");
    const named = ids.map((id) => document.getElementById(id)).filter(Boolean);
    const labels = named.length ? named : [...(field.labels ?? [])].slice(0, 1);
    return labels.map(words).join(" ") || field.getAttribute("aria-label") || "";
  };
  // Some forms only put a label near its field.
  const nearby = (field) => {
    for (let box = field.parentElement; box; box = box.parentElement) {
      if (box.querySelectorAll("input:not([type=hidden]), textarea, select").length > 1) break;
      const label = box.querySelector("label, legend");
      if (label) return words(label);
    }
    return field.placeholder ?? "";
  };
  const groupOf = (field) => {
    const group = field.closest("fieldset, [role=radiogroup], [role=group]");
    const legend = group?.querySelector("legend");
    return legend ? words(legend) : group ? labelOf(group) : "";
  };
  const buttons = ["hidden", "submit", "button", "reset", "image"];
  const isSeen = (field) => field.checkVisibility() && !field.closest("[aria-hidden=true]");
  const fields = [...document.querySelectorAll("input, textarea, select")].filter(
    (field) => !buttons.includes(field.type) && !field.disabled && (field.type === "file" || isSeen(field)),
  );
  document.querySelectorAll("[data-shortlist]").forEach((old) => delete old.dataset.shortlist);
  return fields.map((field, number) => {
    field.dataset.shortlist = number;
    const isTicked = ["radio", "checkbox"].includes(field.type);
    const own = labelOf(field) || nearby(field);
    const takesGroups = isTicked || field.type === "file";
    return {
      number,
      form: [...document.forms].indexOf(field.form),
      kind: field.getAttribute("role") === "combobox" ? "combobox" : field.type,
      label: (takesGroups && groupOf(field)) || own,
      option: isTicked ? own : "",
      key: (field.name || field.id).replace(/^answers\./, ""),
      value: isTicked ? (field.checked ? own : "") : field.type === "select-one" ? (field.value && field.selectedOptions[0].label) : field.value,
      options: [...(field.options ?? [])].map((option) => option.label),
    };
  });
}
