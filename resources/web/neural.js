/** A grid of neural cells in the runtime's memory. */
class NeuralWorld {
  /** @param {Runtime} runtime @param {number} width @param {number} height */
  constructor(runtime, width, height) {
    const cells = width * height;
    this.trained = new Float32Array(decoded(model.weights).buffer);
    runtime.clear(this.trained.byteLength + cells * (8 * model.channels + 2) + 128);
    this.runtime = runtime;
    this.width = width;
    this.height = height;
    this.steps = 0;
    const cellsDie = model.ground ? 1 : 0;
    this.shape = runtime.array(Int32Array,
      [width, height, model.channels, model.hidden, model.filters, Number(model.periodic), cellsDie]);
    this.weights = runtime.array(Float32Array, this.trained);
    this.state = runtime.array(Float32Array, cells * model.channels);
    this.next = runtime.array(Float32Array, cells * model.channels);
    this.fire = runtime.array(Uint8Array, cells);
    this.flags = runtime.array(Uint8Array, cells);
    if (model.start === "seed") this.paint(width >> 1, height >> 1);
    if (model.start === "seed" || model.start === "zero") return;
    const noisy = model.start === "random" ? model.channels : model.shown;
    for (let at = 0; at < this.state.length; ++at) this.state[at] = Number(at % model.channels < noisy && Math.random() < 0.5);
  }

  /** @param {number} x @param {number} y @returns {void} */
  paint(x, y) {
    const first = (y * this.width + x) * model.channels;
    this.state.fill(1, first, first + (model.start ? model.channels : model.shown));
    if (model.ground) this.state.fill(0, first, first + 3);
  }

  /** @param {number} x @param {number} y @param {number} radius @returns {void} */
  erase(x, y, radius) {
    for (let cell = 0; cell < this.fire.length; ++cell) {
      if (Math.hypot(cell % this.width - x, Math.floor(cell / this.width) - y) <= radius)
        this.state.fill(0, cell * model.channels, (cell + 1) * model.channels);
    }
  }

  /** Turns the two gradients that cells perceive, by way of their weights. @param {number} degrees @returns {void} */
  turn(degrees) {
    const [cosine, sine] = [Math.cos(degrees * Math.PI / 180), Math.sin(degrees * Math.PI / 180)];
    for (let channel = 0; model.filters === 3 && channel < model.channels; ++channel) {
      for (let unit = 0; unit < model.hidden; ++unit) {
        const across = (3 * channel + 1) * model.hidden + unit;
        const down = across + model.hidden;
        this.weights[across] = cosine * this.trained[across] - sine * this.trained[down];
        this.weights[down] = cosine * this.trained[down] + sine * this.trained[across];
      }
    }
  }

  /** @param {number} fireRate @returns {void} */
  step(fireRate = model.fireRate) {
    for (let cell = 0; cell < this.fire.length; ++cell) this.fire[cell] = Number(Math.random() < fireRate);
    this.runtime.exports.stepNeural(
      ...[this.shape, this.weights, this.state, this.next, this.fire, this.flags].map((array) => array.byteOffset));
    [this.state, this.next] = [this.next, this.state];
    for (let at = 0; model.rounds && at < this.state.length; ++at)
      this.state[at] = Number(at % model.channels < model.shown && this.state[at] > 0.5);
    ++this.steps;
  }

  /** @returns {ImageData} */
  picture() {
    const image = new ImageData(this.width, this.height);
    for (let cell = 0; cell < this.fire.length; ++cell) {
      const first = cell * model.channels;
      const clear = model.ground ? 1 - Math.min(1, Math.max(0, this.state[first + 3])) : 0;
      for (let part = 0; part < 3; ++part)
        image.data[4 * cell + part] = 255 * this.state[first + part % model.shown] + (model.ground?.[part] ?? 0) * clear;
      image.data[4 * cell + 3] = 255;
    }
    return image;
  }
}

/** @type {NeuralWorld} */
let world;

launch((runtime) => {
  const canvas = element("grid");
  let playing = true;
  let lastFrame = 0;
  const draw = () => {
    canvas.getContext("2d").putImageData(world.picture(), 0, 0);
    element("count").textContent = `Step ${world.steps}.`;
  };
  const restart = () => {
    [canvas.width, canvas.height] = element("size").value.split("×").map(Number);
    world = new NeuralWorld(runtime, canvas.width, canvas.height);
    world.turn(Number(element("turn").value));
    draw();
  };
  const play = (/** @type {boolean} */ on) => {
    playing = on;
    element("play").textContent = on ? "Pause" : "Play";
  };
  const animate = (/** @type {number} */ now) => {
    requestAnimationFrame(animate);
    const period = 1000 / 60;
    if (!playing || now - lastFrame < period - 2) return;
    lastFrame = Math.max(lastFrame + period, now - period);
    world.step();
    draw();
  };
  const touch = (/** @type {PointerEvent} */ event) => {
    const box = canvas.getBoundingClientRect();
    const x = Math.floor((event.clientX - box.left) / box.width * world.width);
    const y = Math.floor((event.clientY - box.top) / box.height * world.height);
    if (event.buttons === 0 || x < 0 || x >= world.width || y < 0 || y >= world.height) return;
    if (element("plant").checked === event.shiftKey) world.erase(x, y, model.ground ? 5 : 1);
    else if (!model.ground || event.type === "pointerdown") world.paint(x, y);
    draw();
  };

  const larger = [96, 128, 192].filter((side) => side > Math.max(model.width, model.height));
  for (const size of [`${model.width}×${model.height}`, ...larger.map((side) => `${side}×${side}`)])
    element("size").add(new Option(size));
  element("turning").hidden = model.filters !== 3;
  element("planting").textContent = model.ground ? "Plant" : "Paint";
  element("hint").textContent = `Drag on the grid to erase; with Shift, to ${model.ground ? "plant a seed" : "paint"}.`;
  element("play").onclick = () => play(!playing);
  element("step").onclick = () => {
    play(false);
    world.step();
    draw();
  };
  element("reset").onclick = element("size").onchange = restart;
  element("turn").oninput = () => world.turn(Number(element("turn").value));
  canvas.onpointerdown = canvas.onpointermove = touch;
  restart();
  requestAnimationFrame(animate);
});
