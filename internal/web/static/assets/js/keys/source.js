// The user's keys. A source outlives any view, so that all of them work from one reading.
import { Refusal, call } from '../core/call.js';
import { Lasting } from '../core/lasting.js';

/** The start of a file is enough to show how it will be read. */
const previewBytes = 4 << 20;

export class Source extends EventTarget {
  /** @type {File | undefined} */
  file;
  /** How the file or pasted text is read. Column names come from the user's data, so these stay out of links. @type {Map<string, string>} */
  #options = new Map();
  /** @type {WeakMap<File, number>} */
  #serials = new WeakMap();
  #files = 0;
  #pasted = { text: '', file: new File([], '') };
  /** @type {Lasting<File>} */
  #decoded = new Lasting();
  /** @type {Lasting<Go.dump.Preview>} */
  #preview = new Lasting();
  /** @type {Lasting<Go.api.HeldKeys>} */
  #keys = new Lasting();
  #heldId = '';
  /** @type {import('../ui/runner.js').Run['progress']} */
  #progress = () => {};

  /** @param {string} prefix goes before the names of its settings */
  constructor(prefix) {
    super();
    this.prefix = prefix;
  }

  /** @param {string} name */
  get(name, fallback = '') {
    return this.#options.get(name) ?? fallback;
  }

  /** @param {string} name @param {string} value */
  set(name, value) {
    this.#options.set(name, value);
    this.dispatchEvent(new Event('change'));
  }

  /** One input's columns and layout say nothing about the next. */
  clearOptions() {
    this.#options.clear();
  }

  /** @param {string} text */
  pasted(text) {
    if (text !== this.#pasted.text) this.#pasted = { text, file: new File([text], 'the pasted keys') };
    return this.#pasted.file;
  }

  /** The core has no table of encodings, but the browser does. @param {File} file @param {AbortSignal} signal */
  async decoded(file, signal) {
    const encoding = this.get('encoding').trim();
    if (!encoding) return file;
    return this.#decoded.get([this.#serial(file), encoding], signal, async (stop) => {
      const text = file.stream().pipeThrough(newDecoder(encoding), { signal: stop }).pipeThrough(new TextEncoderStream());
      return new File([await new Response(text).blob()], file.name);
    });
  }

  /** @param {object} request @param {File} file @param {AbortSignal} signal */
  preview(request, file, signal) {
    return this.#preview.get([request, this.#serial(file)], signal, (stop) =>
      call('preview', request, { file: new File([file.slice(0, previewBytes)], file.name), signal: stop }));
  }

  /** @param {object} request @param {File | undefined} file @param {import('../ui/runner.js').Run} run */
  read(request, file, { signal, progress }) {
    const label = `Reading ${file?.name ?? 'the keys'}`;
    this.#progress = progress;
    progress(label);
    return this.#keys.get([request, file && this.#serial(file)], signal, async (stop) => {
      const held = await call('read', { ...request, replaces: this.#heldId }, { file, signal: stop, onProgress: (share) => this.#progress(label, share) });
      this.#heldId = held.id;
      return held;
    });
  }

  /** Call it when the core no longer holds the keys. */
  forget() {
    this.#keys.forget();
  }

  /** @param {File} file */
  #serial(file) {
    if (!this.#serials.has(file)) this.#serials.set(file, ++this.#files);
    return this.#serials.get(file);
  }
}

/** @param {string} encoding */
function newDecoder(encoding) {
  try {
    return new TextDecoderStream(encoding);
  } catch {
    const message = 'unknown encoding; give one such as windows-1252 or shift_jis';
    throw new Refusal({ kind: 'refused', message, fields: [{ field: 'encoding', message }] });
  }
}

export const ownKeys = new Source('');
/** The other topic of a join. */
export const joinedKeys = new Source('join-');
