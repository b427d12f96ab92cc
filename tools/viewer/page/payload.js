// Reads the stream that ../payload.c wrote.
import { element } from "./dom.js";

/**
 * Inflates the base 64 that an element holds.
 * @param {string} id
 */
export async function embedded(id) {
  try {
    const text = atob(element(id).textContent ?? "");
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    const plain = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return await new Response(plain).arrayBuffer();
  } catch (cause) {
    throw new Error("This page is damaged. Copy it or export it again.", { cause });
  }
}

export class Payload {
  /** @param {ArrayBuffer} buffer */
  constructor(buffer) {
    this.bytes = new Uint8Array(buffer);
    this.view = new DataView(buffer);
    this.at = 0;
    this.decoder = new TextDecoder();
  }

  count() {
    let count = 0;
    for (let weight = 1; ; weight *= 128) {
      const byte = this.bytes[this.at++];
      count += (byte & 127) * weight;
      if (!(byte & 128)) return count;
    }
  }

  signed() {
    const count = this.count();
    return count % 2 ? -(count + 1) / 2 : count / 2;
  }

  number() {
    this.at += 8;
    return this.view.getFloat64(this.at - 8, true);
  }

  text() {
    const size = this.count();
    this.at += size;
    return this.decoder.decode(this.bytes.subarray(this.at - size, this.at));
  }

  /**
   * A count, and that many items.
   * @template T
   * @param {() => T} read
   */
  list(read) {
    return Array.from({ length: this.count() }, read);
  }

  rest() {
    return this.bytes.subarray(this.at);
  }
}
