
class World {
  /** @param {Runtime} runtime @param {number} scale @param {string} start */
  constructor(runtime, scale, start) {
    const width = (this.width = model.width * scale);
    const height = (this.height = model.height * scale);
    const cells = (this.cells = width * height);
    const channels = (this.channels = model.outputs.length);
    runtime.clear(cells * (37 + 2 * channels) + 6 * model.gates.length + 40 * channels);
    this.runtime = runtime;
    this.steps = 0;
    this.gates = runtime.array(Int32Array, model.gates);
    this.outputs = runtime.array(Int32Array, model.outputs);
    this.nodes = runtime.array(Int32Array, 1 + 9 * channels + model.gates.length / 3);
    this.around = runtime.array(Int32Array, 9 * cells);
    this.fire = runtime.array(Uint8Array, cells);
    this.state = runtime.array(Uint8Array, channels * cells);
    this.next = runtime.array(Uint8Array, channels * cells);
    for (let at = 0; at < 9 * cells; ++at) {
      const which = Math.floor(at / cells);
      const x = (at % width) + (which % 3) - 1;
      const y = Math.floor((at % cells) / width) + Math.floor(which / 3) - 1;
      const inside = model.periodic || (x >= 0 && x < width && y >= 0 && y < height);
      this.around[at] = inside ? ((y + height) % height) * width + ((x + width) % width) : -1;
    }
    if (start === "random") this.state.forEach((_, at) => (this.state[at] = Number(Math.random() < 0.5)));
    const middle = (height >> 1) * width + (width >> 1);
    for (let channel = 0; start === "seed" && channel < channels; ++channel) this.state[channel * cells + middle] = model.seed[channel] ?? 1;
  }

  /** @param {number} x @param {number} y @param {number} value @returns {void} */
  paint(x, y, value) {
    if (x < 0 || x >= this.width || y < 0 || y >= this.height) return;
    const channels = value === 1 ? model.drawn : this.channels;
    for (let channel = 0; channel < channels; ++channel) this.state[channel * this.cells + y * this.width + x] = value;
  }

  /** @returns {void} */
  step() {
    this.fire.forEach((_, at) => (this.fire[at] = Number(Math.random() < model.fireRate)));
    this.runtime.exports.stepAutomaton(this.gates.byteOffset, this.gates.length / 3, this.outputs.byteOffset, this.channels,
      this.around.byteOffset, this.cells, this.fire.byteOffset, this.state.byteOffset, this.next.byteOffset, this.nodes.byteOffset);
    [this.state, this.next] = [this.next, this.state];
    ++this.steps;
  }

  /** The red, green or blue of a cell. @param {number} cell @param {number} part @returns {number} */
  level(cell, part) {
    if (model.palette.length === 0) return 255 * this.state[(part % model.shown) * this.cells + cell];
    let entry = 0;
    for (let bit = 0; bit < model.shown; ++bit) entry |= this.state[bit * this.cells + cell] << bit;
    return model.palette[entry][part];
  }

  /** @param {HTMLCanvasElement} canvas @returns {void} */
  draw(canvas) {
    const image = new ImageData((canvas.width = this.width), (canvas.height = this.height));
    image.data.forEach((_, at) => (image.data[at] = at % 4 === 3 ? 255 : this.level(at >> 2, at % 4)));
    canvas.getContext("2d")?.putImageData(image, 0, 0);
    canvas.style.width = `min(100%, ${(65 * this.width) / this.height}vh)`;
    element("count").textContent = `Step ${this.steps}${model.steps > 1 ? `; it was trained for ${model.steps}` : ""}.`;
  }
}

launch((runtime) => {
  /** @type {HTMLCanvasElement} */
  const canvas = element("grid");
  for (const scale of [1, 2, 4, 8]) {
    if (scale === 1 || model.width * model.height * scale ** 2 <= 2 ** 16) element("size").add(new Option(`${model.width * scale} × ${model.height * scale}`, `${scale}`));
  }
  element("start").value = model.start;
  let world = new World(runtime, 1, model.start);
  let timer = 0;
  /** @param {boolean} playing @returns {void} */
  const play = (playing) => {
    clearInterval(timer);
    timer = playing ? setInterval(step, 80) : 0;
    element("play").textContent = playing ? "Pause" : "Play";
  };
  /** @returns {void} */
  const step = () => {
    world.step();
    world.draw(canvas);
    // A picture need not outlast the steps that it was trained for.
    if (world.steps === model.steps && model.start !== "random") play(false);
  };
  element("play").onclick = () => play(timer === 0);
  element("step").onclick = () => (play(false), step());
  element("reset").onclick = element("start").onchange = element("size").onchange = () => {
    world = new World(runtime, Number(element("size").value), element("start").value);
    world.draw(canvas);
  };
  canvas.onpointerdown = canvas.onpointermove = (event) => {
    if (event.buttons !== 1) return;
    const x = Math.floor((event.offsetX / canvas.clientWidth) * world.width);
    const y = Math.floor((event.offsetY / canvas.clientHeight) * world.height);
    const erasing = event.shiftKey || element("erase").checked;
    for (let at = 0; at < 9; ++at) {
      if (erasing || at === 4) world.paint(x + (at % 3) - 1, y + Math.floor(at / 3) - 1, Number(!erasing));
    }
    world.draw(canvas);
  };
  world.draw(canvas);
});
