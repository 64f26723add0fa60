// Loading the data folder's scripts, which explorer/scripts.py writes: each once, and again after a failure.

class LoadingError extends Error {}

// A script's only statement is a call of `lucidvec.receive`.
globalThis.lucidvec = {
  received: new Map(),
  receive(name, value) {
    this.received.set(name, value);
  },
};

// A function that keeps its promise for each key, unless that promise fails.
function remembered(make) {
  const promises = new Map();
  return (key) => {
    if (!promises.has(key)) {
      const promise = make(key);
      promise.catch(() => promises.delete(key));
      promises.set(key, promise);
    }
    return promises.get(key);
  };
}

// The value in data/NAME.js; and the same for one that holds packed arrays.
const load = remembered(runScript);
const loadArrays = remembered((name) => runScript(name).then(unpacked));

async function runScript(name) {
  const script = document.createElement("script");
  await new Promise((done) =>
    document.head.append(Object.assign(script, { src: `data/${name}.js`, onload: done, onerror: done })),
  );
  script.remove();
  if (!lucidvec.received.has(name)) throw new LoadingError(`data/${name}.js`);
  const value = lucidvec.received.get(name);
  lucidvec.received.delete(name);
  return value;
}

// A value with its packed arrays, at any depth, made into vectors and matrices.
function unpacked(value) {
  if (value === null || typeof value !== "object") return value;
  if (value.packed === "vector") return fromBase64(value.values, Float32Array);
  if (value.packed === "matrix") return unpackedMatrix(value);
  for (const key of Object.keys(value)) value[key] = unpacked(value[key]);
  return value;
}

function unpackedMatrix({ width, scales, values, columns, starts }) {
  const layout = starts ? [fromBase64(columns, Uint16Array), fromBase64(starts, Uint32Array)] : [];
  return new Matrix(width, fromBase64(scales, Float32Array), fromBase64(values, Int16Array), ...layout);
}

function fromBase64(text, Type) {
  if (Uint8Array.fromBase64) return new Type(Uint8Array.fromBase64(text).buffer);
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = characters.charCodeAt(at);
  return new Type(bytes.buffer);
}
