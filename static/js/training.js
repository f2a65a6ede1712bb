// Keeps what was entered in a form marked data-kept, when a finished job reloads the page.

for (const form of document.querySelectorAll("form[data-kept]")) {
  const key = `${location.pathname}#${form.dataset.kept}`;
  const kept = JSON.parse(sessionStorage.getItem(key)) ?? {};
  for (const [name, value] of Object.entries(kept)) {
    const field = form.elements[name];
    // A file that was chosen from a list may have been removed since.
    if (!field || (field.options && ![...field.options].some((option) => option.value === value))) continue;
    field[field.type === "checkbox" ? "checked" : "value"] = value;
    field.closest("details")?.setAttribute("open", "");
  }
  form.addEventListener("input", ({ target }) => {
    if (target.type === "file") return;
    kept[target.name] = target.type === "checkbox" ? target.checked : target.value;
    sessionStorage.setItem(key, JSON.stringify(kept));
  });
  form.addEventListener("submit", () => sessionStorage.removeItem(key));
}
