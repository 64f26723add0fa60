// The embeddings in the browser: loading them, and the same questions as the Python library asks.

const lucidvec = {
  waiting: new Map(),
  loaded: new Map(),
  receive(name, value) { this.waiting.get(name)(value); },
  load(name, prepare = (value) => value) {
    if (!this.loaded.has(name)) {
      this.loaded.set(name, new Promise((resolve, reject) => {
        this.waiting.set(name, resolve);
        const onerror = () => reject(new Error("The explorer needs the data folder that lay beside this page."));
        document.head.append(Object.assign(document.createElement("script"), { src: `data/${name}.js`, onerror }));
      }).then(prepare));
    }
    return this.loaded.get(name);
  },
};

const loadModel = (name) => lucidvec.load(`model-${Math.max(setup.models.indexOf(name), 0)}`, (data) => new Model(data));
const loadModels = () => Promise.all(setup.models.map(loadModel));

function unpack(text, Type) {
  if (Uint8Array.fromBase64) return new Type(Uint8Array.fromBase64(text).buffer);
  const characters = atob(text), bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  return new Type(bytes.buffer);
}

// [position, value] for the `count` highest values above zero, highest first.
function highest(values, count, size = (value) => value) {
  const best = [];
  for (let i = 0, floor = 0; i < values.length; i++) {
    if (size(values[i]) <= floor) continue;
    const place = best.findIndex(([, other]) => size(other) < size(values[i]));
    best.splice(place < 0 ? best.length : place, 0, [i, values[i]]);
    if (best.length > count) best.pop();
    if (best.length === count) floor = size(best[count - 1][1]);
  }
  return best;
}

// As lucidvec/embedding/tokenise.py.
function tokenise(text, tokeniser) {
  const pattern = tokeniser === "hyphenated" ? /[\p{L}\p{M}\p{N}]+(?:-[\p{L}\p{M}\p{N}]+)*/gu : /[\p{L}\p{M}\p{N}]+/gu;
  const tokens = text.normalize("NFKC").toLowerCase().match(pattern) ?? [];
  return tokens.flatMap((token) => (/^[\d-]+$/.test(token) ? token.split("-").map(() => "0") : token));
}

class Model {
  constructor(data) {
    Object.assign(this, data);
    this.values = unpack(data.values, Int16Array);
    this.columns = data.columns === undefined ? null : unpack(data.columns, Uint16Array);
    this.starts = this.columns ? unpack(data.starts, Uint32Array) : Uint32Array.from({ length: this.words.length + 1 }, (_, row) => row * this.dims);
    this.rows = new Map();
    this.words.forEach((word, row) => this.rows.set(word, row));
    this.words.forEach((word, row) => this.rows.has(word.toLowerCase()) || this.rows.set(word.toLowerCase(), row));
  }

  find(word) {
    return this.rows.get(word) ?? this.rows.get(word.toLowerCase()) ?? this.rows.get(tokenise(word, this.tokeniser).join("_"));
  }

  vector(row) {
    const vector = new Float32Array(this.dims), start = this.starts[row];
    for (let at = start; at < this.starts[row + 1]; at++) vector[this.columns ? this.columns[at] : at - start] = this.values[at] / this.scale;
    return vector;
  }

  // The mean of a phrase's known words, at unit length; null if it has none.
  phrase(text) {
    const whole = this.find(text);
    const rows = whole === undefined ? tokenise(text, this.tokeniser).map((token) => this.rows.get(token)).filter((row) => row !== undefined) : [whole];
    if (!rows.length) return null;
    const sum = rows.map((row) => this.vector(row)).reduce((a, b) => a.map((value, d) => value + b[d]));
    const length = Math.hypot(...sum) || 1;
    return sum.map((value) => value / length);
  }

  // Every word's dot product with a vector.
  products(vector) {
    const { values, columns, starts, dims } = this, result = new Float32Array(this.words.length);
    for (let row = 0; row < result.length; row++) {
      let sum = 0;
      const start = starts[row], end = starts[row + 1];
      if (columns) for (let at = start; at < end; at++) sum += values[at] * vector[columns[at]];
      else for (let d = 0; d < dims; d++) sum += values[start + d] * vector[d];
      result[row] = sum / this.scale;
    }
    return result;
  }

  column(dimension) {
    return this.products(Float32Array.from({ length: this.dims }, (_, d) => d === dimension));
  }

  topWords(dimension, sign = 1) {
    return this.ends[sign < 0 ? 1 : 0][dimension].map((row) => this.words[row]);
  }

  // Known words that begin with the text, or else that share most letter pairs with it.
  suggestions(text) {
    const lower = text.toLowerCase(), starting = this.words.filter((word) => word.toLowerCase().startsWith(lower));
    if (starting.length) return starting.slice(0, 10);
    const pairs = Array.from({ length: Math.min(lower.length - 1, 40) }, (_, at) => lower.slice(at, at + 2));
    const shared = this.words.map((word) => pairs.filter((pair) => word.toLowerCase().includes(pair)).length / (pairs.length + word.length) - 0.2);
    return highest(shared, 6).map(([row]) => this.words[row]);
  }
}
