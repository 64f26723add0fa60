// An ontology's terms: those that match a text, and for the one that it means, its place and its explained neighbours.

const FIRST_MATCHES = 10;
const FIRST_CHILDREN = 12;
const REASON_WORDS = 4;
const NEGATION = /\b(?:no|not|never|without|cannot|cant|\w+n['’]t)\b/i;

views.set("phenotype", {
  heading: "Phenotypes",
  queryField: "q",
  fields: [
    {
      name: "q",
      label: "A term’s name, synonym or id, or everyday words for it",
      isWide: true,
      example: () => setup.examples.term,
    },
  ],

  // A link to a term has its `id`, and its name as the query, which other views can use.
  async show({ q, id }) {
    if (!setup.ontologies) {
      const summary = "This run has no ontology. Name one under phenotypes.ontologies in the config, and run again.";
      return { content: paragraph(summary), summary };
    }
    const matches = await searchTerms(id || q);
    const meant = surelyMeant(matches);
    const others = matches.filter((match) => match !== meant);
    const summary = meant
      ? `${meant.term.name}, ${meant.term.id}.`
      : `${counted(matches.length, "term")} found for ${quoted(q)}.`;
    const content = [
      meant
        ? [howFound(q, meant), await termPage(meant.term)]
        : paragraph(summary, matches.length > 0 && " None is surely the one, so choose:"),
      partialWarning(q, matches),
      meant && others.length > 0 && element("h2", {}, counted(others.length, "other matching term")),
      others.length > 0 && longTable(matchColumns, others, FIRST_MATCHES),
      !meant && searchHint(q, matches),
    ];
    const listed = matches.map((match) => [match.term.id, match.term.name, q, howMatched(match)]);
    return {
      content,
      summary,
      rows: meant ? await termRows(meant.term) : [["id", "name", "query", "matched by"], ...listed],
    };
  },
});

const termLink = ({ id, name }) => link(name, "phenotype", { q: name, id });
const synonymKind = (kind) => (kind === EVERYDAY ? "common wording" : `${kind} synonym`.trim());
const matchColumns = [
  { title: "term", cell: (match) => [termLink(match.term), matchedAs(match)] },
  { title: "id", cell: ({ term }) => term.id, isNarrow: true },
];

// How a term was found, unless it was by its own name or id.
function howMatched({ label, oldId, searchedAs, isByRoots, isSpeltOtherwise, found, missing }) {
  const how = [
    missing > 0 && `partial match: ${found} of ${found + missing} words`,
    isSpeltOtherwise && "another spelling, which may mean something else",
    oldId && `replaces ${oldId}`,
    searchedAs && `searched as ${quoted(searchedAs)}`,
    label?.kind != null && `${synonymKind(label.kind)}: ${label.text}`,
    isByRoots && "matches once both are put in plain English",
  ];
  return how.filter(Boolean).join("; ");
}

const matchedAs = (match) => howMatched(match) && element("small", { className: "matched" }, howMatched(match));

function searchHint(text, matches) {
  if (looksLikeId(text)) return note("No term of this release has that id. Try its name.");
  return note(
    "This search matches the words of names, synonyms and common wordings. It does not understand a sentence. ",
    !matches.length && "Try fewer or other words. ",
    "The command ",
    element("code", {}, "lucidvec map"),
    " does more: it also compares meanings, and reads negation.",
  );
}

function howFound(text, { term, label, oldId, isRespelt }) {
  if (oldId) return warning(`${oldId} is an old id, which leads to ${term.id}.`);
  const respelling = isRespelt && warning(`No term is spelt ${quoted(text)}, so this shows ${quoted(label.text)}.`);
  return [respelling, label?.kind != null && note(`${quoted(label.text)} is a ${synonymKind(label.kind)} of:`)];
}

function partialWarning(text, matches) {
  const negation = text.match(NEGATION)?.[0];
  return (
    matches.length > 0 &&
    matches.every((match) => match.missing) &&
    warning(
      "No term has all of these words. These have some.",
      negation && ` One that lacks ${quoted(negation)} may mean the opposite.`,
    )
  );
}

async function termPage(term) {
  const { ontology } = term;
  const explaining = ontology.explainedBy && loadModel(ontology.explainedBy);
  const [details, model] = await Promise.all([ontology.details(term.row), explaining]);
  const neighbours = card("Nearest terms", neighbourTable(ontology, details.nearest, model));
  neighbours.classList.add("tall");
  return cards(placeCard(term, details), neighbours, wordingCard(term, details));
}

// What a term means, and where it lies in its ontology.
function placeCard({ ontology, id, name }, { definition, parents, children }) {
  const termChips = (rows) => chips(rows.map((row) => termLink(ontology.term(row))));
  const narrower = element("summary", {}, counted(children.length, "narrower term"));
  return card(
    [name, " ", aside(id)],
    definition && paragraph(definition),
    subheading("Parents"),
    parents.length ? termChips(parents) : note("None: it is a root."),
    children.length > 0 &&
      element("details", { open: children.length <= FIRST_CHILDREN }, narrower, termChips(children)),
    note(`From ${ontology.name}`, ontology.release && ` (${ontology.release})`, "."),
  );
}

// A term's synonyms, and what the run's encyclopedia has on it; nothing if it has neither.
function wordingCard({ synonyms }, { words, pages }) {
  const labels = synonyms.map(([text, kind]) => (kind ? `${text} (${kind})` : text));
  const content = [
    labels.length > 0 && [subheading("Synonyms"), note(labels.join("; "))],
    words.length > 0 && [
      subheading("Most representative words ", aside("of the texts about it")),
      element("p", { className: "words" }, wordLinks(words)),
    ],
    pages.length > 0 && [subheading("Linked pages"), paragraph(pages.join("; "))],
  ];
  return content.some(Boolean) && card("Its words", content);
}

// `nearest` are a term's neighbours in phenotypes/neighbours.py. `model` is the sparse one that gives their reasons.
function neighbourTable(ontology, nearest, model) {
  if (!nearest.length) return paragraph(`It has none, since ${ontology.embedding} knows none of its words.`);
  const reason = ([dimension, isBottom, share]) => {
    const end = model.end(dimension, isBottom ? -1 : 1);
    return element(
      "div",
      { className: "reason words" },
      element("span", {}, `${share}% `),
      endLink(givenNames.of(model, end) || end.words.slice(0, REASON_WORDS).join(", "), model, end),
    );
  };
  const columns = [{ title: "term", cell: ([row]) => termLink(ontology.term(row)) }];
  if (model)
    columns.push({
      title: "reason",
      cell: ([, shared]) => (shared.length ? shared.map(reason) : "Their wording: they share no dimension."),
    });
  const reasons = model
    ? `A reason is a dimension of ${model.name} that both terms are on, with its share of all that they share.`
    : "The run has no sparse model to give reasons.";
  return [
    note(`Nearest first, by the run’s best system (${ontology.system}, on ${ontology.embedding}). ${reasons}`),
    table(columns, nearest),
  ];
}

async function termRows({ ontology, row, id, name }) {
  const { parents, nearest, pages, words } = await ontology.details(row);
  const names = (rows) => rows.map((other) => ontology.names[other]).join("; ");
  return [
    ["id", "name", "pages", "words", "nearest terms", "parents"],
    [id, name, pages.join("; "), words.join(" "), names(nearest.map(([other]) => other)), names(parents)],
  ];
}
