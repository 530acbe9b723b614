
/** @typedef {number[][]} Signal A list of values for each channel, in the data's units. */
const schema = model.schema;
const forecasts = schema.goal === "forecast";
const target = schema.channels.findIndex((/** @type {{name: string}} */ channel) => channel.name === schema.target);

/** @param {Runtime} runtime @param {Signal} signal @returns {number[]} Probabilities, or values in the data's units. */
function predict(runtime, signal) {
  const steps = signal[0].length;
  const first = Number(model.timeChannel);
  const inputs = first + signal.length;
  const count = schema.goal === "classify" ? schema.classes.length : schema.horizon;
  const bytes = decoded(model.weights);
  const workSize = 5 * model.hidden + (2 * model.blocks + 1) * model.lanes;
  runtime.clear(bytes.length + 4 * (steps * inputs + workSize + count));
  const [weights, input, work, result] = [runtime.array(Uint8Array, bytes), ...[steps * inputs, workSize, count].map((size) => runtime.array(Float32Array, size))];
  for (let step = 0; step < steps; ++step) input[step * inputs] = step / schema.length;
  signal.forEach((values, index) => {
    const { mean, deviation } = schema.channels[index];
    const centre = forecasts ? values.reduce((sum, value) => sum + value) / steps : 0;
    values.forEach((value, step) => (input[step * inputs + first + index] = (value - centre - mean) / deviation));
  });
  runtime.exports.runLinoss(weights.byteOffset, model.hidden, model.lanes, model.blocks, input.byteOffset, steps, inputs, Number(forecasts), work.byteOffset, result.byteOffset, count);
  if (schema.goal !== "classify") return Array.from(result, (value) => (forecasts ? signal[target][steps - 1] : schema.target_mean) + value * schema.target_deviation);
  const odds = Array.from(result, (logit) => Math.exp(logit - Math.max(...result)));
  return odds.map((each) => each / odds.reduce((sum, value) => sum + value));
}

/** As strong as the training data. @param {string} shape @param {number} frequency @returns {Signal} */
function generated(shape, frequency) {
  /** @param {number} step @returns {number} */
  const wave = (step) => {
    const sine = Math.sin(2 * Math.PI * frequency * step * (shape === "chirp" ? step / schema.length : 1));
    return shape === "noise" ? 3.46 * (Math.random() - 0.5) : shape === "square" ? (sine < 0 ? -1 : 1) : Math.SQRT2 * sine;
  };
  return schema.channels.map((/** @type {{mean: number, deviation: number}} */ channel) =>
    Array.from({ length: schema.length }, (_, step) => channel.mean + channel.deviation * wave(step)));
}

/** A row for each step, whose last columns are the channels; or one channel on a single line. @param {string} text @returns {Signal} */
function parsed(text) {
  const lines = text.replace(/^\ufeff/, "").split(/\r?\n/).filter((line) => line.trim() !== "");
  const separator = [";", "\t", ","].find((each) => lines.at(-1)?.includes(each)) ?? /\s+/;
  let rows = lines.map((line) => line.trim().split(separator).map((cell) => (cell.trim() === "" ? NaN : Number(cell.replaceAll('"', "").replace(",", ".")))));
  const channels = schema.channels.length;
  if (rows.length === 1 && channels === 1) rows = rows[0].map((value) => [value]);
  const heading = Number(rows.length > 1 && rows[0].slice(-channels).some(Number.isNaN));
  const bad = rows.findIndex((row, index) => index >= heading && (row.length < channels || !row.slice(-channels).every(Number.isFinite)));
  if (bad >= 0 || rows.length === 0) throw new Error(`row ${Math.max(bad, 0) + 1} does not end in ${channels === 1 ? "a number" : `${channels} numbers`}`);
  return Array.from({ length: channels }, (_, index) => rows.slice(heading).map((row) => row[row.length - channels + index]));
}

/** @param {File} file @returns {Promise<Signal>} */
async function loaded(file) {
  if (!/\.wav$/i.test(file.name)) return parsed(await file.text());
  if (!(schema.rate > 0)) throw new Error("this model was not trained on sounds");
  const sound = await new OfflineAudioContext(1, 1, schema.rate).decodeAudioData(await file.arrayBuffer());
  const tracks = Array.from({ length: sound.numberOfChannels }, (_, index) => sound.getChannelData(index));
  return [Array.from(tracks[0], (_, at) => tracks.reduce((sum, track) => sum + track[at], 0) / tracks.length)];
}

/** @param {number[]} values @param {number[]} ahead @returns {void} */
function plot(values, ahead) {
  /** @type {CanvasRenderingContext2D} */
  const pen = element("plot").getContext("2d");
  const { width, height } = pen.canvas;
  const all = values.concat(ahead);
  const low = all.reduce((a, b) => Math.min(a, b));
  const high = all.reduce((a, b) => Math.max(a, b));
  pen.clearRect(0, 0, width, height);
  pen.lineWidth = 3;
  for (const [colour, from, to] of /** @type {[string, number, number][]} */ ([["#0072b2", 0, values.length], ["#e69f00", values.length - 1, all.length]])) {
    pen.strokeStyle = colour;
    pen.beginPath();
    for (let at = from; at < to; ++at) pen.lineTo((width * (at + 0.5)) / all.length, height * (0.92 - (0.84 * (all[at] - low)) / (high - low || 1)));
    pen.stroke();
  }
  pen.fillStyle = "#888";
  pen.font = "22px sans-serif";
  pen.fillText(high.toPrecision(3), 8, 26);
  pen.fillText(`${low.toPrecision(3)}, over ${values.length} steps`, 8, height - 10);
}

/** @param {Runtime} runtime @param {Signal} whole @returns {void} */
function show(runtime, whole) {
  if (forecasts && whole[0].length < schema.length) throw new Error(`a forecast needs ${schema.length} steps`);
  const signal = forecasts ? whole.map((values) => values.slice(-schema.length)) : whole;
  const outputs = predict(runtime, signal);
  const classes = schema.goal === "classify";
  plot(signal[Math.max(target, 0)], forecasts ? outputs : []);
  element("error").textContent = "";
  element("answer").textContent = classes ? schema.classes[outputs.indexOf(Math.max(...outputs))] : `${schema.target}: ${outputs[0].toPrecision(5)}`;
  element("outputs").replaceChildren();
  outputs.slice(0, schema.goal === "regress" ? 0 : 100).forEach((value, index) => {
    const row = element("outputs").insertRow();
    row.insertCell().textContent = classes ? schema.classes[index] : `step +${index + 1}`;
    row.insertCell().textContent = classes ? value.toFixed(4) : value.toPrecision(6);
    if (classes) row.insertCell().append(Object.assign(document.createElement("progress"), { value }));
  });
}

launch((runtime) => {
  /** @returns {void} */
  const generate = () => {
    const frequency = Number(element("frequency").value);
    element("cycles").value = schema.rate > 0 ? `${Math.round(frequency * schema.rate)} Hz` : `${frequency} cycles a step`;
    element("file").value = "";
    show(runtime, generated(element("shape").value, frequency));
  };
  element("shape").oninput = element("frequency").oninput = generate;
  element("file").onchange = async () => {
    const file = element("file").files[0];
    try {
      if (file) show(runtime, await loaded(file));
    } catch (error) {
      element("error").textContent = `${file.name}: ${error instanceof Error ? error.message : error}.`;
    }
  };
  generate();
});
