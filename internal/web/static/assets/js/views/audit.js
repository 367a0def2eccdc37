// Which partitioner really wrote a topic, and whether two topics can be joined.
import { rows } from '../charts/rows.js';
import { joinedKeys, ownKeys } from '../keys/source.js';
import { calculator } from '../ui/calculator.js';
import { h } from '../ui/dom.js';
import { figure } from '../ui/figure.js';
import { count, percent, plural, ranges } from '../ui/format.js';
import { badge, findings, notes, plate, section } from '../ui/report.js';
import { table } from '../ui/table.js';
import { clientName, keyColumn } from './common.js';

/** @typedef {Go.audit.Report} Report */

export const mount = calculator({
  title: 'Which partitioner really wrote this topic?',
  lead: 'Give records with their partitions. Each known hash is tested against them, with chance matches taken out.',
  about: ['clients', 'dump', 'custom', 'serializer'],
  keys: [
    { source: ownKeys, title: 'Keys', kinds: ['demo', 'paste', 'file'], demo: { request: { 'mixed-demo': true }, text: 'A made-up topic that a Java service and a librdkafka one both write to.' } },
    { source: joinedKeys, title: 'Joined with', kinds: ['none', 'paste', 'file'] },
  ],
  main: [
    { name: 'partitions', label: 'Partitions today', placeholder: 'from the records' },
    { name: 'join-partitions', label: 'Partitions of the joined topic', placeholder: 'from the records' },
  ],
  groups: [],

  async answer({ values, ask }) {
    const report = await ask('audit', values);
    return {
      report,
      figures: [
        [report.verdict, 'is the verdict'],
        [count(report.split_keys), 'keys on several partitions'],
        [count(report.partitions), report.partitions_basis === 'lower-bound' ? 'partitions at least' : 'partitions'],
      ],
      body: [
        report.join && join(report.join),
        explained(report),
        findings(report.findings),
        evidence(report),
        report.resizes.length > 0 && table('Changes of count', report.resizes, [
          { name: 'From', value: ({ from }) => from, format: count },
          { name: 'To', value: ({ to }) => to, format: count },
          { name: 'Last record of the old', value: (resize) => resize.last_old },
          { name: 'First of the new', value: (resize) => resize.first_new },
        ]),
        report.splits.length > 0 && table('Heaviest split keys', report.splits, [keyColumn, records, places('Partitions', (row) => row.partitions)], { first: 6 }),
        report.schema_ids.examples.length > 0 && table('Keys that differ only in their schema id', report.schema_ids.examples, [
          keyColumn, { name: 'Schema ids', value: ({ ids }) => ids.join(', ') }, places('Partitions', (row) => row.partitions),
        ]),
        notes(report.input.notes, report.join?.other?.input.notes),
      ],
    };
  },
});

/** @type {import('../ui/table.js').Column<{records: number}>} */
const records = { name: 'Records', value: (row) => row.records, format: count };

/** @template Row @param {string} name @param {(row: Row) => number[]} of @returns {import('../ui/table.js').Column<Row>} */
function places(name, of) {
  return { name, value: (row) => of(row).join(' '), show: (row) => (of(row).length > 8 ? ranges(of(row), 8) : h('div', { class: 'plates' }, of(row).map((p) => plate(p)))) };
}

/** @param {Go.audit.Match} match */
const nameOf = (match) => `${match.alternative ? 'or ' : ''}${match.partitioner} on ${plural(match.partitions, 'partition')}`;

/** @param {Report} report */
function explained({ matches, unmatched, summary }) {
  const bars = matches.map((match, i) => ({
    label: nameOf(match), value: match.share, text: percent(match.share), style: i === 0 || match.alternative ? '' : 'chosen',
    detail: match.clients.length > 0 ? `the default of ${clientName(match.clients[0])}${match.clients.length > 1 ? ` and ${match.clients.length - 1} more` : ''}` : 'no client’s default',
  }));
  if (unmatched.share > 0) bars.push({ label: 'No known partitioner', value: unmatched.share, text: percent(unmatched.share), style: 'alarm', detail: 'custom, explicit or round-robin' });
  return bars.length > 0 && figure('What explains the records', { description: summary }, rows(bars));
}

/** @param {Report} report */
function evidence({ matches, unmatched }) {
  const examples = [...matches.map((match) => ({ ...match, by: nameOf(match) })), { ...unmatched, by: 'no known partitioner' }]
    .flatMap(({ examples: some, by }) => some.slice(0, 3).map((example) => ({ ...example, by })));
  return examples.length > 0 && table('Example keys', examples, [
    keyColumn,
    { name: 'Seen on', value: ({ partition }) => partition, show: ({ partition }) => plate(partition) },
    { name: 'Explained by', value: ({ by }) => by },
  ]);
}

/** @param {Go.audit.Join} joined */
function join({ co_partitioned: together, summary, examples, other }) {
  const verdict = together === null ? badge('info', 'cannot tell') : together ? badge('good', 'co-partitioned') : badge('critical', 'not co-partitioned');
  return [
    section('The join', { actions: verdict }, h('p', {}, summary), other && h('p', { class: 'quiet' }, `The joined topic: ${other.summary}`)),
    examples.length > 0 && table('Keys that would not meet', examples, [keyColumn, places('Here', (row) => row.partitions), places('There', (row) => row.other_partitions)]),
  ];
}
