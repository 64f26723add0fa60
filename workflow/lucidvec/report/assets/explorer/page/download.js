// Saving rows as a TSV file, and a drawing as an SVG one.

const KEEP_DOWNLOAD_MS = 60_000;

// An apostrophe keeps a spreadsheet from running a word as a formula, as in io/tables/write.py.
function tsvCell(cell) {
  if (typeof cell === "number") return String(Number(cell.toPrecision(6)));
  const isFormula = /^\s*[=+@-]./s.test(cell) && Number.isNaN(Number(cell));
  const text = isFormula ? `'${cell}` : cell;
  return /[\t\n\r"]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function download(name, rows) {
  const lines = rows.map((row) => `${row.map(tsvCell).join("\t")}\n`);
  save(`${name}.tsv`, new Blob(lines, { type: "text/tab-separated-values" }));
}

function downloadDrawing(name, svg) {
  save(`${name}.svg`, new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" }));
}

function save(fileName, blob) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_DOWNLOAD_MS);
}
