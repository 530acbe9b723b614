/** Runs a world and shows it. Its settings are read from the controls, so the two cannot disagree. */
class Player {
  /** In steps a second. */
  static speeds = [1, 2, 4, 8, 15, 30, 60, 120, 240];
  static restSeconds = 2;
  static undoBytes = 2 ** 26;

  /** @param {Runtime} runtime */
  constructor(runtime) {
    this.runtime = runtime;
    this.isPlaying = false;
    /** While a stroke is being drawn. */
    this.isHeld = false;
    /** The seconds that have passed and are not yet used up by steps. */
    this.credit = 0;
    this.lastFrame = performance.now();
    this.resize();
    requestAnimationFrame((now) => this.animate(now));
  }

  /** @returns {number} */
  get speed() {
    return Player.speeds[element("speed").valueAsNumber];
  }

  /**
   * The step at which it starts again. A pattern that fills its grid takes longer on a larger one.
   * @returns {number}
   */
  get lastStep() {
    if (!element("loop").checked) return Infinity;
    return model.steps * (model.start === "seed" ? 1 : this.world.scale);
  }

  /** @returns {void} */
  resize() {
    this.world = new Cells(this.runtime, Number(element("size").value));
    /** @type {{state: Uint8Array | Float32Array, steps: number}[]} */
    this.history = [];
    const { width, height } = this.world;
    Object.assign(element("grid"), { width, height });
    document.body.style.setProperty("--stage", `calc(${width / height} * max(240px, 100vh - 210px))`);
    this.turn();
    this.restart();
  }

  /** @returns {void} */
  turn() {
    if (model.turns) this.world.turn(element("turn").valueAsNumber);
  }

  /** @returns {void} */
  restart() {
    this.world.begin(element("start").value);
    this.credit = 0;
    this.show();
  }

  /** @param {boolean} isPlaying @returns {void} */
  play(isPlaying) {
    this.isPlaying = isPlaying;
    this.credit = 0;
    this.show();
  }

  /** @param {number} steps @returns {void} */
  stepBy(steps) {
    for (let step = 0; step < steps; ++step) this.world.step();
    this.play(false);
  }

  /** Call it before each change that can be undone. @returns {void} */
  remember() {
    const { state, steps } = this.world;
    this.history.push({ state: state.slice(), steps });
    if (this.history.length > Math.max(1, Player.undoBytes / state.byteLength)) this.history.shift();
  }

  /** @returns {void} */
  undo() {
    const before = this.history.pop();
    if (!before) return;
    this.world.state.set(before.state);
    this.world.steps = before.steps;
    this.show();
  }

  /** @param {number} now @returns {void} */
  animate(now) {
    requestAnimationFrame((next) => this.animate(next));
    const seconds = Math.min(Math.max(now - this.lastFrame, 0) / 1000, 0.25);
    this.lastFrame = now;
    if (!this.isPlaying || this.isHeld) return;
    this.credit += seconds;
    if (this.world.steps < this.lastStep) this.catchUp();
    else if (this.credit >= Player.restSeconds) this.restart();
  }

  /** Takes the steps that are due. Those that do not fit in a frame are dropped. @returns {void} */
  catchUp() {
    const due = Math.floor(this.credit * this.speed);
    if (due === 0) return;
    this.credit -= due / this.speed;
    const goal = Math.min(this.world.steps + due, this.lastStep);
    const deadline = performance.now() + 12;
    do this.world.step();
    while (this.world.steps < goal && performance.now() < deadline);
    this.show();
  }

  /** @returns {void} */
  show() {
    element("grid").getContext("2d").putImageData(this.world.picture(), 0, 0);
    const end = this.world.steps <= this.lastStep && this.lastStep < Infinity ? ` of ${this.lastStep}` : "";
    const isGone = model.start === "seed" && this.world.state.every((value) => value === 0);
    element("count").textContent = isGone ? "No cell is left. Press Restart." : `Step ${this.world.steps}${end}`;
    const action = this.isPlaying ? "Pause" : "Play";
    if (element("play").textContent !== action) element("play").textContent = action;
    element("undo").disabled = this.history.length === 0;
    element("speedText").value = `${this.speed} / s`;
    element("speed").ariaValueText = `${counted(this.speed, "step")} a second`;
    element("turnText").value = `${element("turn").value}°`;
  }
}
