/** As resources/c/classifier.c describes it. */
const netlist = new Uint32Array(decoded(model.netlist).buffer);

/** How many of each class's outputs are true. @param {Uint8Array} pixels @returns {number[]} */
function countsOf(pixels) {
  const firstGate = 1 + pixels.length * model.ranges.length;
  const nodes = new Uint8Array(firstGate + model.gates);
  const bitAt = (place) => nodes[netlist[place] >> 1] ^ (netlist[place] & 1);
  pixels.forEach((value, at) => model.ranges.forEach(([low, high], bit) => {
    nodes[1 + at * model.ranges.length + bit] = Number(value >= low && value <= high);
  }));
  for (let gate = 0; gate < model.gates; ++gate) {
    const [a, b] = [bitAt(2 * gate), bitAt(2 * gate + 1)];
    nodes[firstGate + gate] = netlist[2 * gate] > netlist[2 * gate + 1] ? a ^ b : a & b;
  }
  const outputs = netlist.length - 2 * model.gates;
  const counts = model.classes.map(() => 0);
  for (let output = 0; output < outputs; ++output)
    counts[Math.floor((output * counts.length) / outputs)] += bitAt(2 * model.gates + output);
  return counts;
}

/** @param {Uint8Array} pixels @param {HTMLCanvasElement} canvas @returns {HTMLCanvasElement} */
function painted(pixels, canvas = created("canvas", {})) {
  const image = new ImageData(model.width, model.height);
  for (let at = 0; at < image.data.length; ++at)
    image.data[at] = at % 4 === 3 ? 255 : pixels[(at >> 2) * model.channels + ((at % 4) % model.channels)];
  Object.assign(canvas, { width: model.width, height: model.height });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

/** Without pixels, there is no answer. @param {Uint8Array | undefined} pixels @param {string} note @returns {void} */
function showAnswer(pixels, note = "") {
  painted(pixels ?? drawnPixels([]), element("seen"));
  element("reading").textContent = note;
  element("error").textContent = "";
  const counts = pixels ? countsOf(pixels) : model.classes.map(() => 0);
  const ranking = [...counts.keys()].sort((a, b) => counts[b] - counts[a]);
  const weights = counts.map((count) => Math.exp((count - counts[ranking[0]]) / model.temperature));
  const total = weights.reduce((a, b) => a + b);
  const shares = weights.map((weight) => (pixels ? weight / total : 0));
  const percent = (index) => `${(100 * shares[index]).toFixed(1)}%`;
  element("answer").textContent = pixels ? model.classes[ranking[0]] : "–";
  element("verdict").textContent = pixels ? `The circuit gives it ${percent(ranking[0])}.` : "Draw on the pad.";
  // The ten likeliest keep their order, so that the rows stand still under the pen.
  element("outputs").replaceChildren(...ranking.slice(0, 10).sort((a, b) => a - b).map((index) => {
    const bar = created("div", { className: "bar" });
    bar.style.setProperty("--share", percent(index));
    const cells = [model.classes[index], created("data", { value: shares[index] }, percent(index)), bar];
    return created("tr", {}, ...cells.map((content) => created("td", {}, content)));
  }));
}

/** The mean of the outermost pixels. @param {ImageData} image @returns {number[]} Red, green, blue and alpha. */
function edgeOf({ width, height, data }) {
  const totals = [0, 0, 0, 0];
  let count = 0;
  for (let y = 0; y < height; ++y) {
    for (let x = 0; x < width; x += y === 0 || y === height - 1 ? 1 : Math.max(width - 1, 1)) {
      totals.forEach((_, channel) => (totals[channel] += data[4 * (y * width + x) + channel]));
      ++count;
    }
  }
  return totals.map((total) => total / count);
}

/** Fitted to the model's size, on the colour of its edge. @param {File} file @returns {Promise<[Uint8Array, string]>} */
async function pixelsOfFile(file) {
  const bitmap = await createImageBitmap(file);
  const scale = Math.min(model.width / bitmap.width, model.height / bitmap.height);
  const [width, height] = [bitmap.width, bitmap.height].map((side) => Math.max(1, Math.round(side * scale)));
  const [left, top] = [(model.width - width) >> 1, (model.height - height) >> 1];
  const context = created("canvas", { width: model.width, height: model.height }).getContext("2d", { willReadFrequently: true });
  context.imageSmoothingQuality = "high";
  context.drawImage(bitmap, left, top, width, height);
  const [red, green, blue, alpha] = edgeOf(context.getImageData(left, top, width, height));
  // What is drawn on a transparent ground is most often dark.
  context.fillStyle = alpha < 128 ? "white" : `rgb(${red}, ${green}, ${blue})`;
  context.globalCompositeOperation = "destination-over";
  context.fillRect(0, 0, model.width, model.height);
  const image = context.getImageData(0, 0, model.width, model.height);
  const edge = edgeOf(image);
  const inverts = model.drawing && Math.abs((edge[0] + edge[1] + edge[2]) / 3 - ground) > 160;
  const pixels = new Uint8Array(model.width * model.height * model.channels).map((_, at) => {
    const rgb = image.data.subarray(4 * Math.floor(at / model.channels));
    const value = model.channels === 3 ? rgb[at % 3] : Math.round(0.299 * rgb[0] + 0.587 * rgb[1] + 0.114 * rgb[2]);
    return inverts ? 255 - value : value;
  });
  const notes = [];
  if (bitmap.width !== model.width || bitmap.height !== model.height) notes.push(`It was fitted to ${model.width}×${model.height}.`);
  if (alpha < 128) notes.push("Its transparent ground was taken as white.");
  if (inverts) notes.push("It was inverted, since its ground is the opposite of the training pictures'.");
  return [pixels, notes.join(" ")];
}

const lead = `A circuit of logic gates tells which of ${model.classes.length} classes a picture of ${model.width}×${model.height} ` +
  "belongs to. Draw one, or open your own: nothing leaves this page.";

launch(lead, () => {
  const pad = new Pad(() => {
    const strokes = model.drawing && element("fits").checked ? fitted(pad.strokes) : pad.strokes;
    showAnswer(strokes.length > 0 ? drawnPixels(strokes) : undefined);
  });
  const take = (pixels, note) => {
    pad.show(painted(pixels));
    showAnswer(pixels, note);
  };
  const open = async (file) => {
    element("file").value = "";
    try {
      take(...(await pixelsOfFile(file)));
    } catch {
      pad.clear();
      element("error").textContent = `${file.name} is not a picture that this browser can read.`;
    }
  };
  for (const { label, pixels } of model.examples) {
    const onclick = () => take(decoded(pixels), `Its true class is “${label}”.`);
    element("examples").append(created("button", { type: "button", title: label, onclick }, painted(decoded(pixels))));
  }
  element("fitting").hidden = !model.drawing;
  element("fits").onchange = () => pad.strokes.length > 0 && pad.changed();
  element("clear").onclick = () => pad.clear();
  element("file").onchange = () => element("file").files[0] && open(element("file").files[0]);
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = (event) => {
    event.preventDefault();
    if (event.dataTransfer.files.length > 0) open(event.dataTransfer.files[0]);
  };
  pad.clear();
});
