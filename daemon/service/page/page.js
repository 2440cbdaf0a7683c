// Talks to the daemon and keeps the page current. view.js turns its answers into elements.

import { daemonLine, projectList, repairDetail, welcome } from "./view.js";

const REFRESH_PAUSE_MS = 300;
const RECONNECT = "Run “aprd open” for its current address.";

const secret = takeSecret();
let status = null;
let refreshing = false;
let outdated = false;

// Storage belongs to this port alone; a cookie would go to every server on localhost.
function takeSecret() {
  const given = new URLSearchParams(location.search).get("secret");
  if (given === null) {
    return localStorage.getItem("secret") ?? "";
  }
  localStorage.setItem("secret", given);
  history.replaceState(null, "", location.pathname + location.hash);
  return given;
}

async function call(route, body) {
  const response = await fetch(`api/${route}`, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${secret}` },
    body: body && JSON.stringify(body),
  }).catch(() => {
    throw new Error(`The daemon does not answer. ${RECONNECT}`);
  });
  const answer = await response.json();
  if (response.status === 401) {
    throw new Error(`This page needs the daemon's secret. ${RECONNECT}`);
  }
  if (!response.ok) {
    throw new Error(`${answer.error.cause} ${answer.error.remedy}`);
  }
  return answer;
}

function showAlert(text) {
  const box = document.getElementById("alert");
  box.textContent = text;
  box.hidden = !text;
}

async function act(route, id) {
  try {
    showAlert((await call(route, { id })).notes.join(" "));
  } catch (error) {
    showAlert(error.message);
  }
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
  const chosen = status.repairs.find((repair) => `#${repair.id}` === location.hash) ?? status.repairs[0];
  replace("daemon", daemonLine(status));
  replace("projects", projectList(status, chosen));
  replace("repair", chosen ? repairDetail(chosen, status.applied, act) : welcome(status));
  document.getElementById(focused)?.focus({ preventScroll: true });
}

async function refresh() {
  outdated = true;
  if (refreshing) {
    return;
  }
  refreshing = true;
  while (outdated) {
    outdated = false;
    try {
      const first = !status;
      status = await call("status");
      if (first) {
        showAlert(status.notices.join(" "));
      }
      draw();
    } catch (error) {
      status = null;
      showAlert(error.message);
    }
    await new Promise((resume) => setTimeout(resume, REFRESH_PAUSE_MS));
  }
  refreshing = false;
}

// A page in the background lets go of its connection, since a browser allows only six to one server.
let events = null;
function listen() {
  events?.close();
  if (!document.hidden) {
    events = new EventSource(`api/events?secret=${encodeURIComponent(secret)}`);
    for (const name of ["open", "message", "changed", "error"]) {
      events.addEventListener(name, refresh);
    }
  }
}

addEventListener("hashchange", draw);
document.addEventListener("visibilitychange", listen);
// The stream opens once the first answer is on the page.
refresh().then(listen);
