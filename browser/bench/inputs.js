// The files that are measured. They are the same in every run.
import { createHash } from 'node:crypto';
import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from '../harness.js';
import { murmur2 } from './baseline.js';

/** @param {number} i */
const uuid = (i) => createHash('md5').update(String(i)).digest('hex').replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');

/** Writes distinct UUIDs, one on each line. @param {number} keys */
export function uuidFile(keys) {
  const path = join(scratch, `uuids-${keys}.txt`);
  writeFileSync(path, Array.from({ length: keys }, (_, i) => `${uuid(i)}\n`).join(''));
  return path;
}

/** Writes what kcat -J prints for a topic of 12 partitions, with 500 bytes to a record. @param {number} records @param {number} keys */
export function kcatFile(records, keys) {
  const path = join(scratch, `kcat-${records}.jsonl`);
  const [recordSize, recordsPerWrite] = [500, 1000];
  /** @param {number} offset */
  function line(offset) {
    const key = uuid(offset % keys);
    const start = `{"topic":"orders","partition":${murmur2(Buffer.from(key), key.length) % 12},"offset":${offset},"tstype":"create","ts":${1.7e12 + offset},"broker":1,"key":"${key}","payload":"`;
    return `${start.padEnd(recordSize - 3, 'lorem ipsum ')}"}\n`;
  }
  writeFileSync(path, '');
  for (let from = 0; from < records; from += recordsPerWrite) {
    appendFileSync(path, Array.from({ length: Math.min(recordsPerWrite, records - from) }, (_, i) => line(from + i)).join(''));
  }
  return path;
}
