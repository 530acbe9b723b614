/** @type {Player} */
let player;

/** @returns {string} */
function introduction() {
  const cells = `Every cell runs the same ${Cells.brain}, and sees only its eight neighbours.`;
  const invitations = {
    rule: "That rule was learned, not written. Drag on the grid to draw, or clear it and try a pattern of your own.",
    grow: `Together they grow this picture in ${counted(model.steps, "step")}. They have not learned to keep it, ` +
      "so it then starts again. Drag on it to disturb it.",
    stay: "Together they grow this picture and keep it. Drag on it to scratch it; it may not grow back.",
    heal: "Together they grow this picture and repair it. Drag on it to scratch it, and watch it heal. " +
      "A cut right through its middle may be too much.",
  };
  const mending = model.mended > 0 ? ` It was mended after training, with ${counted(model.mended, "gate")}.` : "";
  return `${cells} ${invitations[model.behaviour]}${mending}`;
}

/** A picture takes about two seconds to grow, and opens with an eraser in hand. @returns {void} */
function setDefaults() {
  const isPicture = model.behaviour !== "rule";
  const side = Math.min(model.width, model.height);
  const speed = isPicture ? Math.min(model.steps / 2.5, 60) : 8;
  element("speed").max = Player.speeds.length - 1;
  element("speed").value = Player.speeds.findIndex((each) => each >= speed);
  element("brush").max = Math.max(side >> 1, 5) | 1;
  element("brush").value = isPicture ? Math.floor(side / 8) | 1 : 1;
  element(isPicture ? "erase" : "draw").checked = true;
  element("drawText").textContent = model.plants ? "Plant a seed" : "Draw";
  element("loop").checked = model.behaviour === "grow";
  element("looping").hidden = model.behaviour !== "grow";
  element("start").value = model.start;
  element("starting").hidden = model.seed.length > 0;
  element("turning").hidden = !model.turns;
  for (const scale of [1, 2, 4, 8]) {
    const width = model.width * scale;
    const height = model.height * scale;
    if (scale > 1 && width * height > Cells.mostCells) break;
    element("size").add(new Option(`${width} × ${height} cells`, `${scale}`));
  }
}

/** @returns {void} */
function restartAfresh() {
  player.remember();
  player.restart();
}

/** A rule waits on its empty grid, so that a pattern can be drawn cell by cell. @returns {void} */
function clearGrid() {
  player.remember();
  player.world.begin("zero");
  player.play(player.isPlaying && model.behaviour !== "rule");
}

/** @returns {void} */
function showBrush() {
  element("brushText").value = counted(element("brush").valueAsNumber, "cell");
}

/** @returns {void} */
function connectControls() {
  element("play").onclick = () => player.play(!player.isPlaying);
  element("step").onclick = () => player.stepBy(1);
  element("reset").onclick = restartAfresh;
  element("start").onchange = restartAfresh;
  element("clear").onclick = clearGrid;
  element("undo").onclick = () => player.undo();
  element("size").onchange = () => player.resize();
  element("speed").oninput = () => player.play(player.isPlaying);
  element("loop").onchange = () => player.play(player.isPlaying);
  element("brush").oninput = showBrush;
  element("turn").oninput = () => {
    player.turn();
    player.show();
  };
  document.onkeydown = (event) => {
    if ((event.ctrlKey || event.metaKey) && event.key === "z") player.undo();
  };
}

launch(introduction(), (runtime) => {
  setDefaults();
  player = new Player(runtime);
  new Brush(player);
  connectControls();
  showBrush();
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) player.stepBy(Math.min(model.steps, 500));
  else player.play(true);
});
