// What a calculator written in JavaScript would do, tuned. It is here only to be timed against the core.

/** Returns Kafka's hash of a buffer's first bytes, with its sign bit cleared. @param {Uint8Array} bytes @param {number} length */
export function murmur2(bytes, length) {
  const m = 0x5bd1e995;
  let hash = 0x9747b28c ^ length;
  let i = 0;
  for (; i + 4 <= length; i += 4) {
    const word = Math.imul(bytes[i] | (bytes[i + 1] << 8) | (bytes[i + 2] << 16) | (bytes[i + 3] << 24), m);
    hash = Math.imul(hash, m) ^ Math.imul(word ^ (word >>> 24), m);
  }
  if (length - i === 3) hash ^= bytes[i + 2] << 16;
  if (length - i >= 2) hash ^= bytes[i + 1] << 8;
  if (length - i >= 1) hash = Math.imul(hash ^ bytes[i], m);
  hash = Math.imul(hash ^ (hash >>> 13), m);
  return (hash ^ (hash >>> 15)) & 0x7fffffff;
}

/** Returns the records on each partition, for a file of short keys. Each distinct key is hashed once. @param {File} file @param {number} partitions */
export async function baseline(file, partitions) {
  const text = await file.text();
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (let start = 0, end; (end = text.indexOf('\n', start)) >= 0; start = end + 1) {
    const key = text.slice(start, end);
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  const [encoder, bytes, records] = [new TextEncoder(), new Uint8Array(1024), new Float64Array(partitions)];
  counts.forEach((count, key) => { records[murmur2(bytes, encoder.encodeInto(key, bytes).written) % partitions] += count; });
  return [...records];
}
