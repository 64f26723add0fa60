# An evening on a workstation, with no account: a sample of PMC, open categories and the papers' evaluation sets.

sources:
  declared:
    pmc: {sample: 50000, shards: 16}
    wikipedia: {files: 8, shards: 8}  # an eighth of it

corpus:
  corpora:
    pmc: {sources: [pmc], shards: 4}

dense:
  models:
    skipgram: {method: skipgram, min_count: 20}
    glove: {method: glove, min_count: 20, x_max: 50}

sparse:
  words: 20000
  refits: 1
  methods:
    spowv:
      grid: {lambda: [0.0125, 0.025, 0.05]}
    spine:
      grid: {psl: [0.1, 0.2, 0.3], noise: [0.2, 0.3]}
    lucid:

categories:
  sets: {ncit: ncit, mesh: mesh}

similarity:
  datasets: {simlex: simlex, bio-simlex: bio-simlex, bio-simverb: bio-simverb, umnsrs-sim: umnsrs-sim, umnsrs-rel: umnsrs-rel}

classification:
  trees: 100
  datasets:
    polarity: {source: forum-fp, more_sources: [forum-bc, forum-chr], columns: [text, polarity]}
    factuality: {source: forum-fp, more_sources: [forum-bc, forum-chr], columns: [text, factuality]}
    questions: {source: forum-questions, columns: [mes, label]}

phenotypes:
  ontologies: {hpo: hpo-2017}
  encyclopedia: {sources: [wikipedia]}

diseases:
  datasets: {phenopacket-store: phenopacket-store}

annotation:
  datasets: {gsc-plus: gsc-plus, physical-exam: physical-exam}
