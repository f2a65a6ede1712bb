// Pointing at an argument under its predicate lights it up in the text.

for (const slot of document.querySelectorAll("[data-argument]")) {
  const pieces = document.querySelectorAll(`[data-arguments~="${slot.dataset.argument}"]`);
  const light = (on) => pieces.forEach((piece) => piece.classList.toggle("lit", on));
  for (const event of ["pointerenter", "focus"]) slot.addEventListener(event, () => light(true));
  for (const event of ["pointerleave", "blur"]) slot.addEventListener(event, () => light(false));
}
