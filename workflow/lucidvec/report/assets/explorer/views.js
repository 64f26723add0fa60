// Each view has a heading, the fields that make up its link, and `show`, which returns content and TSV rows.

const SHOWN_DIMENSIONS = 5, SHOWN_NEIGHBOURS = 10;
const modelField = { name: "model", label: "Embedding", options: setup.models, initial: setup.models[0] };
const showcase = setup.heatMap.flat();

const views = new Map(Object.entries({
  word: {
    heading: "A word's dimensions and neighbours",
    fields: [{ name: "q", label: "Word", initial: setup.words[0] ?? "" }],
    async show({ q }) {
      const models = await loadModels(), rows = [["embedding", "kind", "item", "value", "top words"]];
      if (!q) return { content: note("Type a word.") };
      if (models.every((model) => model.find(q) === undefined)) return { content: unknownWord(q, models, (word) => link(word, "word", { q: word })) };
      const shown = models.map((model) => {
        const row = model.find(q);
        if (row === undefined) return card(model.name, note("Not in this vocabulary."));
        const vector = model.vector(row), strongest = highest(vector, SHOWN_DIMENSIONS, Math.abs);
        const nearest = highest(model.products(vector), SHOWN_NEIGHBOURS + 1).filter(([other]) => other !== row).slice(0, SHOWN_NEIGHBOURS);
        rows.push(...strongest.map(([d, value]) => [model.name, "dimension", d, value, model.topWords(d, value).join(" ")]));
        rows.push(...nearest.map(([other, cosine]) => [model.name, "neighbour", model.words[other], cosine, ""]));
        return card(
          model.name,
          table(["dimension", "value", "top words"], strongest, ([d, value]) => [dimensionLink(model, d, value), fixed(value), wordLinks(model.topWords(d, value).slice(0, 5))]),
          note("Nearest: ", wordLinks(nearest.map(([other]) => model.words[other]))),
        );
      });
      return { content: [cards(shown), note(`The ${SHOWN_DIMENSIONS} strongest dimensions at unit length, and the ${SHOWN_NEIGHBOURS} nearest words.`)], rows };
    },
  },

  dimensions: {
    heading: "All dimensions",
    fields: [modelField, { name: "q", label: "A top word, a name or a number" }, { name: "sort", label: "Sort by", options: ["evidence", "number", "stability", "active words"] }],
    async show({ model: name, q, sort }) {
      const model = await loadModel(name), wanted = q.toLowerCase();
      const keys = new Map([["evidence", (d) => model.names[d]?.evidence.length ?? 0], ["stability", (d) => model.stability?.[d] ?? 0], ["active words", (d) => model.active[d]]]);
      const key = keys.get(sort) ?? ((d) => -d);
      const matches = (d) => String(d) === q || [model.names[d]?.name ?? "", ...model.topWords(d)].some((text) => text.toLowerCase().includes(wanted));
      const found = [...Array(model.dims).keys()].filter(matches).sort((a, b) => key(b) - key(a));
      const header = ["dimension", "suggested name", "evidence", "stability", "active words", "top words"];
      const row = (d, named = model.names[d]) => [d, named?.name ?? "", named ? `${named.evidence.length} of ${named.of}` : "", model.stability?.[d].toFixed(2) ?? "", model.active[d], model.topWords(d).join(" ")];
      const shown = table(header, found, (d) => [dimensionLink(model, d), ...row(d).slice(1, -1), wordLinks(model.topWords(d))]);
      return { content: [note(`${found.length} of ${model.dims} dimensions. Evidence counts the top words that are in the named category.`), shown], rows: [header, ...found.map((d) => row(d))] };
    },
  },

  dimension: {
    heading: "One dimension",
    tab: "dimensions",
    fields: [modelField, { name: "d", label: "Dimension", type: "number", initial: "0" }, { name: "end", label: "End", options: ["top", "bottom"] }],
    async show({ model: name, d: text, end }) {
      const model = await loadModel(name), d = Number(text), sign = end === "bottom" ? -1 : 1;
      if (!Number.isInteger(d) || d < 0 || d >= model.dims) return { content: note(`Dimensions run from 0 to ${model.dims - 1}.`) };
      const words = [...model.column(d)].map((value, row) => [model.words[row], value]).filter(([, value]) => value * sign > 0).sort((a, b) => (b[1] - a[1]) * sign);
      const named = sign > 0 ? model.names[d] : null;
      const naming = named
        ? [element("p", {}, element("b", {}, named.name)), note(`${named.evidence.length} of its ${named.of} top words are in this category: `, wordLinks(named.evidence.map((row) => model.words[row])))]
        : note(sign > 0 ? "No specific category holds enough of its top words to name it." : "Only the top end is named.");
      const stability = model.stability
        ? [element("p", {}, element("b", {}, model.stability[d].toFixed(2))), note("Its correlation with the most similar dimension of a fit from another seed.")]
        : note("Not measured. For sparse models, set sparse.refits to 1 or more.");
      const listed = card(`${words.length.toLocaleString("en")} words`, table(["word", "value"], words, ([word, value]) => [wordLinks([word]), fixed(value)]));
      const facts = element("div", { className: "cards", style: "align-content: start" }, card("Suggested name", naming), card("Stability", stability));
      return { content: cards([facts, listed]), rows: [["word", "value"], ...words] };
    },
  },

  compare: {
    heading: "Why two words are alike",
    fields: [{ name: "a", label: "First word", initial: showcase.at(-2) ?? "" }, { name: "b", label: "Second word", initial: showcase.at(-1) ?? "" }],
    async show({ a, b }) {
      const models = await loadModels(), rows = [["embedding", "dimension", "share", "top words"]];
      if (!a || !b) return { content: note("Type two words.") };
      for (const [field, word] of [["a", a], ["b", b]]) {
        if (models.every((model) => model.find(word) === undefined)) return { content: unknownWord(word, models, (other) => link(other, "compare", { a, b, [field]: other })) };
      }
      const shown = models.map((model) => {
        if (model.find(a) === undefined || model.find(b) === undefined) return card(model.name, note("Not in this vocabulary."));
        const first = model.vector(model.find(a)), shares = model.vector(model.find(b)).map((value, d) => value * first[d]);
        const all = highest(shares, model.dims, Math.abs), top = all.slice(0, SHOWN_DIMENSIONS), sum = (list) => list.reduce((total, [, share]) => total + share, 0);
        rows.push(...all.map(([d, share]) => [model.name, d, share, model.topWords(d, first[d]).join(" ")]));
        return card(
          `${model.name}: cosine ${fixed(sum(all))}`,
          table(["dimension", "share", "top words"], top, ([d, share]) => [dimensionLink(model, d, first[d]), fixed(share), wordLinks(model.topWords(d, first[d]).slice(0, 5))]),
          all.length > top.length ? note(`${all.length - top.length} more shared dimensions add ${fixed(sum(all) - sum(top))}.`) : null,
        );
      });
      return { content: cards(shown), rows };
    },
  },

  heatmap: {
    heading: "Heat map",
    fields: [
      { name: "sort", label: "Words or phrases to sort by, with commas between", wide: true, initial: (setup.heatMap[0] ?? []).join(", ") },
      { name: "also", label: "Others to show", wide: true, initial: setup.heatMap.slice(1).flat().join(", ") },
    ],
    async show({ sort, also }) {
      const [sorting, others] = [sort, also].map((list) => list.split(",").map((text) => text.trim()).filter(Boolean));
      const texts = [...sorting, ...others], rows = [["embedding", "dimension", ...texts]];
      const shown = (await loadModels()).map((model) => {
        const vectors = texts.map((text) => model.phrase(text));
        const totals = Array.from({ length: model.dims }, (_, d) => vectors.slice(0, sorting.length).reduce((sum, vector) => sum + (vector?.[d] ?? 0), 0));
        const order = [...totals.keys()].sort((a, b) => totals[b] - totals[a]);
        rows.push(...order.map((d) => [model.name, d, ...vectors.map((vector) => vector?.[d] ?? "")]));
        const strips = texts.map((text, at) => [element("span", {}, text), vectors[at] ? strip(order.map((d) => vectors[at][d]), text) : element("small", {}, "no known word")]);
        return [element("h3", {}, model.name), element("div", { className: "strip" }, strips)];
      });
      return { content: [note("Dimensions run left to right by their mean over the first group. Red is above zero and blue below, in full colour from 0.2. A phrase is the mean of its known words."), shown], rows };
    },
  },

  phenotype: {
    heading: "Phenotypes",
    fields: [{ name: "q", label: "Name or id", wide: true, initial: setup.phenotype }],
    async show({ q }) {
      const ontologies = await lucidvec.load("phenotypes"), wanted = q.toLowerCase(), words = wanted.split(/\s+/);
      if (!ontologies.length) return { content: note("This experiment has no ontology.") };
      const termLink = (term) => link(term[1], "phenotype", { q: term[0] });
      const shared = ({ ends, explainedBy }, [d, end, percent]) => element("div", {}, `${percent}% `, link(ends[d][end].slice(0, 3).join(", "), "dimension", { model: explainedBy, d, end: end ? "bottom" : "top" }));
      const reason = (ontology, reasons) => (reasons.length ? reasons.map((each) => shared(ontology, each)) : ontology.explainedBy ? "Their wording: they share no dimension." : "");
      const found = ontologies.flatMap((ontology) => ontology.terms.filter(([id, name]) => id.toLowerCase() === wanted || words.every((word) => name.toLowerCase().includes(word))).map((term) => [ontology, term]));
      const opened = found.length === 1 ? found : found.filter(([, [id, name]]) => [id.toLowerCase(), name.toLowerCase()].includes(wanted));
      const details = opened.map(([ontology, [id, name, pages, representatives, nearest]]) => [
        element("h2", {}, `${name} `, element("small", {}, id)),
        cards([
          card("Linked pages", element("p", {}, pages.join(", ") || "None that is sure, so the passages about its words stand for it.")),
          card("Most representative words", element("p", {}, representatives ? wordLinks(representatives.split(" ")) : "None.")),
          card("Nearest terms", table(["term", "reason"], nearest, ([row, reasons]) => [termLink(ontology.terms[row]), reason(ontology, reasons)]), note(`By ${ontology.system}.`)),
        ]),
      ]);
      const list = found.length === opened.length && found.length ? null : [element("h3", {}, `${found.length.toLocaleString("en")} matching terms`), table(["id", "name"], found, ([, term]) => [term[0], termLink(term)])];
      const rows = found.map(([ontology, [id, name, pages, representatives, nearest]]) => [id, name, pages.join("; "), representatives, nearest.map(([row]) => ontology.terms[row][1]).join("; ")]);
      return { content: [details, list], rows: [["id", "name", "pages", "words", "nearest terms"], ...rows] };
    },
  },
}));
