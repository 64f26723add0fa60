// Making out what the reader typed, and telling them how it was taken.

const OFFERED_SPELLINGS = 8;

// A text's `subject` in a model, if it has one, and `notes` on every way in which that differs from what was typed.
// A text is read as the command line reads it. It is respelt only if that finds nothing, or on request.
// `relink` makes a link that asks about another text.
async function understand(model, text, relink, { isEagerToRespell = false } = {}) {
  if (isTermId(model, text)) return { notes: termIdNote(text) };
  const asTyped = model.read(text);
  const spellings = asTyped?.dropped.length === 0 ? [] : respellings(text, model.wholeVocabulary);
  const isRespelt = (!asTyped || isEagerToRespell) && spellings[0]?.cost <= SURE_COST;
  const reading = isRespelt ? model.read(spellings.shift().text) : asTyped;
  const offer = offerOf(isRespelt ? " Or did you mean " : " Did you mean ", spellings, relink);
  if (!reading) return { notes: warning(unknownSentence(model, text), offer) };
  if (!model.hasVectorFor(reading)) return { notes: noEncoderWarning(model, reading) };

  const sentences = readingSentences(reading);
  if (isRespelt) sentences.unshift(`${quoted(text)} is not in the vocabulary, so this shows ${quoted(reading.text)}.`);
  const notes = sentences.length > 0 && warning(sentences.join(" "), offer);
  return { subject: await subjectOf(model, reading), notes };
}

function offerOf(question, spellings, relink) {
  const links = spellings.slice(0, OFFERED_SPELLINGS).map(({ text }) => relink(text));
  return links.length > 0 && [question, separated(links), "?"];
}

function termIdNote(text) {
  const lookUp = link("find it among the phenotypes", "phenotype", { q: text });
  return note(`${quoted(text)} looks like the id of a term: `, lookUp, ".");
}

function noEncoderWarning({ name }, { text }) {
  return warning(`${quoted(text)} is not one of ${name}’s own words. Only the command line encodes by its method.`);
}

const isTermId = (model, text) =>
  setup.ontologies > 0 && looksLikeId(text) && !model.wholeVocabulary.rows.has(text.toLowerCase());

function unknownSentence(model, text) {
  const { words, wordsLeftOut } = model.base ?? model;
  const size = counted(words.length, "word");
  if (!wordsLeftOut) return `${quoted(text)} is not in the vocabulary of ${size}.`;
  return `${quoted(text)} is not among the first ${size}. The command line knows ${grouped(wordsLeftOut)} more.`;
}

function readingSentences({ text, known, dropped }) {
  const lacks = dropped.length > 0 && `the vocabulary lacks ${dropped.join(", ")}`;
  const numbers = losesNumbers(text, known) && "the vectors do not tell one number from another";
  const reasons = [lacks, numbers].filter(Boolean);
  return reasons.length ? [`${quoted(text)} is read as ${quoted(known.join(" "))}: ${reasons.join(", and ")}.`] : [];
}

// How a subject got its vector, unless it is one of the model's words.
function origin(model, { text, known, row }) {
  if (row !== undefined) return null;
  if (known.length > 1) {
    const verb = model.base ? "is encoded from" : "is";
    return note(`${quoted(text)} ${verb} the mean of the dense vectors of `, wordLinks(known, model), ".");
  }
  if (!model.base || model.vocabulary.rows.has(known[0])) return null;
  const fitted = `the ${counted(model.words.length, "word")} that were fitted`;
  return note(`${quoted(known[0])} is rarer than ${fitted}, so it is encoded from its dense vector.`);
}
