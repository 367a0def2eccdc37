/**
 * A view is a module that exports mount. It is mounted afresh whenever the user follows a link or goes Back.
 * @typedef {(root: HTMLElement, settings: import('./settings.js').Settings, signal: AbortSignal) => void | Promise<void>} Mount
 */

/**
 * @typedef {object} Route
 * @property {string} id
 * @property {string} name
 * @property {string[]} shares the settings that follow the user from view to view
 * @property {() => Promise<{mount: Mount}>} load
 */

const producer = ['partitions', 'client', 'key-type', 'schema-id', 'key-charset'];

/** The views, in the order of the navigation. The first is the front page. @type {Route[]} */
export const routes = [
  { id: 'key', name: 'Key', shares: producer, load: () => import('./views/key.js') },
];
