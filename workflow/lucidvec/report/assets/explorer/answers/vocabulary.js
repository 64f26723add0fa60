// Reading a text as a model's words, as embedding/core.py and embedding/tokenise.py do.

const JOINER = "_";
const NUMBER_TOKEN = "0";
const STOP_WORDS = new Set(setup.stopWords);
const TOKEN_PATTERNS = {
  plain: /[\p{L}\p{M}\p{N}]+/gu,
  hyphenated: /[\p{L}\p{M}\p{N}]+(?:-[\p{L}\p{M}\p{N}]+)*/gu,
};

// A text in lower case, without invisible characters, and with one spelling for each letter.
function folded(text) {
  return text
    .replace(/[™℠]/g, " ")
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .replaceAll("\u2010", "-")
    .toLowerCase();
}

function tokenise(text, tokeniser) {
  const tokens = folded(text).match(TOKEN_PATTERNS[tokeniser]) ?? [];
  return tokens.flatMap((token) => (/^[\d-]+$/.test(token) ? token.split("-").map(() => NUMBER_TOKEN) : token));
}

class Vocabulary {
  constructor({ words, tokeniser, hasCollocations, hasLabelledRows }) {
    Object.assign(this, { words, tokeniser, hasCollocations, hasLabelledRows, rows: new Map() });
    words.forEach((word, row) => this.rows.set(word, row));
    words.forEach((word, row) => this.rows.has(word.toLowerCase()) || this.rows.set(word.toLowerCase(), row));
  }

  // The row of a text taken as one word: as written, in another case, joined, or as the tokeniser writes it.
  find(text) {
    const asWritten = [text, text.replaceAll(" ", JOINER)].flatMap((spelling) => [spelling, spelling.toLowerCase()]);
    const tokens = tokenise(text, this.tokeniser);
    const asTokens = tokens.join(" ") === NUMBER_TOKEN ? [] : [tokens.join(JOINER), tokens.join(" ")];
    return this.rows.get([...asWritten, ...asTokens].find((spelling) => this.rows.has(spelling)));
  }

  // Split a text as the training text was split.
  tokens(text) {
    const tokens = tokenise(text, this.tokeniser);
    if (!this.hasCollocations) return tokens;
    const joined = [];
    for (let at = 0; at < tokens.length; at++) {
      const pair = tokens.slice(at, at + 2);
      const isCollocation = pair.length === 2 && this.rows.has(pair.join(JOINER));
      joined.push(isCollocation ? pair.join(JOINER) : tokens[at]);
      if (isCollocation) at++;
    }
    return joined;
  }

  // A text's `known` words and the `dropped` ones. Null if too little is left, as of "Tourette's" without its name.
  read(text) {
    const row = this.find(text);
    if (row !== undefined) return { known: [this.words[row]], dropped: [] };
    const tokens = this.hasLabelledRows ? [] : this.tokens(text);
    const known = tokens.filter((token) => this.rows.has(token));
    const dropped = [...new Set(tokens.filter((token) => !this.rows.has(token)))];
    const isScraps = dropped.length && known.every((token) => STOP_WORDS.has(token));
    return isScraps || known.every((token) => token === NUMBER_TOKEN) ? null : { known, dropped };
  }
}

// Whether reading a text as these `known` words has put the stand-in for a number in its place.
function losesNumbers(text, known) {
  const parts = known.join(JOINER).toLowerCase().split(JOINER);
  return (
    parts.includes(NUMBER_TOKEN) &&
    parts.join(" ") !==
      text
        .toLowerCase()
        .split(/[_\s]+/)
        .join(" ")
  );
}
