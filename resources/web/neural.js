/** Cells of floats, which a network steps. States are [cells, channels]. */
class Cells extends World {
  static brain = "small neural network";
  static mostCells = 200 ** 2;

  /** @param {Runtime} runtime @param {number} scale */
  constructor(runtime, scale) {
    super(runtime, scale);
    const { width, height, cells } = this;
    const { channels, hidden, filters } = model;
    this.trained = new Float32Array(decoded(model.weights).buffer);
    runtime.clear(this.trained.byteLength + cells * (8 * channels + 2));
    const shape = [width, height, channels, hidden, filters, Number(model.periodic), Number(model.plants)];
    this.shape = runtime.array(Int32Array, shape);
    this.weights = runtime.array(Float32Array, this.trained);
    this.state = runtime.array(Float32Array, cells * channels);
    this.next = runtime.array(Float32Array, cells * channels);
    this.fire = runtime.array(Uint8Array, cells);
    this.flags = runtime.array(Uint8Array, cells);
  }

  /** @param {number} cell @param {number} channel @returns {number} */
  indexOf(cell, channel) {
    return cell * model.channels + channel;
  }

  /** Turns the two gradients that cells perceive, by way of their weights. @param {number} degrees @returns {void} */
  turn(degrees) {
    const cosine = Math.cos((degrees * Math.PI) / 180);
    const sine = Math.sin((degrees * Math.PI) / 180);
    for (let channel = 0; channel < model.channels; ++channel) {
      for (let unit = 0; unit < model.hidden; ++unit) {
        const across = (3 * channel + 1) * model.hidden + unit;
        const down = across + model.hidden;
        this.weights[across] = cosine * this.trained[across] - sine * this.trained[down];
        this.weights[down] = cosine * this.trained[down] + sine * this.trained[across];
      }
    }
  }

  /** @returns {void} */
  compute() {
    const arrays = [this.shape, this.weights, this.state, this.next, this.fire, this.flags];
    this.runtime.exports.stepNeural(...arrays.map((array) => array.byteOffset));
    if (!model.rounds) return;
    this.next.forEach((value, at) => {
      this.next[at] = Number(at % model.channels < model.shown && value > 0.5);
    });
  }

  /** @param {number} cell @param {number} part @returns {number} */
  level(cell, part) {
    const own = 255 * this.state[this.indexOf(cell, part % model.shown)];
    if (!model.plants) return own;
    const alpha = Math.min(1, Math.max(0, this.state[this.indexOf(cell, 3)]));
    return own + model.ground[part] * (1 - alpha);
  }
}
