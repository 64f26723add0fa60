// Making out what the reader typed, and telling them how it was taken.

const OFFERED_SPELLINGS = 8;

// A text's `subject` in a model, if it has one, and `notes` on all in which that differs from what was typed.
// A text is read as the command line reads it. It is respelt only if that finds nothing, or on request.
// `relink` makes a link that asks about another text.
async function understand(model, text, relink, { isEagerToRespell = false } = {}) {
  const asTyped = model.read(text);
  if (isTermId(model, text)) {
    return {
      notes: note(
        `${quoted(text)} looks like the id of a term: `,
        link("find it among the phenotypes", "phenotype", { q: text }),
        ".",
      ),
    };
  }
  const spellings =
    asTyped?.dropped.length === 0 ? [] : respellings(text, model.wholeVocabulary).slice(0, OFFERED_SPELLINGS);
  const respelt =
    (!asTyped || isEagerToRespell) && spellings[0]?.cost <= SURE_COST ? model.read(spellings.shift().text) : null;
  const reading = respelt ?? asTyped;
  const offer = spellings.length > 0 && [
    respelt ? " Or did you mean " : " Did you mean ",
    separated(spellings.map((spelling) => relink(spelling.text))),
    "?",
  ];
  if (!reading) return { notes: warning(unknownSentence(model, text), offer) };

  const sentences = [
    respelt && `${quoted(text)} is not in the vocabulary, so this shows ${quoted(respelt.text)}.`,
    ...readingSentences(reading),
  ];
  const notes = sentences.some(Boolean) && warning(sentences.filter(Boolean).join(" "), offer);
  if (reading.row === undefined && model.base && !model.hasEncoder) {
    return {
      notes: warning(
        `${quoted(reading.text)} is not one of ${model.name}’s own words. `,
        "Only the command line encodes others by its method.",
      ),
    };
  }
  return { subject: await subjectOf(model, reading), notes };
}

const isTermId = (model, text) =>
  setup.ontologies > 0 && looksLikeId(text) && !model.wholeVocabulary.rows.has(text.toLowerCase());

function unknownSentence(model, text) {
  const { words, wordsLeftOut } = model.base ?? model;
  const size = counted(words.length, "word");
  if (wordsLeftOut)
    return `${quoted(text)} is not among the first ${size}. The command line knows ${grouped(wordsLeftOut)} more.`;
  return `${quoted(text)} is not in the vocabulary of ${size}.`;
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
  if (known.length > 1)
    return note(
      `${quoted(text)} is ${model.base ? "encoded from " : ""}the mean of the dense vectors of `,
      wordLinks(known, model),
      ".",
    );
  return (
    model.base &&
    note(
      `${quoted(known[0])} is rarer than the ${counted(model.words.length, "word")} that were fitted, `,
      "so it is encoded from its dense vector.",
    )
  );
}
