/**
 * A grid of cells in the runtime's memory. A kind of automaton adds the arrays `state`, `next` and `fire`, and
 * - indexOf(cell, channel): the place in a state
 * - compute(): fills `next`
 * - level(cell, part): red, green or blue, from 0 to 255
 */
class World {
  /** @param {Runtime} runtime @param {number} scale Of the grid that it was trained on. */
  constructor(runtime, scale) {
    this.runtime = runtime;
    this.scale = scale;
    this.width = model.width * scale;
    this.height = model.height * scale;
    this.cells = this.width * this.height;
    this.steps = 0;
  }

  /** @param {string} start @returns {void} */
  begin(start) {
    this.steps = 0;
    this.state.fill(0);
    if (start === "seed") this.plant((this.height >> 1) * this.width + (this.width >> 1));
    if (start !== "random") return;
    for (let cell = 0; cell < this.cells; ++cell) this.set(cell, model.noisy, () => Number(Math.random() < 0.5));
  }

  /** @param {number} cell @param {number} channels @param {(channel: number) => number} valueOf @returns {void} */
  set(cell, channels, valueOf) {
    for (let channel = 0; channel < channels; ++channel) this.state[this.indexOf(cell, channel)] = valueOf(channel);
  }

  /** @param {number} cell @returns {void} */
  plant(cell) {
    this.set(cell, model.channels, (channel) => model.seed[channel] ?? 1);
  }

  /** @param {number} cell @returns {void} */
  draw(cell) {
    this.set(cell, model.drawn, () => 1);
  }

  /** @param {number} cell @returns {void} */
  erase(cell) {
    this.set(cell, model.channels, () => 0);
  }

  /** @returns {void} */
  step() {
    for (let cell = 0; cell < this.cells; ++cell) this.fire[cell] = Number(Math.random() < model.fireRate);
    this.compute();
    [this.state, this.next] = [this.next, this.state];
    ++this.steps;
  }

  /** @returns {ImageData} */
  picture() {
    const image = new ImageData(this.width, this.height);
    image.data.fill(255);
    for (let cell = 0; cell < this.cells; ++cell) {
      for (let part = 0; part < 3; ++part) image.data[4 * cell + part] = this.level(cell, part);
    }
    return image;
  }
}
