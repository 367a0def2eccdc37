// The side panel that picks keys: the demo, pasted text, a file, a generator or a live topic.
import { Refusal } from '../core/call.js';
import { cluster } from '../core/cluster.js';
import { h, put } from '../ui/dom.js';
import { field, showMistakes } from '../ui/fields.js';
import { bytes, count, plural, visible } from '../ui/format.js';
import { keyText } from '../ui/report.js';
import { secrets } from '../ui/secrets.js';
import { columnPicker, layout, sample, serializer } from './fields.js';

/** @typedef {import('../ui/fields.js').Field} Field */
/** @typedef {'none' | 'demo' | 'paste' | 'file' | 'generate' | 'topic'} Kind */

/**
 * @typedef {object} PanelSpec
 * @property {import('./source.js').Source} source
 * @property {string} title
 * @property {Kind[]} [kinds] the first is the default
 * @property {{request: object, text: string}} [demo]
 */

/** The user has yet to supply the keys that they chose to give. */
export class Awaiting extends Error {}

/** The user's keys could not be read, and their panel has marked the fields at fault. */
export class Unreadable extends Error {}

const kindNames = { none: 'None', demo: 'Demo', paste: 'Paste', file: 'File', generate: 'Generate', topic: 'Topic' };
const tenants = { request: { demo: true }, text: 'A million made-up orders, keyed by tenant. One tenant is far larger than the rest.' };

export class KeysPanel {
  #status = h('span', { class: 'status' });
  #chosen = h('b');
  #picker = h('div', { class: 'fields' });
  #preview = h('div', { class: 'preview' });
  /** @type {string[]} */
  #columns = [];
  /** @type {Field[]} */
  #columnFields = [];

  /** @param {PanelSpec} spec @param {import('../settings.js').Settings} settings @param {Field[]} extra the view's own fields about its keys */
  constructor({ source, title, kinds = ['demo', 'paste', 'file', 'generate'], demo = tenants }, settings, extra) {
    /** @param {import('../ui/fields.js').FieldSpec} spec */
    const setting = (spec) => field({ ...spec, setting: source.prefix + spec.name }, spec.secret ? secrets : settings);
    /** @type {Kind[]} */
    const offered = cluster ? [...kinds, 'topic'] : kinds;
    this.source = source;
    this.demo = demo;
    this.offered = offered;
    this.kind = setting({ name: 'keys', label: 'Take them from', kind: 'tabs', example: kinds[0], options: offered.map((kind) => [kind, kindNames[kind]]) });
    this.paste = setting({ name: 'paste', label: 'Keys', kind: 'area', secret: true, placeholder: 'One key on each line,\na table, or the output\nof kcat -J' });
    this.generate = setting({ name: 'generate', label: 'Pattern', example: 'user-{1..50000} zipf=1.05', hint: 'Also uuid:1M, {eu,us}-{001..500}, and records=10M. Without zipf, all keys weigh the same.' });
    this.topic = [setting({ name: 'topic', label: 'Topic', kind: 'select', options: [['', 'choose one'], ...cluster?.topics ?? []], hint: cluster?.problem }), ...sample.map(setting)];
    this.serializer = serializer.map(setting);
    this.layout = layout.map((spec) => field(spec, source));

    const layoutFields = h('details', { class: 'fold' }, h('summary', {}, 'File layout'), h('div', { class: 'fields' }, elements(this.layout)));
    /** Each part, with the kinds that it belongs to. @type {Array<[HTMLElement, Kind[]]>} */
    this.parts = [
      [h('p', { class: 'hint' }, demo.text), ['demo']],
      [this.paste.element, ['paste']],
      [this.#dropZone(), ['file']],
      [this.generate.element, ['generate']],
      [h('div', { class: 'fields' }, elements(this.topic)), ['topic']],
      [h('div', { class: 'stack' }, this.#preview, this.#picker, layoutFields), ['paste', 'file']],
      [h('div', { class: 'fields' }, elements(this.serializer)), ['paste', 'file', 'generate', 'topic']],
    ];
    this.element = h('details', { class: 'group', 'data-source': `${source.prefix}keys`, open: this.#kind() !== kinds[0] || matchMedia('(min-width: 60rem)').matches },
      h('summary', {}, title, this.#status),
      h('div', { class: 'stack' }, this.kind.element, this.parts.map(([part]) => part), elements(extra)));
    this.kind.element.addEventListener('change', () => this.#startOver(), { capture: true });
    this.#arrange();
  }

  /** Takes a file that was dropped or picked. @param {FileList | null | undefined} files */
  choose(files) {
    if (!files?.length) return;
    this.element.open = true;
    this.source.file = files.length === 1 ? files[0] : undefined;
    this.#startOver();
    this.kind.set('file');
    this.source.dispatchEvent(new Event('change'));
    if (files.length > 1) this.#chosen.textContent = 'One file at a time, please';
  }

  /** Marks the panel's keys as not used by this answer. */
  skip() {
    this.#arrange();
    this.#status.textContent = 'not used';
  }

  /** Reads the keys, unless they are held already. @param {import('../ui/runner.js').Run} run */
  async load(run) {
    this.#arrange();
    this.#status.textContent = '';
    if (this.#kind() === 'none') return null;
    const fields = () => [this.paste, this.generate, ...this.topic, ...this.serializer, ...this.layout, ...this.#columnFields];
    try {
      const held = await this.#read(run);
      showMistakes(fields(), []);
      this.#status.textContent = `${count(held.distinct_keys)} in ${plural(held.records, 'record')}`;
      return held;
    } catch (error) {
      const mistakes = error instanceof Refusal ? error.fields : [];
      if (showMistakes(fields(), mistakes).length === mistakes.length) throw error;
      this.element.open = true;
      throw new Unreadable(mistakes.map(({ message }) => message).join('\n'));
    }
  }

  /** @param {import('../ui/runner.js').Run} run */
  async #read(run) {
    const { source } = this;
    const typed = valuesOf(this.serializer);
    switch (this.#kind()) {
      case 'demo':
        return source.read(this.demo.request, undefined, run);
      case 'generate':
        if (!this.generate.value().trim()) throw new Awaiting('Type a pattern, such as user-{1..1000}.');
        return source.read({ ...typed, generate: this.generate.value() }, undefined, run);
      case 'topic':
        if (!this.topic[0].value()) throw new Awaiting('Choose a topic.');
        return source.read({ ...typed, ...valuesOf(this.topic) }, undefined, run);
      case 'paste':
        if (!this.paste.value()) throw new Awaiting('Paste some keys. Keys never travel with a link, so a shared page starts without them.');
        return this.#readFile(source.pasted(this.paste.value()), typed, run);
      default:
        if (!source.file) throw new Awaiting('Choose a file, or drop one anywhere on the page. Keys never travel with a link, so a shared page starts without them.');
        return this.#readFile(await source.decoded(source.file, run.signal), typed, run);
    }
  }

  /** @param {File} file @param {object} typed @param {import('../ui/runner.js').Run} run */
  async #readFile(file, typed, run) {
    const { source } = this;
    const key = [source.get('key'), source.get('second-key')].filter(Boolean);
    const named = ['format', 'header', 'separator', 'blank', 'count', 'bytes', 'partition-field'].map((name) => [name, source.get(name)]);
    const request = { ...typed, ...Object.fromEntries(named), key, 'key-join': key.length > 1 ? source.get('key-join', ':') : null };
    // A preview sees only the file's start, so it is the full reading that decides what is wrong.
    this.#showPreview(await source.preview(request, file, run.signal).catch(() => null));
    return source.read(request, file, run);
  }

  /** @param {Go.dump.Preview | null} preview */
  #showPreview(preview) {
    put(this.#preview, preview && preview.keys.length > 0 && [
      h('span', { class: 'label' }, `First keys, read as ${preview.format}`),
      h('ol', {}, preview.keys.slice(0, 6).map((label) => h('li', {}, label ? keyText(label.key) : h('i', {}, 'no key')))),
    ]);
    // Without columns to offer, the menus stay, since one of them may hold the choice that is at fault.
    if (preview && (preview.columns.length > 0 || !preview.problem) && JSON.stringify(preview.columns) !== JSON.stringify(this.#columns)) this.#offer(preview.columns);
  }

  /** @param {string[]} columns */
  #offer(columns) {
    this.#columns = columns;
    this.#columnFields = columnPicker(columns).map((spec) => field(spec, this.source));
    put(this.#picker, elements(this.#columnFields));
  }

  #startOver() {
    this.source.clearOptions();
    for (const { refresh } of this.layout) refresh();
    this.#offer([]);
    put(this.#preview);
  }

  /** Another view may have chosen a kind that this one lacks. */
  #kind() {
    return this.offered.find((kind) => kind === this.kind.value()) ?? this.offered[0];
  }

  #arrange() {
    for (const [part, kinds] of this.parts) part.hidden = !kinds.includes(this.#kind());
    const { file } = this.source;
    this.#chosen.textContent = file ? `${visible(file.name, 28)}, ${bytes(file.size)}` : 'Choose or drop a file';
  }

  #dropZone() {
    const input = h('input', { type: 'file', class: 'unseen' });
    input.onchange = () => {
      this.choose(input.files);
      input.value = ''; // so that the same file can be chosen again after it has changed
    };
    return h('label', { class: 'drop' }, input, this.#chosen, h('span', { class: 'hint' }, 'Lines, CSV, JSON, kcat, rpk, AKHQ or console output, plain or compressed.'));
  }
}

/** @param {Field[]} fields */
const elements = (fields) => fields.map(({ element }) => element);

/** @param {Field[]} fields */
export const valuesOf = (fields) => Object.fromEntries(fields.map(({ spec, value }) => [spec.name, value()]));
