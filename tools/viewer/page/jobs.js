// Runs jobs in a worker (worker.js), one at a time. A new job stops the one in hand, by ending the
// worker, since a bake does not listen for messages while it runs.

/** @typedef {import("./worker.js").JobTable} JobTable */
/** @typedef {{ script: ArrayBuffer, library: WebAssembly.Module, reader: ArrayBuffer }} WorkerCode */

/** What a job that was stopped is rejected with. */
export class Stopped extends Error {}

export class Jobs {
  /** @param {WorkerCode} code */
  constructor(code) {
    this.code = code;
    this.url = URL.createObjectURL(new Blob([code.script], { type: "text/javascript" }));
    /** @type {Worker | undefined} */
    this.worker = undefined;
    /** @type {((error: Error) => void) | undefined} */
    this.reject = undefined;
  }

  start() {
    if (!this.worker) {
      this.worker = new Worker(this.url);
      this.worker.postMessage({ library: this.code.library, reader: this.code.reader });
    }
    return this.worker;
  }

  /** Has the worker get ready to bake (warm_up.js), until it has or a job comes. */
  warmUp() {
    this.start().postMessage({ warmUp: true });
  }

  stop() {
    if (this.reject) this.abandon(new Stopped());
  }

  /** @param {Error} error for the job in hand */
  abandon(error) {
    if (this.worker) this.worker.onmessage = null;
    this.worker?.terminate();
    this.reject?.(error);
    this.worker = this.reject = undefined;
  }

  /**
   * @template {keyof JobTable} Name
   * @param {Name} name
   * @param {Parameters<JobTable[Name]>[0]} job
   * @param {(note: { fraction?: number, hint?: string }) => void} [noted]
   * @returns {Promise<Awaited<ReturnType<JobTable[Name]>>>}
   */
  run(name, job, noted) {
    this.stop();
    const worker = this.start();
    return new Promise((resolve, reject) => {
      this.reject = reject;
      worker.onerror = ({ message }) => this.abandon(new Error(message ?? "the worker failed"));
      worker.onmessage = ({ data: { note, result, error } }) => {
        if (note) return noted?.(note);
        // A failure may have been a want of memory, so the next job gets a new worker.
        if (error) return this.abandon(Object.assign(new Error(error.message), error));
        this.reject = undefined;
        resolve(result);
      };
      worker.postMessage({ name, job });
    });
  }
}
