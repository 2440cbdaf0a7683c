// Small builders. Text from tests and sources only ever becomes text nodes.

export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) {
    node.className = className;
  }
  node.append(...children.flat(2).filter(Boolean));
  return node;
}

export function button(id, label, action, className) {
  const node = element("button", className, label);
  node.id = id;
  // The second half of a double click would land on whatever has taken the button's place.
  node.addEventListener("click", ({ detail }) => detail < 2 && action(node));
  return node;
}

const WORDS = {
  repaired: "patch ready",
  confirmed: "build passes",
  screened: "not built yet",
  unconfirmed: "no patch that the build has passed",
  fails_in_worker: "passes in your build and fails in aprd's own JVM, so only the build runs it",
  screen: "test",
};

export const words = (name) => WORDS[name] ?? name.replaceAll("_", " ");
export const badge = (name) => element("span", `badge ${name}`, words(name));
export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
export const seconds = (ms) => `${(ms / 1000).toFixed(1)} s`;
export const time = (ms) => new Date(ms).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
export const shortName = (test) => test.replace(/^[^#]*\./, "");
export const fileName = (path) => path.slice(path.lastIndexOf("/") + 1);

export function section(title, items, wrap = (children) => children) {
  return items.length === 0 ? null : element("section", "", element("h3", "", title), wrap(items));
}
