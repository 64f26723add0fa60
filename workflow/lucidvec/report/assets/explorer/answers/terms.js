// An ontology's terms, and finding them by id, name, synonym or plain wording.

const FILLERS = new Set(["a", "an", "the", "of", "in", "on", "to", "and", "with"]);
// What makes a label a worse match. Each word that it has besides those asked for costs 1.
const LABEL_COSTS = { synonym: 0.1, inexact: 0.1, mistake: 0.25, reworded: 0.6, otherEnding: 1.5, missing: 3 };
const INEXACT = /broad|narrow|related/;

const loadOntology = remembered(async (number) => new Ontology(await load(`ontology-${number}`), `ontology-${number}`));
const loadOntologies = () => Promise.all(range(setup.ontologies).map(loadOntology));

// What all the ways to write one id have in common, as in terminology/ontology.py.
const idKey = (id) =>
  id
    .replace(/^https?:.*[/#]/, "")
    .toLowerCase()
    .replace(/[_:\s]+/g, ":");
const looksLikeId = (text) => /^[a-z]+:\d{3,}$/.test(idKey(text)) && !/\s/.test(text);

// A label's words, less fillers. An "a" after the start is none, as in "vitamin A".
function labelWords(text) {
  return searchWords(text).filter(
    (word, at, words) => !FILLERS.has(word) || (word === "a" && at > 0) || words.length === 1,
  );
}

// The terms of all ontologies that match a text, best first, as `Ontology.search` gives them.
async function searchTerms(text) {
  const ontologies = await loadOntologies();
  return ontologies.flatMap((ontology) => ontology.search(text)).sort((first, second) => first.cost - second.cost);
}

// The match that a text surely means: a whole label or an id, unless another term of its ontology fits as well.
function surelyMeant([best, ...others]) {
  const isRival = (other) =>
    other.term.ontology === best.term.ontology && other.isWhole && (best.isRespelt || other.cost === best.cost);
  return best?.isWhole && !others.some(isRival) ? best : null;
}

class Ontology {
  // `index` is that of explorer/terms.py.
  constructor(index, script) {
    Object.assign(this, index, { script });
    this.glosses = new Map(index.glosses.map(([word, plain]) => [stem(word), plain.map(stem)]));
    this.labels = [];
    index.names.forEach((name, row) => {
      this.labels.push({ row, text: name, kind: null });
      for (const [text, kind] of index.synonyms[row]) this.labels.push({ row, text, kind });
    });
    // For a quick first search, all labels are folded as one text, and only those that may match are ever split.
    const text = searchForm(this.labels.map((label) => label.text.replaceAll("\n", " ")).join("\n"));
    this.searchForms = text.split("\n");
    this.stems = new Map(wordsIn(searchForm(index.distinctWords)).map((word) => [word, stem(word)]));
    this.words = new Set(this.stems.values());
  }

  term(row) {
    return { ontology: this, row, id: this.ids[row], name: this.names[row], synonyms: this.synonyms[row] };
  }

  // A term's definition, parents, children, nearest terms, pages and representative words.
  async details(row) {
    const block = await load(`${this.script}-details-${Math.floor(row / this.blockTerms)}`);
    return block[row % this.blockTerms];
  }

  // Each match has its `term`, its `cost`, and the `label` or `oldId` that matched.
  // It `isWhole` if the text is all of that and no more, but for one typing mistake in a word.
  search(text) {
    const byId = /[\d:_]/.test(text) ? this.withId(text) : [];
    if (byId.length || looksLikeId(text)) return byId;
    const words = labelWords(text);
    const asTyped = words.map((word) => this.spellingsOf(word));
    const inPlainWords = this.plain(words).map((word) => new Map([[word, 0]]));
    const best = new Map();
    for (const label of this.candidates(asTyped, inPlainWords)) {
      label.words ??= labelWords(label.text);
      const match = labelMatch(label, fit(asTyped, label.words), fit(inPlainWords, this.plain(label.words)));
      if (match && match.cost < (best.get(label.row)?.cost ?? Infinity)) best.set(label.row, match);
    }
    const matches = [...best.values()];
    const complete = matches.filter((match) => !match.missing);
    return (complete.length ? complete : matches).map((match) => ({ ...match, term: this.term(match.label.row) }));
  }

  // The labels that may have one of the wanted words, in either wording.
  candidates(asTyped, inPlainWords) {
    const isWanted = ([, word]) =>
      isAmong(asTyped, word) || this.plain([word]).some((plain) => isAmong(inPlainWords, plain));
    const forms = [...this.stems].filter(isWanted).map(([form]) => form);
    const anyForm = new RegExp(forms.join("|"));
    return forms.length ? this.labels.filter((_, at) => anyForm.test(this.searchForms[at])) : [];
  }

  withId(text) {
    const key = idKey(text);
    const number = key.split(":").at(-1);
    const isMeant = (id) => id.toLowerCase().endsWith(number) && [idKey(id), id.split(":")[1]].includes(key);
    const live = range(this.ids.length)
      .filter((row) => isMeant(this.ids[row]))
      .map((row) => [null, row]);
    const found = live.length ? live : this.oldIds.filter(([id]) => isMeant(id));
    return found.map(([oldId, row]) => ({ term: this.term(row), cost: 0, isWhole: true, oldId }));
  }

  // The labels' words that a typed one may stand for, each with its cost. Only an unknown word is taken for a mistake.
  spellingsOf(typed) {
    const limit = this.words.has(typed) ? 0 : mistakesAllowed(typed);
    const spellings = new Map();
    for (const word of this.words) {
      const otherEnding = isUnfinished(typed, word) || hasSameRoot(typed, word) ? LABEL_COSTS.otherEnding : Infinity;
      const cost = Math.min(mistakes(typed, word, limit) * LABEL_COSTS.mistake, otherEnding);
      if (cost < Infinity) spellings.set(word, cost);
    }
    return spellings;
  }

  // Words in plain English: "hepatomegaly" and "enlarged liver" are both liver and large.
  plain(words) {
    return words.some((word) => this.glosses.has(word))
      ? words.flatMap((word) => this.glosses.get(word) ?? word)
      : words;
  }
}

// Each `wanted` word is a map from its spellings to their costs.
const isAmong = (wanted, word) => wanted.some((spellings) => spellings.has(word));

// How a label's words fit the wanted ones. Null if most are missing.
function fit(wanted, words) {
  const isWanted = (word) => isAmong(wanted, word);
  if (!words.some(isWanted)) return null;
  const costs = wanted.map((spellings) => Math.min(...words.map((word) => spellings.get(word) ?? Infinity)));
  const found = costs.filter((cost) => cost < Infinity);
  const missing = wanted.length - found.length;
  const extra = words.filter((word) => !isWanted(word)).length;
  if (missing > found.length && extra) return null;
  const isWhole = !missing && !extra && Math.max(...found) <= LABEL_COSTS.mistake;
  return { missing, isWhole, isRespelt: sum(found) > 0, cost: sum(found) + extra + missing * LABEL_COSTS.missing };
}

// The better of a label's two fits, with the cost of its kind added. Other words for the same thing are never sure.
function labelMatch(label, asTyped, inPlainWords) {
  const reworded = inPlainWords && {
    ...inPlainWords,
    isWhole: false,
    isReworded: true,
    cost: inPlainWords.cost + LABEL_COSTS.reworded,
  };
  const better = asTyped && asTyped.cost <= (reworded?.cost ?? Infinity) ? asTyped : reworded;
  if (!better) return null;
  const kindCost = label.kind === null ? 0 : LABEL_COSTS.synonym + (INEXACT.test(label.kind) ? LABEL_COSTS.inexact : 0);
  return { ...better, label, cost: better.cost + kindCost };
}
