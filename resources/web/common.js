"use strict";

/** @param {string} id @returns {any} */
const element = (id) => document.getElementById(id);
/** @type {Record<string, any>} */
const model = JSON.parse(element("model").textContent);
/** @param {string} text @returns {Uint8Array} */
const decoded = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));

/** The WebAssembly module, and arrays in its memory. */
class Runtime {
  /** @param {WebAssembly.Instance} instance */
  constructor(instance) {
    /** @type {Record<string, any>} */
    this.exports = instance.exports;
    /** @type {number} */
    this.top = 0;
  }

  /** Forgets all arrays, and makes room for so many bytes. @param {number} bytes @returns {void} */
  clear(bytes) {
    const { memory, __heap_base: base } = this.exports;
    this.top = base.value;
    const missing = this.top + bytes + 1024 - memory.buffer.byteLength;
    if (missing > 0) memory.grow(Math.ceil(missing / 65536));
  }

  /**
   * @template {Uint8Array | Int32Array | Float32Array} T
   * @param {new (buffer: ArrayBuffer, offset: number, length: number) => T} Type
   * @param {number | ArrayLike<number>} content The values, or how many zeros.
   * @returns {T}
   */
  array(Type, content) {
    const length = typeof content === "number" ? content : content.length;
    const array = new Type(this.exports.memory.buffer, this.top, length);
    if (typeof content === "number") array.fill(0);
    else array.set(content);
    this.top += Math.ceil(array.byteLength / 8) * 8;
    return array;
  }
}

/** Such as "3 steps". @param {number} count @param {string} noun @returns {string} */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} tag @param {object} properties @param {(Node | string)[]} children @returns {any} */
function created(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {string} lead What the page shows. @param {(runtime: Runtime) => void} main @returns {Promise<void>} */
async function launch(lead, main) {
  document.title = model.title;
  element("title").textContent = model.title;
  element("lead").textContent = lead;
  document.body.append(created("footer", {}, `${model.about}. Made with Kiln.`));
  document.forms[0].onsubmit = (event) => event.preventDefault();
  try {
    const { instance } = await WebAssembly.instantiate(decoded(model.runtime));
    main(new Runtime(instance));
    document.body.dataset.ready = "true";
  } catch (error) {
    element("failure").textContent = `This browser cannot run the model: ${error}`;
    throw error;
  }
}
