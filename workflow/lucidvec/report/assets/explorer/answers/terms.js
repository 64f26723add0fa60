// An ontology's terms, and finding them by id, name, synonym or plain wording.

const FILLERS = new Set(["a", "an", "the", "of", "in", "on", "to", "and", "with"]);
// Words that say who has a finding. A label need not have them, though it may: "floppy baby", but "baby teeth".
const PERSON_WORDS = new Set(
  searchWords(`i my me he his she her they their our kid child children baby infant toddler son daughter boy girl patient
    is are am was has have had seems looks gets keeps feels very`),
);
const UNABLE = /\b(?:cannot|can not|cant|couldn['’]?t|could not|unable to|not able to)\b/g;
// What makes a label a worse match. Each word that it has besides those asked for costs 1.
const LABEL_COSTS = {
  synonym: 0.1,
  inexact: 0.1,
  slip: 0.25,
  mistake: 0.5,
  person: 0.3,
  reworded: 0.6,
  otherEnding: 1.5,
  missing: 3,
};
const EVERYDAY = "everyday"; // the kind of a label that is lucidvec's, and not the ontology's
const PLAIN_TEXT = /^[\w ,/()-]*$/; // has no accent or apostrophe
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
// A key without its colon and its number's leading zeros, which people leave out.
const shortKey = (key) => key.replace(/^([a-z]+):?0*(?=\d)/, "$1");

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
    for (const [row, text] of index.everyday) this.labels.push({ row, text, kind: EVERYDAY });
    this.wordings = new Map(index.wordings);
    // For a quick first search, only the labels that need it are folded, and only those that may match are ever split.
    const fold = ({ text }) => (PLAIN_TEXT.test(text) ? text.toLowerCase() : searchForm(text));
    this.searchForms = this.labels.map(fold);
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
  // It `isWhole` if the text is all of that and no more, but for safe slips. `fit` has its other fields.
  search(text) {
    const byId = /[\d:_]/.test(text) ? this.withId(text) : [];
    if (byId.length || looksLikeId(text)) return byId;
    const typed = searchForm(text).replace(/\bcan['’]t\b/g, "cannot");
    const clinical = this.inClinicalWords(typed);
    const ofClinical = (clinical === typed ? [] : this.labelMatches(clinical)).map((match) => ({
      ...reworded(match),
      searchedAs: clinical,
    }));
    const all = [...this.labelMatches(typed), ...ofClinical];
    const complete = all.filter((match) => !match.missing);
    const best = new Map();
    for (const match of complete.length ? complete : all) {
      if (match.cost < (best.get(match.label.row)?.cost ?? Infinity)) best.set(match.label.row, match);
    }
    return [...best.values()].map((match) => ({ ...match, term: this.term(match.label.row) }));
  }

  // How each label fits a text in its `searchForm`, if it does.
  labelMatches(text) {
    const words = labelWords(text);
    const hasFinding = words.some((word) => !PERSON_WORDS.has(word));
    const wanted = (word, spellings) => ({ spellings, isOptional: hasFinding && PERSON_WORDS.has(word) });
    const asTyped = words.map((word, at) => wanted(word, this.spellingsOf(word, at === words.length - 1)));
    const inPlainWords = words.flatMap((word) =>
      this.plain([word]).map((plain) => wanted(word, new Map([[plain, 0]]))),
    );
    return this.candidates(needed(asTyped), needed(inPlainWords)).flatMap((label) => {
      label.words ??= labelWords(label.text);
      const match = labelMatch(label, fit(asTyped, label.words), fit(inPlainWords, this.plain(label.words)));
      return match && !areOpposed(text, label.text.toLowerCase()) ? match : [];
    });
  }

  // A text with the ontology's words in place of everyday ones and shorthand: "dyspnea" for "out of puff".
  inClinicalWords(text) {
    const forms = [...this.wordings.keys()].sort((first, second) => second.length - first.length);
    const anyForm = new RegExp(`(?<!\\w)(?:${forms.join("|").replaceAll("+", "\\+")})(?!\\w)`, "g");
    return text.replace(UNABLE, "inability to").replace(anyForm, (form) => this.wordings.get(form));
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
    const number = key.match(/[1-9]\d*$/)?.[0] ?? "";
    const isMeant = (id) => id.endsWith(number) && (shortKey(idKey(id)) === shortKey(key) || id.split(":")[1] === key);
    const live = range(this.ids.length)
      .filter((row) => isMeant(this.ids[row]))
      .map((row) => [null, row]);
    const found = live.length ? live : this.oldIds.filter(([id]) => isMeant(id));
    return found.map(([oldId, row]) => ({ term: this.term(row), cost: 0, isWhole: true, oldId }));
  }

  // The labels' words that a typed one may stand for, each with its cost. Only an unknown word is taken for a mistake.
  // Only the last of a text may be unfinished.
  spellingsOf(typed, isLast) {
    if (PERSON_WORDS.has(typed)) return new Map([[typed, 0]]);
    const limit = this.words.has(typed) ? 0 : mistakesAllowed(typed);
    const verb = typed.replace(/(?<=....)(ing|ed)$/, "");
    const costOf = (word) => {
      const count = mistakes(typed, word, limit);
      if (count < Infinity) return isSafeSlip(typed, word) ? LABEL_COSTS.slip : count * LABEL_COSTS.mistake;
      const hasOtherEnding = word === verb || hasSameRoot(typed, word) || (isLast && isUnfinished(typed, word));
      return hasOtherEnding ? LABEL_COSTS.otherEnding : Infinity;
    };
    const spellings = new Map();
    for (const word of this.words) {
      const cost = costOf(word);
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

// Each `wanted` word has `spellings`, a map to their costs, and may be one that `isOptional`.
const isAmong = (wanted, word) => wanted.some(({ spellings }) => spellings.has(word));
const needed = (wanted) => wanted.filter(({ isOptional }) => !isOptional);

// How a label's words fit the wanted ones: how many that are needed are `found` and `missing`. Null if most are missing.
function fit(wanted, words) {
  const costOf = ({ spellings }) => Math.min(...words.map((word) => spellings.get(word) ?? Infinity));
  const costs = needed(wanted)
    .map(costOf)
    .filter((cost) => cost < Infinity);
  if (!costs.length) return null;
  const missing = needed(wanted).length - costs.length;
  const passedOver = wanted.filter((word) => word.isOptional && costOf(word) === Infinity).length;
  const extra = words.filter((word) => !isAmong(wanted, word)).length;
  const isSpeltOtherwise = costs.some((cost) => cost > LABEL_COSTS.slip && cost < LABEL_COSTS.otherEnding);
  if (missing > costs.length && (extra || isSpeltOtherwise)) return null;
  return {
    found: costs.length,
    missing,
    isWhole: !missing && !extra && !passedOver && Math.max(...costs) <= LABEL_COSTS.slip,
    isRespelt: sum(costs) > 0,
    isSpeltOtherwise,
    cost: sum(costs) + extra + missing * LABEL_COSTS.missing + passedOver * LABEL_COSTS.person,
  };
}

// A match by other words for the same thing, which is never sure.
const reworded = (match) => ({ ...match, isWhole: false, cost: match.cost + LABEL_COSTS.reworded });

// The better of a label's two fits, with the cost of its kind added.
function labelMatch(label, asTyped, inPlainWords) {
  const byMeaning = inPlainWords && { ...reworded(inPlainWords), isByRoots: true };
  const better = asTyped && asTyped.cost <= (byMeaning?.cost ?? Infinity) ? asTyped : byMeaning;
  if (!better) return null;
  const isInexact = label.kind === EVERYDAY || INEXACT.test(label.kind);
  const kindCost = label.kind === null ? 0 : LABEL_COSTS.synonym + (isInexact ? LABEL_COSTS.inexact : 0);
  return { ...better, label, cost: better.cost + kindCost };
}
