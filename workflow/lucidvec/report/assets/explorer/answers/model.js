// One embedding. Its words and its dimensions' top words load at once, and its vectors as they are needed.

const loadModel = remembered(async (name) => {
  const number = setup.models.findIndex((entry) => entry.name === name);
  const entry = setup.models[number];
  const [summary, base] = await Promise.all([load(`model-${number}`), entry.base && loadModel(entry.base)]);
  return new Model({ ...entry, ...summary, base, script: `model-${number}` });
});

// An *end* of a dimension is its top, with `sign` 1, or its bottom, with `sign` -1.
class Model {
  // `fields` are those of explorer/models.py. A sparse model has a dense `base`, which knows more words.
  constructor(fields) {
    Object.assign(this, fields);
    this.vocabulary = new Vocabulary(fields);
    this.wholeVocabulary = this.base?.vocabulary ?? this.vocabulary;
  }

  // An end's number of `active` words, its top `words`, and its `suggestion` of a name.
  end(dimension, sign) {
    const found = (sign > 0 ? this.top : this.bottom)[dimension];
    return { dimension, sign, ...(found ?? { active: 0, words: [], suggestion: null }) };
  }

  // All the ends that have words.
  get ends() {
    return range(this.dims)
      .flatMap((dimension) => [this.end(dimension, 1), this.end(dimension, -1)])
      .filter((end) => end.active);
  }

  // As `Vocabulary.read`, with the text's own `row` if it is one of this model's words.
  read(text) {
    const row = this.vocabulary.find(text);
    const reading =
      row === undefined ? this.wholeVocabulary.read(text) : { known: [this.words[row]], dropped: [], row };
    return reading && { text, ...reading };
  }

  hasVectorFor({ row }) {
    return row !== undefined || !this.base || this.hasEncoder;
  }

  // The unit vector of what `read` gave. A phrase is the mean of its words, which a sparse model encodes.
  async vector({ known, row }) {
    if (row !== undefined) return unit(await this.row(row));
    if (!this.base) return unit(await this.meanOf(known));
    const [encoder, dense] = await Promise.all([load(`${this.script}-encoder`), this.base.meanOf(known)]);
    return unit(encode(dense, encoder));
  }

  // A unit vector's cosine with each word.
  async cosines(vector) {
    const blocks = await Promise.all(
      range(Math.ceil(this.words.length / this.blockWords)).map((number) => this.block(number)),
    );
    const cosines = new Float64Array(this.words.length);
    blocks.forEach((block, number) => {
      const { norms } = block;
      cosines.set(
        block.times(vector).map((product, row) => product / norms[row]),
        number * this.blockWords,
      );
    });
    return cosines;
  }

  async meanOf(words) {
    return mean(await Promise.all(words.map((word) => this.row(this.vocabulary.rows.get(word)))));
  }

  async row(row) {
    const block = await this.block(Math.floor(row / this.blockWords));
    return block.row(row % this.blockWords);
  }

  block(number) {
    return load(`${this.script}-vectors-${number}`);
  }
}
