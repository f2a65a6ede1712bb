// The Review page: keys as a worker has them, and marking words by selecting them in the text.

import { confirms, Question } from "./question.js";

// The passage's text from its start to a point, without the blank that the page adds to it.
function textBefore(passage, node, offset) {
  const range = new Range();
  range.selectNodeContents(passage);
  range.setEnd(node, offset);
  const copy = range.cloneContents();
  copy.querySelectorAll(".gap").forEach((gap) => gap.remove());
  return copy.textContent;
}

// The selected words, and how many characters stand before them; null if there are none.
function selectedIn(passage) {
  const selection = getSelection();
  if (selection.isCollapsed) return null;
  const { startContainer, startOffset, endContainer, endOffset } = selection.getRangeAt(0);
  if (!passage.contains(startContainer) || !passage.contains(endContainer)) return null;
  const throughWords = textBefore(passage, endContainer, endOffset).trimEnd();
  const words = throughWords.slice(textBefore(passage, startContainer, startOffset).length).trim();
  // Code points, as the server counts: a string's length takes 𠮷 for two.
  return words ? { words, position: [...throughWords].length - [...words].length } : null;
}

function markBySelecting(form, question) {
  const passage = form.querySelector(".passage");
  const other = form.querySelector("[data-kind=other]");
  let mouseIsDown = false;

  function setPosition(position) {
    form.querySelector(".mentions")?.remove();
    form.querySelector("[type=hidden][name=position]").value = position;
  }

  function mark() {
    const selected = selectedIn(passage);
    if (!selected) return;
    other.checked = true;
    form.querySelector("[data-kind=none]").checked = false;
    question.otherText.value = selected.words;
    question.error = "";
    question.draw();
    setPosition(selected.position);
  }

  // Marking redraws the blank, which would move the text under a dragging mouse. A phone's
  // selection handles send no pointer events, only `selectionchange`.
  passage.addEventListener("pointerdown", (event) => (mouseIsDown = event.pointerType === "mouse"));
  document.addEventListener("pointerup", () => {
    if (mouseIsDown) mark();
    mouseIsDown = false;
  });
  document.addEventListener("selectionchange", () => mouseIsDown || mark());
  question.otherText.addEventListener("input", () => setPosition(""));

  // A drag inside an offered phrase ends with a click, which must not tick that phrase too.
  // The second half of a double click goes through, and takes back the tick of the first.
  const keepFromPhrases = (event) => selectedIn(passage) && event.detail !== 2 && event.stopPropagation();
  passage.addEventListener("click", keepFromPhrases, { capture: true });
}

function answerByKeyboard(form, question) {
  question.showKeys();
  const focus = () => question.fieldset.focus({ preventScroll: true });
  focus();
  // After a look at the suggestions and a key, Enter must save rather than fold them away.
  form.addEventListener("input", () => form.contains(document.activeElement) || focus());
  document.addEventListener("keydown", (event) => {
    if (confirms(event)) return form.querySelector("button.primary").click();
    // Safari reports the Esc that cancels an IME's conversion only by its key code.
    const composing = event.isComposing || event.keyCode === 229;
    const closesMenu = document.querySelector(":popover-open");
    if (event.key !== "Escape") question.press(event);
    else if (!composing && !closesMenu) document.getElementById("skip").click();
  });
}

const form = document.getElementById("review");
if (form) {
  const question = new Question(form.querySelector(".question"));
  answerByKeyboard(form, question);
  markBySelecting(form, question);
}
