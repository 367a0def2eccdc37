import { superseded } from './reasons.js';

/**
 * Remembers one slow result, such as a file's keys. Work on it goes on when a slider supersedes the run that began it.
 * @template T
 */
export class Lasting {
  /** @type {{id: string, stop: AbortController, result: Promise<T>} | undefined} */
  #held;

  /** @param {unknown} inputs all that the result depends on @param {AbortSignal} signal @param {(signal: AbortSignal) => Promise<T>} start @returns {Promise<T>} */
  get(inputs, signal, start) {
    signal.throwIfAborted();
    const id = JSON.stringify(inputs);
    if (this.#held?.id !== id) {
      this.forget();
      const stop = new AbortController();
      const held = (this.#held = { id, stop, result: start(stop.signal) });
      held.result.catch(() => this.#held === held && this.forget());
    }
    const { result } = /** @type {{result: Promise<T>}} */ (this.#held);
    return new Promise((resolve, reject) => {
      const abort = () => {
        if (signal.reason !== superseded) this.forget(signal.reason);
        reject(signal.reason);
      };
      signal.addEventListener('abort', abort);
      result.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
    });
  }

  /** @param {unknown} [reason] */
  forget(reason) {
    this.#held?.stop.abort(reason);
    this.#held = undefined;
  }
}
