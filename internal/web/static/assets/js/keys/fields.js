// The fields that say how keys are read.
import { choices } from '../core/choices.js';
import { visible } from '../ui/format.js';

/** @typedef {import('../ui/fields.js').FieldSpec} FieldSpec */

/** @type {FieldSpec[]} */
export const serializer = [
  { name: 'key-type', label: 'Key type', kind: 'select', options: choices.key_types.map((type) => [type === 'string' ? '' : type, type]), hint: 'The serializer decides which bytes are hashed.' },
  { name: 'schema-id', label: 'Schema id', placeholder: 'none', half: true },
  { name: 'key-charset', label: 'Charset', placeholder: 'utf-8', half: true },
];

/** @type {FieldSpec[]} */
export const layout = [
  { name: 'format', label: 'Format', kind: 'select', options: [['', 'detect'], ...choices.formats], half: true },
  { name: 'header', label: 'Header row', kind: 'select', options: [['', 'detect'], 'yes', 'no'], half: true },
  { name: 'separator', label: 'Separator', placeholder: 'detect', half: true },
  { name: 'encoding', label: 'Encoding', placeholder: 'utf-8', half: true },
  { name: 'blank', label: 'Blank lines', kind: 'select', options: [['', 'skip, if there are few'], 'skip', ['keyless', 'keyless: count them']] },
];

/** @type {FieldSpec[]} */
export const sample = [
  { name: 'since', label: 'Since', placeholder: 'recent days', half: true },
  { name: 'max-records', label: 'Most records', placeholder: '1M', half: true },
];

/** @param {string[]} columns @returns {FieldSpec[]} */
export function columnPicker(columns) {
  /** @param {string} name @param {string} label @param {Array<string | [string, string]>} first @returns {FieldSpec} */
  const menu = (name, label, first, half = true) =>
    ({ name, label, kind: 'select', half, options: [...first, ...columns.map((column) => /** @type {[string, string]} */ ([column, visible(column, 40)]))] });
  return columns.length === 0 ? [] : [
    menu('key', 'Key column', [['', 'detect']], false),
    menu('second-key', 'Joined with', [['', 'nothing']]),
    { name: 'key-join', label: 'Joined by', example: ':', half: true },
    menu('count', 'Records', [['', 'detect'], 'none']),
    menu('bytes', 'Bytes', [['', 'detect'], 'none']),
    menu('partition-field', 'Partition', [['', 'detect'], 'none'], false),
  ];
}
