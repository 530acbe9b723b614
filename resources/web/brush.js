/** @typedef {{x: number, y: number}} Place A cell's column and row. */

/** Edits a player's cells, by pointer and by keyboard. */
class Brush {
  static moves = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    /** @type {Place} */
    this.place = { x: model.width >> 1, y: model.height >> 1 };
    /** @type {Map<number, {last: Place, erases: boolean}>} By pointer. */
    this.strokes = new Map();
    const grid = element("grid");
    grid.onpointerdown = (event) => this.press(event);
    grid.onpointermove = (event) => this.drag(event);
    grid.onlostpointercapture = (event) => this.release(event);
    grid.onpointerleave = () => this.showCursor(false);
    grid.oncontextmenu = (event) => event.preventDefault();
    grid.onkeydown = (event) => this.type(event);
    grid.onfocus = () => this.showCursor(grid.matches(":focus-visible"));
    grid.onblur = () => this.showCursor(false);
  }

  /** @param {boolean} erases @returns {number} The cells from the brush's middle to its edge. */
  reach(erases) {
    return !erases && model.plants ? 0 : element("brush").valueAsNumber >> 1;
  }

  /** @param {Place} middle @param {boolean} erases @returns {void} */
  dab(middle, erases) {
    const { world } = this.player;
    const reach = this.reach(erases);
    for (let y = Math.max(middle.y - reach, 0); y <= Math.min(middle.y + reach, world.height - 1); ++y) {
      for (let x = Math.max(middle.x - reach, 0); x <= Math.min(middle.x + reach, world.width - 1); ++x) {
        if (Math.hypot(x - middle.x, y - middle.y) > reach + 0.5) continue;
        const cell = y * world.width + x;
        if (erases) world.erase(cell);
        else if (model.plants) world.plant(cell);
        else world.draw(cell);
      }
    }
  }

  /** @param {Place} from @param {Place} to @param {boolean} erases @returns {void} */
  line(from, to, erases) {
    const length = Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y));
    for (let done = 1; done <= length; ++done) {
      const x = Math.round(from.x + ((to.x - from.x) * done) / length);
      const y = Math.round(from.y + ((to.y - from.y) * done) / length);
      this.dab({ x, y }, erases);
    }
  }

  /** Begins an edit at the cursor. @param {boolean} erases @returns {void} */
  touch(erases) {
    this.player.remember();
    this.dab(this.place, erases);
    this.player.show();
  }

  /** @param {PointerEvent} event @returns {Place} */
  placeOf(event) {
    const box = element("grid").getBoundingClientRect();
    const { width, height } = this.player.world;
    const x = Math.floor(((event.clientX - box.left) / box.width) * width);
    const y = Math.floor(((event.clientY - box.top) / box.height) * height);
    return { x, y };
  }

  /** @param {PointerEvent} event @returns {void} */
  press(event) {
    const erases = element("erase").checked !== (event.shiftKey || event.button === 2);
    element("grid").setPointerCapture(event.pointerId);
    this.place = this.placeOf(event);
    this.strokes.set(event.pointerId, { last: this.place, erases });
    this.player.isHeld = !erases;
    this.touch(erases);
  }

  /** @param {PointerEvent} event @returns {void} */
  drag(event) {
    this.place = this.placeOf(event);
    this.showCursor(true);
    const stroke = this.strokes.get(event.pointerId);
    if (!stroke || (model.plants && !stroke.erases)) return;
    this.line(stroke.last, this.place, stroke.erases);
    stroke.last = this.place;
    this.player.show();
  }

  /** @param {PointerEvent} event @returns {void} */
  release(event) {
    this.strokes.delete(event.pointerId);
    this.player.isHeld = false;
  }

  /** @param {KeyboardEvent} event @returns {void} */
  type(event) {
    const move = Brush.moves[event.key];
    const isDeletion = event.key === "Delete" || event.key === "Backspace";
    const isEdit = isDeletion || event.key === " " || event.key === "Enter";
    if (event.ctrlKey || event.metaKey || event.altKey || !(move || isEdit)) return;
    event.preventDefault();
    this.moveBy(...(move ?? [0, 0]));
    if (isEdit) this.touch(isDeletion || element("erase").checked);
    element("place").textContent = `Column ${this.place.x + 1}, row ${this.place.y + 1}`;
  }

  /** @param {number} right @param {number} down @returns {void} */
  moveBy(right, down) {
    const { width, height } = this.player.world;
    const x = Math.min(Math.max(this.place.x + right, 0), width - 1);
    const y = Math.min(Math.max(this.place.y + down, 0), height - 1);
    this.place = { x, y };
    this.showCursor(true);
  }

  /** @param {boolean} isShown @returns {void} */
  showCursor(isShown) {
    const { width, height } = this.player.world;
    const reach = this.reach(element("erase").checked);
    element("cursor").hidden = !isShown;
    Object.assign(element("cursor").style, {
      left: `${(100 * (this.place.x - reach)) / width}%`,
      top: `${(100 * (this.place.y - reach)) / height}%`,
      width: `${(100 * (2 * reach + 1)) / width}%`,
      height: `${(100 * (2 * reach + 1)) / height}%`,
      borderRadius: reach > 1 ? "50%" : "0",
    });
  }
}
