// A set's answers, kept in the browser until the server has them.
// Storage may be forbidden or full; the form then still works, without the copy.

const key = `darega:${location.pathname}`;
// A manager can change the practice, whose address stays the same.
const edition = document.querySelector("[name=edition]")?.value;

function readDraft() {
  try {
    const draft = JSON.parse(localStorage.getItem(key));
    if (draft.edition === edition) return { step: draft.step, fields: new URLSearchParams(draft.fields) };
  } catch {}
  return { step: 0, fields: new URLSearchParams() };
}

// Saves only these inputs and leaves the rest of the draft alone, which another tab may have written.
export function saveDraft(inputs, step) {
  const draft = readDraft();
  for (const input of inputs) draft.fields.delete(input.name);
  for (const input of inputs) {
    if (input.checked || !input.matches("[type=checkbox], [type=radio]")) {
      draft.fields.append(input.name, input.value);
    }
  }
  try {
    localStorage.setItem(key, JSON.stringify({ edition, step: step ?? draft.step, fields: [...draft.fields] }));
  } catch {}
}

// Puts the kept answers back into the form, and returns the step that the worker was on.
export function restoreDraft(form) {
  const { step, fields } = readDraft();
  for (const fieldset of form.querySelectorAll(".question")) {
    const isAnswered = fields.has(`${fieldset.id}-other`); // which is saved even when it is empty
    for (const input of fieldset.querySelectorAll("input")) {
      if (!input.matches("[type=checkbox], [type=radio]")) {
        input.value = fields.get(input.name) ?? input.value;
      } else if (isAnswered) {
        input.checked = fields.getAll(input.name).includes(input.value);
      }
    }
  }
  return step;
}

// Calls back when another tab may have changed the draft.
export function watchDraft(callback) {
  addEventListener("storage", (event) => event.key === key && event.newValue && callback());
  // A tab that was asleep, or kept for the Back button, has missed those events.
  addEventListener("pageshow", (event) => event.persisted && callback());
  document.addEventListener("visibilitychange", () => document.hidden || callback());
}

export function forgetDraft() {
  try {
    localStorage.removeItem(key);
  } catch {}
}
