// Saving rows as a TSV file.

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
  const href = URL.createObjectURL(new Blob(lines, { type: "text/tab-separated-values" }));
  element("a", { href, download: `${name}.tsv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_DOWNLOAD_MS);
}
