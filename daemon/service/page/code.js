// Java as elements: highlighted, as a diff, or shaded by suspiciousness.

import { element, fileName } from "./dom.js";

const CONTEXT_LINES = 3;
const TOKEN = /\/\/.*|\/\*.*?(?:\*\/|$)|^\s*\*.*|"(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])*'?|[\p{L}\p{N}_$]+|\s+|./gu;
const KEYWORDS = new Set(
  `abstract assert boolean break byte case catch char class continue default do double else enum extends false final
  finally float for if implements import instanceof int interface long new null package private protected public record
  return short static super switch synchronized this throw throws true try var void while yield`.split(/\s+/),
);

const tokens = (line) => line.match(TOKEN) ?? [];

function kindOf(token) {
  if (/^\/[/*]|^\s*\*./.test(token)) {
    return "comment";
  }
  return /^["'\d]/.test(token) ? "literal" : KEYWORDS.has(token) ? "keyword" : "";
}

// Against `other`, the tokens between their common start and their common end are marked.
function highlighted(line, other = line) {
  const [own, theirs] = [tokens(line), tokens(other)];
  const shared = Math.min(own.length, theirs.length);
  let [start, end] = [0, 0];
  while (start < shared && own[start] === theirs[start]) {
    start++;
  }
  while (start + end < shared && own.at(-1 - end) === theirs.at(-1 - end)) {
    end++;
  }
  const spans = own.map((token) => (kindOf(token) ? element("span", kindOf(token), token) : token));
  const differing = spans.slice(start, own.length - end);
  return [spans.slice(0, start), differing.length > 0 && element("mark", "", differing), spans.slice(own.length - end)];
}

function scrolling(className, rows) {
  const block = element("pre", `code ${className}`, rows);
  block.tabIndex = 0;
  return block;
}

export function diff(text) {
  const rows = [];
  let inHunk = !text.includes("diff --git");
  const lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
  const isOfSeveralFiles = lines.filter((line) => line.startsWith("diff --git")).length > 1;
  lines.forEach((line, index) => {
    inHunk = line.startsWith("@@") || (inHunk && !line.startsWith("diff --git"));
    const sign = (offset) => lines[index + offset]?.[0];
    if (!inHunk || line.startsWith("@@")) {
      const isShown = line.startsWith("#") || (line.startsWith("+++") ? isOfSeveralFiles : inHunk && rows.length > 0);
      rows.push(...(isShown ? [element("span", "line faint", `${line}\n`)] : []));
      return;
    }
    // A line that was edited stands alone beside its other version.
    const step = { "-": 1, "+": -1 }[line[0]];
    const opposite = { "-": "+", "+": "-" }[line[0]];
    const isEdited = step && sign(step) === opposite && sign(-step) !== line[0] && sign(2 * step) !== opposite;
    const code = highlighted(line.slice(1), isEdited ? lines[index + step].slice(1) : undefined);
    rows.push(element("span", `line ${{ "+": "added", "-": "removed" }[line[0]] ?? ""}`, line[0], code, "\n"));
  });
  return scrolling("diff", rows);
}

export function sides(before, after) {
  const signed = (sign, code) => (code ? code.split("\n").map((line) => sign + line) : []);
  return diff([...signed("-", before), ...signed("+", after)].join("\n"));
}

// `text` is null until it has come, or if git no longer has it. The suspicious lines then stand alone.
export function shadedSource(file, text, locations, highest) {
  const lines = text?.split(/\r?\n/) ?? [];
  const margin = text ? CONTEXT_LINES : 0;
  const around = ({ line }) => Array.from({ length: 2 * margin + 1 }, (_, offset) => line - margin + offset);
  const numbers = [...new Set(locations.flatMap(around))].filter((number) => number > 0 && (!text || number < lines.length));
  const rows = numbers.sort((a, b) => a - b).map((number, index) => {
    const location = locations.find(({ line }) => line === number);
    const heat = location ? `heat-${Math.ceil(4 * (location.score / highest) ** 2)}` : "";
    const seen = location?.values.map(({ name, value }) => `${name} = ${value}`).join(", ");
    const gutter = `${String(number).padStart(5)}  `;
    return [
      index > 0 && numbers[index - 1] !== number - 1 && element("span", "line faint", "    ⋮\n"),
      element("span", `line ${heat}`, element("span", "gutter", gutter), highlighted(lines[number - 1] ?? location.source), "\n"),
      seen && element("span", "line seen", `${" ".repeat(gutter.length)}↳ ${seen}\n`),
    ];
  });
  const title = element("p", "faint", fileName(file));
  title.title = file;
  return element("div", "", title, scrolling("source", rows));
}
