// Runs the WebAssembly core off the page's thread. The site's build puts the core and Go's glue beside this file.

/** @type {any} Go and the core define their globals at run time, and FileReaderSync exists only in workers. */
const scope = self;

async function start() {
  await import(new URL('wasm_exec.js', import.meta.url).href);
  const response = await fetch(new URL('keyspread.wasm', import.meta.url));
  if (!response.ok) throw new Error(`status ${response.status}`);
  const go = new scope.Go();
  // Streaming compilation would need the host to know the type application/wasm.
  const { instance } = await WebAssembly.instantiate(await response.arrayBuffer(), go.importObject);
  go.run(instance).finally(() => scope.postMessage({ crash: 'the core stopped, most likely for lack of memory; the keyspread command handles larger inputs' }));
}

/** Hands a file to the core in pieces. Each read from the browser has a fixed cost, so they are large. @param {File} file */
function pieces(file) {
  const readSize = 4 << 20;
  const reader = new scope.FileReaderSync();
  let offset = 0;
  let rest = new Uint8Array();
  /** @param {number} most */
  function read(most) {
    if (rest.length === 0 && offset < file.size) {
      scope.postMessage({ progress: offset / file.size });
      // Go keeps its hold on every piece until it next collects garbage, which it has little reason to do.
      rest.buffer.transfer(0);
      try {
        rest = new Uint8Array(reader.readAsArrayBuffer(file.slice(offset, offset += readSize)));
      } catch {
        return 'the file was changed or removed after it was chosen; choose it again';
      }
    }
    const piece = rest.subarray(0, most);
    rest = rest.subarray(piece.length);
    return piece;
  }
  return { name: file.name, read };
}

const started = start();

scope.onmessage = async (/** @type {MessageEvent} */ { data: { name, body, file } }) => {
  try {
    await started;
    scope.keyspread(name, body, file ? pieces(file) : null, (/** @type {string} */ reply) => scope.postMessage({ reply }));
  } catch (error) {
    scope.postMessage({ crash: `the WebAssembly core could not run (${error}); reload the page` });
  }
};

export {};
