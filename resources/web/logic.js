/** Cells of bits, which a circuit steps. States are [channels, cells]. */
class Cells extends World {
  static brain = "circuit of logic gates";
  static mostCells = 2 ** 16;

  /** @param {Runtime} runtime @param {number} scale */
  constructor(runtime, scale) {
    super(runtime, scale);
    const { cells } = this;
    const { channels } = model;
    runtime.clear(cells * (37 + 2 * channels) + 6 * model.gates.length + 40 * channels);
    this.gates = runtime.array(Int32Array, model.gates);
    this.outputs = runtime.array(Int32Array, model.outputs);
    this.nodes = runtime.array(Int32Array, 1 + 9 * channels + model.gates.length / 3);
    this.around = runtime.array(Int32Array, 9 * cells);
    this.fire = runtime.array(Uint8Array, cells);
    this.state = runtime.array(Uint8Array, channels * cells);
    this.next = runtime.array(Uint8Array, channels * cells);
    for (let at = 0; at < 9 * cells; ++at) this.around[at] = this.neighbour(at % cells, Math.floor(at / cells));
  }

  /** @param {number} cell @param {number} place From 0 to 8. @returns {number} -1 beyond the edge. */
  neighbour(cell, place) {
    const { width, height } = this;
    const x = (cell % width) + (place % 3) - 1;
    const y = Math.floor(cell / width) + Math.floor(place / 3) - 1;
    const isInside = model.periodic || (x >= 0 && x < width && y >= 0 && y < height);
    return isInside ? ((y + height) % height) * width + ((x + width) % width) : -1;
  }

  /** @param {number} cell @param {number} channel @returns {number} */
  indexOf(cell, channel) {
    return channel * this.cells + cell;
  }

  /** @returns {void} */
  compute() {
    this.runtime.exports.stepAutomaton(
      this.gates.byteOffset, this.gates.length / 3, this.outputs.byteOffset, model.channels, this.around.byteOffset,
      this.cells, this.fire.byteOffset, this.state.byteOffset, this.next.byteOffset, this.nodes.byteOffset);
  }

  /** @param {number} cell @param {number} part @returns {number} */
  level(cell, part) {
    if (model.palette.length === 0) return 255 * this.state[this.indexOf(cell, part % model.shown)];
    let entry = 0;
    for (let bit = 0; bit < model.shown; ++bit) entry |= this.state[this.indexOf(cell, bit)] << bit;
    return model.palette[entry][part];
  }
}
