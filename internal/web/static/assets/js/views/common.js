// Fields that several calculators have.
import { choices } from '../core/choices.js';

/** @typedef {import('../ui/fields.js').FieldSpec} FieldSpec */

/** @type {FieldSpec} */
export const partitions = { name: 'partitions', label: 'Partitions', kind: 'slider', example: '12', range: [1, 128] };

const hashPrefix = 'hash:';

/** One menu stands for both --client and --partitioner. @param {string} unnamed what the empty choice means @returns {FieldSpec} */
export function client(unnamed = 'Java, or what the records show') {
  return {
    name: 'client', label: 'Client library', kind: 'select',
    options: [
      ['', unnamed],
      ...choices.clients.map(({ id, name }) => /** @type {[string, string]} */ ([id, name])),
      ...choices.partitioners.map((id) => /** @type {[string, string]} */ ([hashPrefix + id, `Any client set to ${id}`])),
    ],
  };
}

/** Returns the request's fields for a choice of that menu. @param {string} choice */
export function producer(choice, prefix = '') {
  return choice.startsWith(hashPrefix) ? { [`${prefix}partitioner`]: choice.slice(hashPrefix.length) } : { [`${prefix}client`]: choice };
}

/** @param {string} id */
export function clientName(id) {
  return choices.clients.find((known) => known.id === id)?.name ?? `Any client set to ${id}`;
}

/** @type {FieldSpec[]} */
export const serializer = [
  { name: 'key-type', label: 'Key type', kind: 'select', options: choices.key_types.map((type) => [type === 'string' ? '' : type, type]), hint: 'The serializer decides which bytes are hashed.' },
  { name: 'schema-id', label: 'Schema id', placeholder: 'none', half: true },
  { name: 'key-charset', label: 'Charset', placeholder: 'utf-8', half: true },
];
