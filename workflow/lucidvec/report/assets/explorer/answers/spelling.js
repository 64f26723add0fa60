// Forgiving plurals, unfinished words and typing mistakes.

// What each kind of difference costs. Up to SURE_COST, a spelling is taken for what was meant.
const PLURAL_COST = 0.5;
const UNFINISHED_COST = 1;
const SURE_COST = 1;
const MIN_UNFINISHED_LETTERS = 3;
const MIN_ROOT_LETTERS = 5; // "abdomen" and "abdominal" share so many
const ENDING_LETTERS = 2;
const LETTERS_FOR_ONE_MISTAKE = 4;
const LETTERS_FOR_TWO_MISTAKES = 7;

// What a word has in common with its regular plural: "rash" and "rashes" give "rash", "ache" and "aches" give "ach".
function stem(word) {
  if (word.length < 4 || !(word.endsWith("s") || word.endsWith("e"))) return word;
  return word
    .replace(/ies$/, "y")
    .replace(/(?<![sui])s$/, "")
    .replace(/(?<=[cs]h|ss|x)e$/, "");
}

// A text as a search compares it: in lower case, without accents or possessive endings.
const searchForm = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}|['’]s\b/gu, "");
const wordsIn = (text) => text.match(/[\p{L}\p{N}]+/gu) ?? [];
const searchWords = (text) => wordsIn(searchForm(text)).map(stem);

// The fewest letters to add, drop, change or swap that make one word the other; or Infinity past `limit`.
function mistakes(typed, word, limit) {
  if (Math.abs(typed.length - word.length) > limit) return Infinity;
  let same = 0;
  while (same < typed.length && typed[same] === word[same]) same++;
  if (same === typed.length || same === word.length) return Math.abs(typed.length - word.length);
  if (!limit) return Infinity;
  const after = (inTyped, inWord) => 1 + mistakes(typed.slice(same + inTyped), word.slice(same + inWord), limit - 1);
  const isSwap = typed[same] === word[same + 1] && typed[same + 1] === word[same];
  return Math.min(after(1, 0), after(0, 1), after(1, 1), isSwap ? after(2, 2) : Infinity);
}

// A number is never a typing mistake: CD4 is not CD8.
function mistakesAllowed(typed) {
  if (/\d/.test(typed) || typed.length < LETTERS_FOR_ONE_MISTAKE) return 0;
  return typed.length < LETTERS_FOR_TWO_MISTAKES ? 1 : 2;
}

const hasSameStem = (typed, word) => typed[0] === word[0] && stem(typed) === stem(word);
const isUnfinished = (typed, word) => typed.length >= MIN_UNFINISHED_LETTERS && word.startsWith(typed);
const hasSameRoot = (typed, word) =>
  typed.length - ENDING_LETTERS >= MIN_ROOT_LETTERS && word.startsWith(typed.slice(0, -ENDING_LETTERS));

// The `words` that may be meant by one typed in lower case, as { word, cost }. Of equals, the earlier is first.
function nearSpellings(typed, words) {
  const limit = mistakesAllowed(typed);
  const costOf = (word) => {
    if (hasSameStem(typed, word)) return PLURAL_COST;
    return isUnfinished(typed, word) ? UNFINISHED_COST : mistakes(typed, word, limit);
  };
  const priced = words.map((word) => ({ word, cost: costOf(word.toLowerCase()) }));
  return priced.filter(({ cost }) => cost < Infinity).sort((first, second) => first.cost - second.cost);
}

// Ways to write a text in a vocabulary's words, as { text, cost }, likeliest first.
function respellings(text, vocabulary) {
  const tokens = vocabulary.tokens(text);
  const unknown = [...new Set(tokens.filter((token) => !vocabulary.rows.has(token) && !STOP_WORDS.has(token)))];
  const choices = unknown
    .map((token) => ({ token, near: nearSpellings(token, vocabulary.words) }))
    .filter(({ near }) => near.length);
  if (!choices.length) return [];
  const [varied, ...others] = choices;
  return varied.near.map((choice) => {
    const chosen = new Map([[varied.token, choice], ...others.map(({ token, near }) => [token, near[0]])]);
    const respelt = folded(text).replace(
      TOKEN_PATTERNS[vocabulary.tokeniser],
      (token) => chosen.get(token)?.word ?? token,
    );
    return { text: respelt, cost: Math.max(...[...chosen.values()].map(({ cost }) => cost)) };
  });
}

// Words that a text may also be written as, or be the start of: "il6" for "IL-6", and "seizure" for "seizures".
function otherForms(text, vocabulary) {
  const typed = folded(text);
  const joined = typed.replace(/[\s-]/g, "");
  const isForm = (word) => word !== typed && (hasSameStem(joined, word) || isUnfinished(joined, word));
  return vocabulary.words.filter((word) => isForm(word.toLowerCase()));
}
