// Talks to the daemon and keeps the page current. view.js turns its answers into elements.

import { daemonLine, newerRepair, projectList, repairDetail, unknownRepair, welcome } from "./view.js";

const POLL_INTERVAL_MS = 700;
// The working tree and the branches change without the daemon's knowing.
const FRESH_FOR_MS = 2500;

let key = localStorage.getItem("key") ?? "";
let status = null;
let revision = null;
let readAt = 0;
const sources = new Map();

// The daemon's secret ends with it, so it is traded for a key that lasts.
async function takeSecret() {
  const secret = new URLSearchParams(location.search).get("secret");
  if (secret !== null) {
    history.replaceState(null, "", location.pathname + location.hash);
    key = (await call("page-key", undefined, secret).catch(() => ({ key }))).key;
    // Storage belongs to this port alone; a cookie would go to every server on localhost.
    localStorage.setItem("key", key);
  }
}

async function call(route, body, credential = key) {
  const response = await fetch(`api/${route}`, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${credential}` },
    body: body && JSON.stringify(body),
  }).catch(() => {
    throw new Error("The daemon is not running. This page goes on when it is, as after “aprd start”.");
  });
  const answer = await response.json();
  if (response.status === 401) {
    throw new Error("This page has no key yet. Run “aprd open”.");
  }
  if (!response.ok) {
    throw new Error(`${answer.error.cause} ${answer.error.remedy}`);
  }
  return answer;
}

function showAlert(text) {
  const box = document.getElementById("alert");
  box.firstChild.textContent = text;
  box.hidden = !text;
}

async function act(route, body) {
  if (document.body.ariaBusy) {
    return;
  }
  document.body.ariaBusy = "true";
  try {
    const { patch, files, notes = [] } = await call(route, body);
    showAlert(route === "apply" && files.length === 0 ? `${patch} is in the working tree already.` : notes.join(" "));
  } catch (error) {
    showAlert(error.message);
  }
  readAt = 0;
  await refresh();
  document.body.ariaBusy = null;
}

// Null until it has been fetched.
function sourceOf(id, file) {
  const route = `repairs/${id}/source?${new URLSearchParams({ file })}`;
  if (!sources.has(route)) {
    sources.set(route, null);
    call(route).then(({ text }) => sources.set(route, text), () => null).then(draw);
  }
  return sources.get(route);
}

// Leaves an unchanged part alone, so that a selection and the scroll position survive.
function replace(id, children) {
  const part = document.getElementById(id);
  const next = part.cloneNode();
  next.append(...children);
  if (!next.isEqualNode(part)) {
    part.replaceChildren(...next.childNodes);
  }
}

function draw() {
  if (!status) {
    return;
  }
  const focused = document.activeElement?.id;
  const [newest] = status.repairs;
  // Once a repair is shown, only the reader moves on from it.
  if (!location.hash && newest) {
    history.replaceState(null, "", `#${newest.id}`);
  }
  const wanted = location.hash.slice(1).split(".")[0];
  const chosen = status.repairs.find(({ id }) => id === wanted);
  const absent = () => (newest ? unknownRepair(wanted) : welcome(status));
  replace("daemon", daemonLine(status));
  replace("newer", chosen && chosen !== newest ? newerRepair(newest) : []);
  replace("projects", projectList(status, chosen, act));
  replace("repair", chosen ? repairDetail(chosen, status.applied, { act, sourceOf }) : absent());
  document.getElementById(focused)?.focus({ preventScroll: true });
}

// Asks for the status only when the daemon's revision has moved. An event stream would do too, but it
// takes one of the six connections that a browser allows to a server, for as long as the tab lives.
async function refresh() {
  try {
    const greeting = await call("ping");
    const current = `${greeting.pid} ${greeting.revision}`;
    if (current !== revision || Date.now() - readAt > FRESH_FOR_MS) {
      status = await call("status");
      if (revision === null) {
        showAlert(status.notices.join(" "));
      }
      [revision, readAt] = [current, Date.now()];
      draw();
    }
  } catch (error) {
    revision = null;
    showAlert(error.message);
  }
  document.body.classList.toggle("stale", revision === null);
}

async function keepCurrent() {
  if (!document.hidden || !status) {
    await refresh();
  }
  setTimeout(keepCurrent, POLL_INTERVAL_MS);
}

function moveByKey({ key, ctrlKey, altKey, metaKey }) {
  const step = { j: 1, k: -1 }[key];
  if (step && !ctrlKey && !altKey && !metaKey) {
    const links = [...document.querySelectorAll("nav a")];
    links[links.findIndex((link) => link.ariaCurrent) + step]?.click();
  } else if (key === "p" && !ctrlKey && !altKey && !metaKey) {
    const buttons = [...document.querySelectorAll(".actions button:first-child")];
    buttons[(buttons.indexOf(document.activeElement) + 1) % buttons.length]?.focus();
  }
}

addEventListener("keydown", moveByKey);
addEventListener("hashchange", () => {
  draw();
  scrollTo(0, 0);
  document.getElementById(`toggle-${location.hash.slice(1)}`)?.closest("article").scrollIntoView();
});
document.querySelector("#alert button").addEventListener("click", () => showAlert(""));
takeSecret().then(keepCurrent);
