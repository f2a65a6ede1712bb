// A set, one question at a time. Without this script it is one long form.

import { restoreDraft, saveDraft, watchDraft } from "./drafts.js";
import { confirms, Question } from "./question.js";

const SEND_TIMEOUT_MS = 30000;

const form = document.getElementById("set");
const [back, next, send, offline] = ["back", "next", "send", "offline"].map((id) =>
  document.getElementById(id),
);
const steps = form.querySelector(".steps");
const cards = [...form.querySelectorAll(".step")];

const firstRefused = cards.findIndex((card) => card.querySelector(".error").textContent);
let step = firstRefused >= 0 ? firstRefused : restoreDraft(form);
let shownAt = performance.now();
let nextJustLedHere = false; // to a question that is still unanswered
const questions = cards.map((card) => new Question(card.querySelector(".question")));

// Adds the time since the last call to the question on show.
function recordTime() {
  const field = questions[step].fieldset.querySelector("[type=hidden]");
  const now = performance.now();
  if (shownAt !== null) {
    field.value = Math.round(Number(field.value) + now - shownAt);
    saveDraft([field]);
  }
  shownAt = document.hidden ? null : now;
}

// Takes over what another tab has answered, and the step that it is on.
function catchUp() {
  const savedStep = restoreDraft(form);
  questions.forEach((question) => question.draw());
  if (savedStep !== step) show(savedStep);
}

function goTo(newStep) {
  recordTime();
  saveDraft([], newStep);
  show(newStep);
}

function show(newStep) {
  step = newStep;
  cards.forEach((card, number) => (card.hidden = number !== step));
  steps.querySelector("progress").value = step + 1;
  steps.querySelector("span").textContent = `${step + 1} / ${cards.length}`;
  back.hidden = step === 0;
  next.hidden = step === cards.length - 1;
  send.hidden = !next.hidden;
  questions[step].fieldset.focus({ preventScroll: true });
  scrollTo(0, 0);
}

function answered(question) {
  let error = "";
  if (!question.ticked.length) error = form.dataset.unanswered;
  else if (question.has("unspecified") && !question.unspecifiedType) error = form.dataset.untyped;
  else if (question.has("other") && !question.otherText.value.trim()) error = form.dataset.unwritten;
  question.error = error;
  if (error) question.fieldset.querySelector(".error").scrollIntoView({ block: "nearest" });
  return !error;
}

async function sendAnswers() {
  recordTime();
  if (!("sendsInBackground" in form.dataset)) return form.submit();
  send.disabled = true;
  offline.hidden = true;
  const response = await fetch(location.pathname, {
    method: "POST",
    body: new URLSearchParams(new FormData(form)),
    redirect: "manual",
    signal: AbortSignal.timeout?.(SEND_TIMEOUT_MS),
  }).catch(() => null);
  send.disabled = false;
  if (response?.type === "opaqueredirect") location.replace(location.pathname);
  else if (response?.status === 400) form.submit(); // the server's page says what is wrong
  else offline.hidden = false;
}

function advance() {
  if (!answered(questions[step]) || send.disabled) return;
  if (step < cards.length - 1) return goTo(step + 1);
  const unanswered = questions.findIndex((question) => !answered(question));
  if (unanswered >= 0) goTo(unanswered);
  else sendAnswers();
}

// The second half of a double click on Next lands on whatever the new question has in that place.
function ignoreSecondClick(event) {
  if (event.detail > 1 && nextJustLedHere) {
    event.preventDefault();
    event.stopPropagation();
  } else nextJustLedHere = false;
}

form.addEventListener("click", ignoreSecondClick, true);
back.addEventListener("click", () => goTo(step - 1));
next.addEventListener("click", () => {
  advance();
  nextJustLedHere = !questions[step].ticked.length;
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  advance();
});
form.addEventListener("input", ({ target }) => {
  recordTime();
  saveDraft(target.closest(".question").querySelectorAll("input"), step);
});
document.querySelectorAll("#refused a").forEach((link) => {
  const position = questions.findIndex(({ fieldset }) => `#${fieldset.id}` === link.hash);
  link.addEventListener("click", () => goTo(position));
});
watchDraft(catchUp);
document.addEventListener("visibilitychange", recordTime);
document.addEventListener("keydown", (event) => {
  if (confirms(event)) advance();
  else questions[step].press(event);
});

questions.forEach((question) => question.showKeys());
form.classList.add("stepwise");
steps.hidden = document.getElementById("how").hidden = false;
goTo(step);
