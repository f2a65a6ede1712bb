// One question: tapping the text ticks, and the blank reads the answer back.

const KEYS = "1234567890abcdefghijklmnopqrstuvwxyz";
const READ_AS = { author: "わたし", reader: "あなた", 人: "誰か", 物: "何か", 状況: "その状況" };

// Whether a key press is an Enter that means "go on"; if so, the browser does nothing with it.
export function confirms(event) {
  // Safari reports the Enter that ends an IME composition only by its key code.
  const composing = event.isComposing || event.keyCode === 229;
  if (event.key !== "Enter" || composing || event.target.matches("a, button, summary")) return false;
  event.preventDefault();
  return true;
}

export class Question {
  constructor(fieldset) {
    this.fieldset = fieldset;
    this.boxes = [...fieldset.querySelectorAll(".options input")];
    this.otherText = fieldset.querySelector("[data-for=other] input");
    this.blank = fieldset.querySelector(".blank");
    this.emptyBlank = this.blank.textContent;

    fieldset.classList.add("live");
    for (const phrase of fieldset.querySelectorAll(".phrase")) {
      phrase.addEventListener("click", () => this.boxes[phrase.dataset.option].click());
    }
    fieldset.addEventListener("input", (event) => this.changed(event.target));
    this.draw();
  }

  get ticked() {
    return this.boxes.filter((box) => box.checked);
  }

  get unspecifiedType() {
    return this.fieldset.querySelector("[type=radio]:checked")?.value;
  }

  has(kind) {
    return this.ticked.some((box) => box.dataset.kind === kind);
  }

  set error(text) {
    this.fieldset.querySelector(".error").textContent = text;
  }

  showKeys() {
    this.boxes.slice(0, KEYS.length).forEach((box, number) => {
      const key = Object.assign(document.createElement("kbd"), { textContent: KEYS[number] });
      key.setAttribute("aria-hidden", "true");
      box.setAttribute("aria-keyshortcuts", KEYS[number]);
      box.parentElement.append(key);
    });
  }

  // By the key's place rather than its character, so that it works with a Japanese IME on.
  press(event) {
    const typing = event.target.matches("[type=text], textarea");
    const key = event.code.match(/^(?:Digit|Numpad|Key)(.)$/)?.[1].toLowerCase();
    if (typing || !key || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    event.preventDefault();
    this.boxes[KEYS.indexOf(key)]?.click();
  }

  writeOther(text) {
    const box = this.boxes.find((box) => box.dataset.kind === "other");
    box.checked = true;
    this.otherText.value = text;
    this.changed(box);
  }

  changed(input) {
    const kind = input.dataset.kind;
    if (kind && input.checked) {
      // "Nothing fits" contradicts every other option.
      for (const box of this.ticked) {
        if (box !== input && (kind === "none" || box.dataset.kind === "none")) box.checked = false;
      }
    }
    if (!this.has("other")) this.otherText.value = "";
    this.error = "";
    this.draw();
    if (input.checked && kind === "other") this.otherText.focus();
    if (input.checked && kind === "unspecified") this.fieldset.querySelector("[type=radio]").focus();
  }

  draw() {
    for (const phrase of this.fieldset.querySelectorAll(".phrase")) {
      phrase.classList.toggle("ticked", this.boxes[phrase.dataset.option].checked);
    }
    for (const followUp of this.fieldset.querySelectorAll(".follow-up")) {
      followUp.hidden = !this.has(followUp.dataset.for);
    }
    const words = this.ticked.map((box) => this.readAs(box)).filter(Boolean);
    this.blank.textContent = words.join("・") || this.emptyBlank;
    this.blank.classList.toggle("filled", words.length > 0);
    this.blank.parentElement.classList.toggle("struck", this.has("none"));
  }

  readAs(box) {
    const kind = box.dataset.kind;
    if (kind === "phrase") return box.nextElementSibling.textContent;
    if (kind === "other") return this.otherText.value.trim();
    if (kind === "unspecified") return READ_AS[this.unspecifiedType] ?? "誰か・何か";
    return box.dataset.person ?? READ_AS[kind];
  }
}
