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
  node.addEventListener("click", () => action(node));
  return node;
}

export const words = (name) => name.replaceAll("_", " ");
export const badge = (name) => element("span", `badge ${name}`, words(name));
export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
export const seconds = (ms) => `${(ms / 1000).toFixed(1)} s`;
export const time = (ms) => new Date(ms).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
export const shortName = (test) => test.replace(/^[^#]*\./, "");
export const fileName = (path) => path.slice(path.lastIndexOf("/") + 1);

export function section(title, items, wrap = (children) => children) {
  return items.length === 0 ? null : element("section", "", element("h3", "", title), wrap(items));
}
