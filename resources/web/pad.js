/** @typedef {{x: number, y: number}} Point In the model's pixels. */

const ground = model.drawing?.ground ?? 0;
const ink = ground < 128 ? 255 : 0;
const extent = model.drawing?.extent ?? Math.max(model.width, model.height);
const penRadius = Math.max(0.6, extent / 16);

/** Each stroke's segments; a dot is one of no length. @param {Point[][]} strokes @returns {Point[][]} */
const segmentsOf = (strokes) => strokes.flatMap((stroke) => stroke.map((to, at) => [stroke[Math.max(at - 1, 0)], to]));

/** With the training pictures' extent, and its ink's centre in the middle. @param {Point[][]} strokes @returns {Point[][]} */
function fitted(strokes) {
  const points = strokes.flat();
  const spanOf = (axis) => points.reduce((most, point) => Math.max(most, point[axis]), -Infinity) -
    points.reduce((least, point) => Math.min(least, point[axis]), Infinity);
  const scale = Math.min(4, Math.max(extent - 2 * penRadius, 1) / Math.max(spanOf("x"), spanOf("y")));
  const centre = { x: 0, y: 0, weight: 0 };
  for (const [from, to] of segmentsOf(strokes)) {
    const weight = Math.hypot(to.x - from.x, to.y - from.y) + 1e-6;
    centre.x += (weight * (from.x + to.x)) / 2;
    centre.y += (weight * (from.y + to.y)) / 2;
    centre.weight += weight;
  }
  return strokes.map((stroke) => stroke.map(({ x, y }) => ({
    x: model.width / 2 + scale * (x - centre.x / centre.weight),
    y: model.height / 2 + scale * (y - centre.y / centre.weight),
  })));
}

/** The twin of drawnPicture in the engine. @param {Point[][]} strokes @returns {Uint8Array} */
function drawnPixels(strokes) {
  const segments = segmentsOf(strokes);
  const pixels = new Uint8Array(model.width * model.height * model.channels);
  for (let pixel = 0; pixel < model.width * model.height; ++pixel) {
    let nearest = Infinity;
    for (const [from, to] of segments) {
      const [x, y] = [(pixel % model.width) + 0.5 - from.x, Math.floor(pixel / model.width) + 0.5 - from.y];
      const [dx, dy] = [to.x - from.x, to.y - from.y];
      const along = Math.min(Math.max((x * dx + y * dy) / (dx * dx + dy * dy + 1e-12), 0), 1);
      nearest = Math.min(nearest, Math.hypot(x - along * dx, y - along * dy));
    }
    const cover = Math.min(Math.max(penRadius + 0.5 - nearest, 0), 1);
    pixels.fill(Math.round(ground + cover * (ink - ground)), pixel * model.channels, (pixel + 1) * model.channels);
  }
  return pixels;
}

/** Strokes, by pointer and by keyboard. */
class Pad {
  static moves = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

  /** @param {() => void} changed */
  constructor(changed) {
    this.changed = changed;
    /** @type {Point[][]} */
    this.strokes = [];
    /** @type {Point} */
    this.pen = { x: model.width / 2, y: model.height / 2 };
    this.isDown = false;
    /** @type {HTMLCanvasElement | undefined} Shown until the next stroke. */
    this.picture = undefined;
    this.canvas = element("pad");
    this.zoom = Math.ceil(840 / Math.max(model.width, model.height));
    this.canvas.width = this.zoom * model.width;
    this.canvas.height = this.zoom * model.height;
    this.canvas.onpointerdown = (event) => this.press(event);
    this.canvas.onpointermove = (event) => this.isDown && event.buttons !== 0 && this.moveTo(this.placeOf(event));
    this.canvas.onlostpointercapture = () => this.lower(false);
    this.canvas.onkeydown = (event) => this.type(event);
    this.canvas.onfocus = this.canvas.onblur = () => this.paint();
  }

  /** @param {PointerEvent} event @returns {Point} */
  placeOf(event) {
    const box = this.canvas.getBoundingClientRect();
    return { x: ((event.clientX - box.left) / box.width) * model.width, y: ((event.clientY - box.top) / box.height) * model.height };
  }

  /** @param {PointerEvent} event @returns {void} */
  press(event) {
    this.canvas.setPointerCapture(event.pointerId);
    this.pen = this.placeOf(event);
    this.lower(true);
  }

  /** @param {KeyboardEvent} event @returns {void} */
  type(event) {
    const move = Pad.moves[event.key];
    if (move) this.moveTo({ x: this.pen.x + move[0], y: this.pen.y + move[1] });
    else if (event.key === " ") this.lower(!this.isDown);
    else if (event.key === "Delete" || event.key === "Backspace") this.clear();
    else return;
    event.preventDefault();
  }

  /** @param {boolean} isDown @returns {void} */
  lower(isDown) {
    this.isDown = isDown;
    if (!isDown) return;
    this.picture = undefined;
    this.strokes.push([]);
    this.moveTo(this.pen);
  }

  /** @param {Point} place @returns {void} */
  moveTo({ x, y }) {
    this.pen = { x: Math.min(Math.max(x, 0), model.width), y: Math.min(Math.max(y, 0), model.height) };
    if (this.isDown) this.strokes.at(-1).push(this.pen);
    this.paint();
    if (this.isDown) this.changed();
  }

  /** @param {HTMLCanvasElement | undefined} picture @returns {void} */
  show(picture) {
    this.strokes = [];
    this.isDown = false;
    this.picture = picture;
    this.paint();
  }

  /** @returns {void} */
  clear() {
    this.show(undefined);
    this.changed();
  }

  /** @returns {void} */
  paint() {
    const context = this.canvas.getContext("2d");
    context.setTransform(this.zoom, 0, 0, this.zoom, 0, 0);
    context.fillStyle = `rgb(${ground}, ${ground}, ${ground})`;
    context.fillRect(0, 0, model.width, model.height);
    context.imageSmoothingEnabled = false;
    if (this.picture) context.drawImage(this.picture, 0, 0);
    Object.assign(context, { strokeStyle: `rgb(${ink}, ${ink}, ${ink})`, lineWidth: 2 * penRadius, lineCap: "round" });
    context.beginPath();
    for (const [from, to] of segmentsOf(this.strokes)) {
      context.moveTo(from.x, from.y);
      context.lineTo(to.x + 1e-3, to.y);
    }
    context.stroke();
    if (!this.canvas.matches(":focus-visible")) return;
    Object.assign(context, { strokeStyle: "#f2a94f", lineWidth: penRadius / 5 });
    context.beginPath();
    context.arc(this.pen.x, this.pen.y, penRadius, 0, 2 * Math.PI);
    context.stroke();
  }
}
