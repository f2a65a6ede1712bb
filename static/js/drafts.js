// A set's answers, kept in the browser until the server has them.
// Storage may be forbidden or full; the form then still works, without the copy.

const key = `darega:${location.pathname}`;

export function saveDraft(form, step) {
  try {
    localStorage.setItem(key, JSON.stringify({ step, fields: [...new FormData(form)] }));
  } catch {}
}

// Puts the kept answers back into the form, and returns the step that the worker was on.
export function restoreDraft(form) {
  try {
    const { step, fields } = JSON.parse(localStorage.getItem(key));
    const saved = new URLSearchParams(fields);
    for (const input of form.querySelectorAll(".question input")) {
      if (input.matches("[type=checkbox], [type=radio]")) {
        input.checked = saved.getAll(input.name).includes(input.value);
      } else {
        input.value = saved.get(input.name) ?? "";
      }
    }
    return step;
  } catch {
    return 0;
  }
}

export function forgetDraft() {
  try {
    localStorage.removeItem(key);
  } catch {}
}
