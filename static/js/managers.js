// Progress bars and live previews on the pages behind the login.

import "./copy.js";
import { Question } from "./question.js";

const DOUBLE_CLICK_MS = 1000;
const sentAt = new WeakMap();
let reloadWouldLoseInput = false;

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const fetched = (url) => fetch(url).then((response) => (response.ok ? response : null), () => null);

// A form marked data-kept gets its values back after a reload, but no form gets its files back.
function noteInput({ target }) {
  reloadWouldLoseInput ||= target.type === "file" || !target.closest("[data-kept]");
}

function showOutcome(panel) {
  if (!reloadWouldLoseInput) return location.reload();
  for (const part of panel.children) part.hidden = !part.matches("[data-finished]");
}

async function followJob(panel) {
  for (;;) {
    await pause(500);
    const response = await fetched(panel.dataset.job);
    if (response?.redirected) return location.reload(); // the login has expired
    const job = await response?.json();
    if (!job) continue;
    if (job.finished) return showOutcome(panel);
    panel.querySelector("progress").value = job.progress;
    panel.querySelector("[data-no-runner]").hidden = !job.lacksRunner;
  }
}

async function keepFresh(section) {
  for (;;) {
    await pause(1000 * (section.dataset.refresh || 5));
    const html = document.hidden ? null : await (await fetched(location.href))?.text();
    const fresh = html && new DOMParser().parseFromString(html, "text/html").getElementById(section.id);
    if (fresh && fresh.innerHTML !== section.innerHTML) section.replaceChildren(...fresh.childNodes);
  }
}

function refusalsIn(page) {
  return [...page.querySelectorAll(".errorlist, .error[role=status]")].map((error) => {
    const label = error.closest(".field")?.querySelector("label, legend");
    return (label ? `${label.textContent.trim()}: ` : "") + error.textContent;
  });
}

// Sent without its files, the form gets the login page with the news that nothing was changed.
function goToLogin(form) {
  form.querySelector("[type=file]").value = "";
  form.submit();
}

// Unlike fetch, XMLHttpRequest reports how much has been sent. A refusal is shown on this page,
// where the files are still chosen.
async function uploadWithProgress(event) {
  event.preventDefault();
  const form = event.target;
  const [sending, failed, button] = ["[data-sending]", "[data-failed]", "button"].map((part) =>
    form.querySelector(part),
  );
  failed.hidden = button.disabled = true;
  if ((await fetched(location.href))?.redirected) return goToLogin(form);
  const request = new XMLHttpRequest();
  request.responseType = "document";
  request.upload.onprogress = ({ loaded, total }) => (sending.control.value = loaded / total);
  request.onloadend = () => {
    const refusals = request.status === 200 ? refusalsIn(request.response) : [failed.dataset.failed];
    if (!refusals.length) return location.assign(request.responseURL);
    failed.textContent = refusals.join("\n");
    sending.hidden = true;
    failed.hidden = button.disabled = false;
  };
  request.open("POST", form.action);
  request.send(new FormData(form));
  sending.hidden = false;
}

// The server answers a double click as one, but a browser drops its first request for the second,
// and with it any cookie that the first would have set.
function ignoreSecondClick(event) {
  const form = event.target;
  if (event.defaultPrevented || form.method !== "post") return;
  if (event.timeStamp - (sentAt.get(form) ?? -Infinity) < DOUBLE_CLICK_MS) event.preventDefault();
  else sentAt.set(form, event.timeStamp);
}

document.addEventListener("input", noteInput);
document.addEventListener("submit", ignoreSecondClick);
document.querySelectorAll("[data-job]").forEach(followJob);
document.querySelectorAll("[data-refresh]").forEach(keepFresh);
document.querySelectorAll(".preview .question").forEach((fieldset) => new Question(fieldset));
// A browser cannot point at a wrong field that is folded away.
document.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);
document.getElementById("upload")?.addEventListener("submit", uploadWithProgress);
