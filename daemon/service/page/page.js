// Talks to the daemon and keeps the page current. view.js turns its answers into elements.

import { daemonLine, projectList, repairDetail, welcome } from "./view.js";

const POLL_INTERVAL_MS = 700;
const RECONNECT = "Run “aprd open” for its current address.";

const secret = takeSecret();
let status = null;
let revision = null;
const sources = new Map();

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
    await refresh();
  } catch (error) {
    showAlert(error.message);
  }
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
  const chosen = status.repairs.find((repair) => `#${repair.id}` === location.hash) ?? status.repairs[0];
  replace("daemon", daemonLine(status));
  replace("projects", projectList(status, chosen));
  replace("repair", chosen ? repairDetail(chosen, status.applied, { act, sourceOf }) : welcome(status));
  document.getElementById(focused)?.focus({ preventScroll: true });
}

// Asks for the status only when the daemon's revision has moved. An event stream would do too, but it
// takes one of the six connections that a browser allows to a server, for as long as the tab lives.
async function refresh() {
  try {
    const current = (await call("ping")).revision;
    if (current !== revision) {
      status = await call("status");
      if (revision === null) {
        showAlert(status.notices.join(" "));
      }
      revision = current;
      draw();
    }
  } catch (error) {
    revision = null;
    showAlert(error.message);
  }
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
addEventListener("hashchange", draw);
keepCurrent();
