// Loading the data folder's scripts, which explorer/scripts.py writes: each once, and again after a failure.

class LoadingError extends Error {}

// A script's only statement is a call of `lucidvec.receive`.
globalThis.lucidvec = {
  received: new Map(),
  // The source of `carrier` has the bytes of the value's arrays, as base64 in a comment.
  receive(name, value, carrier) {
    const source = carrier?.toString();
    const base64 = source?.slice(source.indexOf("/*") + 2, source.lastIndexOf("*/"));
    this.received.set(name, base64 ? unpacked(value, fromBase64(base64).buffer) : value);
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

// The value in data/NAME.js.
const load = remembered(runScript);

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
function unpacked(value, buffer) {
  if (value === null || typeof value !== "object") return value;
  if (value.packed === "vector") return new Float32Array(buffer, ...value.values);
  if (value.packed === "matrix") return unpackedMatrix(value, buffer);
  for (const key of Object.keys(value)) value[key] = unpacked(value[key], buffer);
  return value;
}

function unpackedMatrix({ width, scales, values, columns, starts }, buffer) {
  const layout = starts ? [new Uint16Array(buffer, ...columns), new Uint32Array(buffer, ...starts)] : [];
  return new Matrix(width, new Float32Array(buffer, ...scales), new Int16Array(buffer, ...values), ...layout);
}

function fromBase64(text) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(text);
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = characters.charCodeAt(at);
  return bytes;
}
