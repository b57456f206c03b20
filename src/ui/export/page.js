"use strict";

/** @typedef {{ wrong: string[], ending: string | null, feedback: string }} Mark */
/** @typedef {{ at: number, name: string, restarts: number, marks: Mark[] }} State */

/** @type {<T extends Element>(type: new () => T, selector: string, within?: ParentNode) => T[]} */
const all = (type, selector, within = document) => [...within.querySelectorAll(selector)].flatMap(it => it instanceof type ? [it] : []);
/** @type {<T extends Element>(type: new () => T, selector: string, within?: ParentNode) => T} */
const one = (type, selector, within) => all(type, selector, within)[0];

const sections = all(HTMLElement, "section");
const chapters = all(HTMLAnchorElement, "#chapters a");
const questions = sections.filter(frame => frame.querySelector(".question"));
const last = sections.length - 1;
const [back, play, next, again] = ["#back", "#play", "#next", "#again"].map(id => one(HTMLButtonElement, id));
const [place, learner] = ["#place", "#name"].map(id => one(HTMLInputElement, id));
const [count, score] = ["#count", "#score"].map(id => one(HTMLElement, id));

// Another lesson, or this one rewritten, starts afresh.
const storageKey = ["branchwise", document.title, last, ...questions.map(askedIn)].join("\n");
/** @type {() => State} */
const fresh = () => ({ at: 0, name: "", restarts: 0, marks: questions.map(() => ({ wrong: [], ending: null, feedback: "" })) });
let state = { ...fresh(), ...stored() };
let timer = 0;

/** @param {HTMLElement} frame */
function askedIn(frame) {
  return one(HTMLElement, ".asked", frame).textContent;
}

// A browser may refuse storage. The address then keeps the place.
/** @returns {State | null} */
function stored() {
  try {
    return JSON.parse(localStorage.getItem(storageKey) ?? "null");
  } catch {
    return null;
  }
}

function store() {
  try {
    localStorage.setItem(storageKey, JSON.stringify(state));
  } catch (error) {
    console.warn("The answers are not kept:", error);
  }
}

/** @param {HTMLElement} frame */
function markOf(frame) {
  return state.marks[questions.indexOf(frame)];
}

/** @param {HTMLElement} frame */
function isOpen(frame) {
  return markOf(frame)?.ending === null;
}

// Later frames would show the answer of an open question, so no step goes past one.
function furthest() {
  const open = sections.findIndex(isOpen);
  return open < 0 ? last : open;
}

/** @param {number} wanted */
function show(wanted, playing = false) {
  clearTimeout(timer);
  const at = Math.max(0, Math.min(furthest(), wanted));
  if (at !== state.at) scrollTo(0, 0);
  state.at = at;
  sections.forEach((frame, index) => { frame.hidden = index !== at; });
  const isStopped = at === furthest();
  timer = playing && !isStopped ? setTimeout(() => show(at + 1, true), Number(sections[at].dataset.dwell)) : 0;
  play.textContent = timer ? "Pause" : "Play";
  back.disabled = at === 0;
  play.disabled = next.disabled = isStopped;
  place.value = String(at);
  count.textContent = `${at + 1} / ${last + 1}`;
  const chapter = chapters.findLast(link => Number(link.dataset.frame) <= at);
  chapters.forEach(link => link.setAttribute("aria-current", String(link === chapter)));
  history.replaceState(null, "", chapter && Number(chapter.dataset.frame) === at ? chapter.hash : `#step-${at + 1}`);
  questions.forEach(showMark);
  showScore();
  store();
}

/** @param {HTMLElement} frame */
function showMark(frame) {
  const { wrong, ending, feedback } = markOf(frame);
  const line = one(HTMLElement, ".feedback", frame);
  line.textContent = feedback;
  line.className = `feedback ${ending === "right" ? "right" : ending ? "" : "wrong"}`;
  frame.classList.toggle("closed", ending !== null);
  for (const choice of all(HTMLElement, "[data-right]", frame)) {
    choice.toggleAttribute("disabled", wrong.includes(choice.textContent));
  }
}

function showScore() {
  const right = state.marks.filter(mark => mark.ending === "right");
  const atOnce = right.filter(mark => mark.wrong.length === 0);
  const skipped = state.marks.filter(mark => mark.ending === "skipped").length;
  const owner = state.name ? ` of ${state.name}` : "";
  const remarks = (skipped ? `, ${skipped} skipped` : "") + (state.restarts ? `, in attempt ${state.restarts + 1}` : "");
  const total = `Score${owner}: ${right.length} of ${questions.length} right, ${atOnce.length} at the first try${remarks}`;
  const lines = questions.map((frame, index) => {
    const { wrong, ending } = markOf(frame);
    const after = wrong.length ? `, after ${wrong.length} wrong answer${wrong.length === 1 ? "" : "s"}` : "";
    return `${index + 1}. ${askedIn(frame)}\n   ${ending}${after}\n`;
  });
  score.hidden = state.at < last || questions.length === 0 || isOpen(sections[last]);
  one(HTMLElement, "output", score).textContent = `${total}.`;
  one(HTMLAnchorElement, "a", score).href = `data:text/plain;charset=utf-8,${encodeURIComponent(`${document.title}\n${total}\n\n${lines.join("")}`)}`;
}

/**
 * @param {HTMLElement} frame
 * @param {HTMLElement} button
 */
function answer(frame, button) {
  const choice = button.matches(".check") ? one(HTMLSelectElement, "select", frame).selectedOptions[0] : button;
  const { right, reason = "" } = choice.dataset;
  const mark = markOf(frame);
  if (right === "false") {
    mark.wrong = [...new Set([...mark.wrong, choice.textContent])];
    mark.feedback = `✗ Not so. ${reason} Try again.`;
  } else {
    mark.ending = right ? "right" : "asked for the answer";
    mark.feedback = right ? `✓ Right. ${reason}` : reason;
  }
  show(state.at);
  one(HTMLElement, ".feedback", frame).scrollIntoView({ block: "nearest" });
}

// An address may lie past open questions. Those are closed, and the score says so.
function followAddress() {
  const chapter = chapters.find(link => link.hash === location.hash);
  const step = /^#step-(\d+)$/.exec(location.hash);
  const wanted = chapter ? Number(chapter.dataset.frame) : step ? Number(step[1]) - 1 : state.at;
  for (const frame of sections.slice(0, Math.max(0, wanted)).filter(isOpen)) {
    Object.assign(markOf(frame), { ending: "skipped", feedback: `You skipped this. ${one(HTMLElement, ".show", frame).dataset.reason}` });
  }
  show(wanted);
}

for (const frame of questions) {
  all(HTMLElement, ".answers button", frame).forEach(button => button.addEventListener("click", () => answer(frame, button)));
}
// A closed list cuts a long answer short on a phone.
for (const list of all(HTMLSelectElement, ".answers select")) {
  const echo = () => { one(HTMLElement, "output", list.parentElement ?? document).textContent = list.value; };
  list.onchange = echo;
  echo();
}
for (const knob of document.querySelectorAll(".knob")) {
  const slider = one(HTMLInputElement, "input", knob);
  const outcomes = all(HTMLElement, ".outcomes > div", knob);
  slider.oninput = () => outcomes.forEach((outcome, index) => { outcome.hidden = index !== Number(slider.value); });
}
one(HTMLElement, "#controls").hidden = last === 0;
learner.value = state.name;
learner.oninput = () => {
  state.name = learner.value.trim();
  show(state.at);
};
again.onclick = () => {
  state = { ...fresh(), name: state.name, restarts: state.restarts + 1 };
  show(0);
};
place.max = String(last);
place.oninput = () => show(Number(place.value));
back.onclick = () => show(state.at - 1);
next.onclick = () => show(state.at + 1);
play.onclick = () => show(state.at, !timer);
// A button that kept the focus after a click would take the next Space for itself.
addEventListener("click", event => event.detail > 0 && event.target instanceof HTMLButtonElement && event.target.blur());
addEventListener("hashchange", followAddress);
/** @type {Record<string, () => void>} */
const keys = { ArrowRight: () => next.click(), ArrowLeft: () => back.click(), " ": () => play.click(), Home: () => show(0), End: () => show(last) };
addEventListener("keydown", event => {
  const ownKeys = event.key === " " ? "select, pre, #name, button" : "select, pre, #name, .knob input";
  const isTheControls = event.target instanceof Element && event.target.matches(ownKeys);
  if (event.altKey || event.ctrlKey || event.metaKey || isTheControls) return;
  const numbered = isOpen(sections[state.at]) && all(HTMLElement, "button[data-right]", sections[state.at])[Number(event.key) - 1];
  if (numbered) numbered.click();
  if (!keys[event.key]) return;
  event.preventDefault();
  keys[event.key]();
});
followAddress();
