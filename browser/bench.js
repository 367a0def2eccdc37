// Measures the page in Chromium, prints Markdown tables, and exits 1 if a target is missed.
//
//	npm run bench             both tables
//	npm run bench -- targets  or only one of them: targets, calls
import { timeCalls } from './bench/calls.js';
import { measureTargets } from './bench/targets.js';
import { buildCommand, launch, skip, transports } from './harness.js';

const tables = { targets: measureTargets, calls: timeCalls };

const named = process.argv.slice(2);
const unknown = named.find((name) => !Object.hasOwn(tables, name));
if (unknown) throw new Error(`no table is called ${unknown}; name targets or calls`);
if (skip) throw new Error(skip);

buildCommand();
const hosts = { wasm: await transports.wasm(), http: await transports.http() };
try {
  for (const [name, measure] of Object.entries(tables)) {
    if (named.length > 0 && !named.includes(name)) continue;
    const browser = await launch();
    const [head, ...rows] = await measure(browser, hosts).finally(() => browser.close());
    console.log([head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |\n`).join(''));
  }
} finally {
  for (const host of Object.values(hosts)) host.stop();
}
