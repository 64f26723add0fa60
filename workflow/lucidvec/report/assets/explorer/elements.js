// Building blocks of the views. Text only ever enters the page as text nodes.

const PAGE_ROWS = 100;

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat(Infinity).filter((child) => child !== null));
  return node;
}

const address = (view, parameters) => `#${view}?${new URLSearchParams(parameters)}`;
const link = (text, view, parameters) => element("a", { href: address(view, parameters) }, text);
const note = (...children) => element("p", { className: "note" }, ...children);
const card = (title, ...children) => element("section", { className: "card" }, element("h2", {}, title), ...children);
const cards = (children) => element("div", { className: "cards" }, children);
const separated = (items) => items.map((item, at) => (at ? [", ", item] : item));
const wordLinks = (words) => separated(words.map((word) => link(word, "word", { q: word })));
const fixed = (value) => value.toFixed(3);

function dimensionLink(model, dimension, sign = 1) {
  return link(`${dimension}${sign < 0 ? " (bottom)" : ""}`, "dimension", { model: model.name, d: dimension, end: sign < 0 ? "bottom" : "top" });
}

// A long table shows its first rows, says so, and offers more. `cells` turns a row into what is shown.
function table(header, rows, cells = (row) => row) {
  const body = element("tbody"), footer = note();
  const more = () => {
    const next = rows.slice(body.rows.length, body.rows.length + PAGE_ROWS);
    body.append(...next.map((row) => element("tr", {}, cells(row).map((cell) => element("td", {}, cell)))));
    footer.firstChild.textContent = `Showing ${body.rows.length} of ${rows.length.toLocaleString("en")}; the download has all. `;
    footer.hidden = body.rows.length === rows.length;
  };
  footer.append("", element("button", { type: "button", onclick: more }, "Show more"));
  more();
  const head = element("thead", {}, element("tr", {}, header.map((title) => element("th", { scope: "col" }, title))));
  return element("div", { className: "scroll" }, element("table", {}, head, body), footer);
}

function unknownWord(word, models, makeLink) {
  const suggestions = [...new Set(models.filter((model) => !model.columns || model === models[0]).flatMap((model) => model.suggestions(word)))];
  const offered = suggestions.length ? [" Did you mean ", separated(suggestions.slice(0, 10).map(makeLink)), "?"] : null;
  return element("p", { role: "status" }, `“${word}” is not among the ${models[0].words.length.toLocaleString("en")} most frequent words.`, offered);
}

// One row of the heat map: red above zero, blue below, in full colour from 0.2.
function strip(values, label) {
  const canvas = element("canvas", { width: values.length, height: 1, role: "img", ariaLabel: label });
  const image = new ImageData(values.length, 1);
  values.forEach((value, at) => {
    const pale = 255 * (1 - Math.min(Math.abs(value) / 0.2, 1));
    image.data.set(value > 0 ? [255, pale, pale, 255] : [pale, pale, 255, 255], 4 * at);
  });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

// An apostrophe keeps a spreadsheet from running a word as a formula.
function tsvCell(cell) {
  if (typeof cell === "number") return String(Number(cell.toPrecision(5)));
  const text = /^\s*[=+@-]./s.test(cell) ? `'${cell}` : cell;
  return /[\t\n\r"]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function download(name, rows) {
  const href = URL.createObjectURL(new Blob(rows.map((row) => `${row.map(tsvCell).join("\t")}\n`), { type: "text/tab-separated-values" }));
  element("a", { href, download: `${name}.tsv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
