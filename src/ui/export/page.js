"use strict";
const frames = [...document.querySelectorAll("section")];
const chapters = [...document.querySelectorAll("#chapters a")];
const questions = frames.filter(frame => frame.querySelector(".question"));
const last = frames.length - 1;
const [back, play, next, place, count, score, learner, again] =
  ["back", "play", "next", "place", "count", "score", "name", "again"].map(id => document.getElementById(id));

// Another lesson, or this one rewritten, starts afresh.
const storageKey = ["branchwise", document.title, last, ...questions.map(askedIn)].join("\n");
const fresh = () => ({ at: 0, name: "", marks: questions.map(() => ({ wrong: [], ending: null, feedback: "" })) });
let state = stored() ?? fresh();
let timer = null;

function askedIn(frame) {
  return frame.querySelector(".asked").textContent;
}

// A browser may refuse storage. The address then keeps the place.
function stored() {
  try {
    return JSON.parse(localStorage.getItem(storageKey));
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

function markOf(frame) {
  return state.marks[questions.indexOf(frame)];
}

function isOpen(frame) {
  return markOf(frame)?.ending === null;
}

// Later frames would show the answer of an open question, so no step goes past one.
function furthest() {
  const open = frames.findIndex(isOpen);
  return open < 0 ? last : open;
}

function show(wanted, playing = false) {
  clearTimeout(timer);
  const at = Math.max(0, Math.min(furthest(), wanted));
  if (at !== state.at) scrollTo(0, 0);
  state.at = at;
  frames.forEach((frame, index) => { frame.hidden = index !== at; });
  const isStopped = at === furthest();
  timer = playing && !isStopped ? setTimeout(() => show(at + 1, true), Number(frames[at].dataset.dwell)) : null;
  play.textContent = timer ? "Pause" : "Play";
  back.disabled = at === 0;
  play.disabled = next.disabled = isStopped;
  place.value = at;
  count.textContent = `${at + 1} / ${last + 1}`;
  const chapter = chapters.findLast(link => Number(link.dataset.frame) <= at);
  chapters.forEach(link => link.setAttribute("aria-current", link === chapter));
  history.replaceState(null, "", Number(chapter?.dataset.frame) === at ? chapter.hash : `#step-${at + 1}`);
  questions.forEach(showMark);
  showScore();
  store();
}

function showMark(frame) {
  const { wrong, ending, feedback } = markOf(frame);
  const line = frame.querySelector(".feedback");
  line.textContent = feedback;
  line.className = `feedback ${ending === "right" ? "right" : ending ? "" : "wrong"}`;
  frame.classList.toggle("closed", ending !== null);
  frame.querySelectorAll("[data-right]").forEach(choice => { choice.disabled = wrong.includes(choice.textContent); });
}

function showScore() {
  const right = state.marks.filter(mark => mark.ending === "right");
  const atOnce = right.filter(mark => mark.wrong.length === 0);
  const skipped = state.marks.filter(mark => mark.ending === "skipped").length;
  const owner = state.name ? ` of ${state.name}` : "";
  const total = `Score${owner}: ${right.length} of ${questions.length} right, ${atOnce.length} at the first try${skipped ? `, ${skipped} skipped` : ""}`;
  const lines = questions.map((frame, index) => {
    const { wrong, ending } = markOf(frame);
    const after = wrong.length ? `, after ${wrong.length} wrong answer${wrong.length === 1 ? "" : "s"}` : "";
    return `${index + 1}. ${askedIn(frame)}\n   ${ending}${after}\n`;
  });
  score.hidden = state.at < last || questions.length === 0 || isOpen(frames[last]);
  score.querySelector("output").textContent = `${total}.`;
  score.querySelector("a").href = `data:text/plain;charset=utf-8,${encodeURIComponent(`${document.title}\n${total}\n\n${lines.join("")}`)}`;
}

function answer(frame, button) {
  const choice = button.matches(".check") ? frame.querySelector("select").selectedOptions[0] : button;
  const { right, reason } = choice.dataset;
  const mark = markOf(frame);
  if (right === "false") {
    mark.wrong = [...new Set([...mark.wrong, choice.textContent])];
    mark.feedback = `✗ Not so. ${reason} Try again.`;
  } else {
    mark.ending = right ? "right" : "asked for the answer";
    mark.feedback = right ? `✓ Right. ${reason}` : reason;
  }
  show(state.at);
  frame.querySelector(".feedback").scrollIntoView({ block: "nearest" });
}

// An address may lie past open questions. Those are closed, and the score says so.
function followAddress() {
  const chapter = chapters.find(link => link.hash === location.hash);
  const step = /^#step-(\d+)$/.exec(location.hash);
  const wanted = chapter ? Number(chapter.dataset.frame) : step ? Number(step[1]) - 1 : state.at;
  for (const frame of frames.slice(0, Math.max(0, wanted)).filter(isOpen)) {
    Object.assign(markOf(frame), { ending: "skipped", feedback: `You skipped this. ${frame.querySelector(".show").dataset.reason}` });
  }
  show(wanted);
}

for (const frame of questions) {
  frame.querySelectorAll(".answers button").forEach(button => button.addEventListener("click", () => answer(frame, button)));
}
for (const knob of document.querySelectorAll(".knob")) {
  const slider = knob.querySelector("input");
  const outcomes = [...knob.querySelector(".outcomes").children];
  slider.oninput = () => outcomes.forEach((outcome, index) => { outcome.hidden = index !== Number(slider.value); });
}
document.getElementById("controls").hidden = last === 0;
learner.value = state.name;
learner.oninput = () => {
  state.name = learner.value.trim();
  show(state.at);
};
again.onclick = () => {
  state = { ...fresh(), name: state.name };
  show(0);
};
place.max = last;
place.oninput = () => show(Number(place.value));
back.onclick = () => show(state.at - 1);
next.onclick = () => show(state.at + 1);
play.onclick = () => show(state.at, !timer);
// A button that kept the focus after a click would take the next Space for itself.
addEventListener("click", event => event.detail > 0 && event.target.matches("button") && event.target.blur());
addEventListener("hashchange", followAddress);
const keys = { ArrowRight: next.onclick, ArrowLeft: back.onclick, " ": play.onclick, Home: () => show(0), End: () => show(last) };
addEventListener("keydown", event => {
  const isTheControls = event.target.matches?.("select, pre, #name, .knob input") || (event.key === " " && event.target.matches?.("button"));
  if (event.altKey || event.ctrlKey || event.metaKey || isTheControls) return;
  const numbered = isOpen(frames[state.at]) && frames[state.at].querySelectorAll("button[data-right]")[Number(event.key) - 1];
  if (numbered) numbered.click();
  if (!keys[event.key]) return;
  event.preventDefault();
  keys[event.key]();
});
followAddress();
