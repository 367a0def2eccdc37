// The frame of every calculator: settings at the side, the answer on a board, and the report under it.
import { Refusal, call } from '../core/call.js';
import { copyButton, downloadButton } from './buttons.js';
import { h, put } from './dom.js';
import { field, showMistakes } from './fields.js';
import { problem } from './report.js';
import { runner } from './runner.js';
import { secrets } from './secrets.js';

/** @typedef {import('./dom.js').Child} Child */
/** @typedef {import('./fields.js').FieldSpec} FieldSpec */

/**
 * @typedef {object} Question
 * @property {Record<string, string>} values of the fields, by name
 * @property {<Name extends keyof Go.Reports>(name: Name, request: object) => Promise<Go.Reports[Name]>} ask
 * @property {(name: string, value: string | number) => void} set changes a field
 */

/**
 * @typedef {object} Answer
 * @property {{summary: string}} report downloaded as JSON
 * @property {Array<[value: Child, label: string] | false>} figures the first is the answer in one number
 * @property {Child} body
 */

/**
 * @typedef {object} Calculator
 * @property {string} title
 * @property {string} lead
 * @property {FieldSpec[]} main the fields above the answer
 * @property {Array<{title: string, fields: FieldSpec[], folded?: boolean}>} groups the fields at the side
 * @property {(question: Question) => Promise<Answer>} answer
 */

/** @param {Calculator} spec @returns {import('../routes.js').Mount} */
export function calculator(spec) {
  return (root, settings, leaving) => {
    /** @type {import('./fields.js').Field[]} */
    const fields = [];
    /** @param {FieldSpec} wanted */
    function add(wanted) {
      const added = field(wanted, wanted.secret ? secrets : settings);
      fields.push(added);
      return added.element;
    }
    const trouble = h('div');
    const board = h('div', { class: 'board' });
    const body = h('div', { class: 'report', tabindex: -1 });
    const results = h('div', { class: 'results' }, trouble, board, body);

    /** @param {import('./runner.js').Run} run */
    async function work({ signal }) {
      const answer = await spec.answer({
        values: Object.fromEntries(fields.map((f) => [f.spec.name, f.value()])),
        ask: (name, request) => call(name, request, { signal }),
        set: (name, value) => fields.find((f) => f.spec.name === name)?.set(String(value)),
      });
      const hadFocus = body.contains(document.activeElement);
      showMistakes(fields, []);
      put(trouble);
      put(board, boardContent(answer, settings));
      put(body, answer.body);
      board.hidden = body.hidden = false;
      if (hadFocus) body.focus({ preventScroll: true });
    }

    /** An answer to earlier settings must not pass for the answer to these. @param {unknown} error */
    function fail(error) {
      const mistakes = error instanceof Refusal ? error.fields : [];
      const elsewhere = showMistakes(fields, mistakes).map((mistake) => `${mistake.field}: ${mistake.message}`);
      const marked = fields.filter((f) => mistakes.some((mistake) => mistake.field === f.spec.name)).map((f) => `“${f.spec.label}”`);
      put(trouble, problem(mistakes.length > 0 ? elsewhere.join('\n') || `check ${marked.join(' and ')}` : error));
      board.hidden = body.hidden = true;
    }

    const { element: working, update } = runner(work, fail, results, leaving);
    root.classList.add('calculator');
    put(root,
      h('header', { class: 'heading' }, h('h1', {}, spec.title), h('p', {}, spec.lead)),
      h('div', { class: 'side' }, spec.groups.map(({ title, fields: wanted, folded }) =>
        h('details', { class: 'group', open: isOpen(wanted, folded, settings) }, h('summary', {}, title), h('div', { class: 'fields' }, wanted.map(add))))),
      h('div', { class: 'main-fields' }, spec.main.map(add)),
      results, working);
    for (const store of [settings, secrets]) store.addEventListener('change', update, { signal: leaving });
    update();
  };
}

/** On a phone groups start folded, to keep the answer near. @param {FieldSpec[]} fields @param {boolean | undefined} folded @param {import('../settings.js').Settings} settings */
function isOpen(fields, folded, settings) {
  return fields.some(({ name, setting = name }) => settings.params.has(setting)) || (!folded && matchMedia('(min-width: 60rem)').matches);
}

/** @param {Answer} answer @param {import('../settings.js').Settings} settings */
function boardContent({ report, figures }, settings) {
  return [
    h('dl', { class: 'figures' }, figures.map((entry) => entry && h('div', {}, h('dt', {}, entry[1]), h('dd', {}, entry[0])))),
    h('p', { class: 'summary', role: 'status' }, report.summary),
    h('div', { class: 'actions' },
      copyButton('Copy answer', () => report.summary),
      copyButton('Copy link', () => settings.href),
      downloadButton(settings.view, 'json', () => `${JSON.stringify(report, null, 2)}\n`)),
  ];
}
