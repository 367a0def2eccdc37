// The core's sentences name flags, which on the page are fields.

/** The label of each field on show, by its flag. @type {Map<string, string>} */
export const labels = new Map();

/** Names a field where a sentence names its flag. Quoted keys and commands stay as they are. @param {string} text */
export function reword(text) {
  return text.replace(/"(?:[^"\\]|\\.)*"|'keyspread [^']*'|(?<=^|[\s(])--([a-z]+(?:-[a-z]+)*)/g,
    (whole, flag) => (labels.has(flag) ? `“${labels.get(flag)}”` : whole));
}
