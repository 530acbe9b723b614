const forecasts = model.goal === "forecast";
const classifies = model.goal === "classify";

/** @param {number[]} values @returns {number} */
const meanOf = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Each gap takes the value before it. @param {number[]} values @returns {number[]} */
function heldOverGaps(values) {
  const held = values.slice();
  for (let at = 1; at < held.length; ++at) {
    if (Number.isNaN(held[at])) held[at] = held[at - 1];
  }
  return held;
}

/**
 * Gaps lie on the line between their ends, or take the one end that they have.
 * @param {number[]} values @returns {number[]}
 */
function interpolated(values) {
  const filled = values.slice();
  let before = -1;
  for (let after = 0; after <= values.length; ++after) {
    if (Number.isNaN(values[after])) continue;
    const from = values[before] ?? values[after];
    const to = values[after] ?? from;
    for (let at = before + 1; at < after; ++at) filled[at] = from + ((to - from) * (at - before)) / (after - before);
    before = after;
  }
  return filled;
}

/** The steps that the model sees, with gaps filled as in training. @param {Signal} whole @returns {Signal} */
function prepared(whole) {
  if (forecasts && whole[0].length < model.length)
    throw new Error(`a forecast needs ${counted(model.length, "step")}, but this has ${whole[0].length}`);
  return model.channels.map((channel, index) => {
    const values = forecasts ? heldOverGaps(whole[index]).slice(-model.length) : whole[index];
    if (values.every(Number.isNaN)) throw new Error(`${quoted(channel.name)} has no values`);
    return channel.words.length > 0 ? values : interpolated(values);
  });
}

/** What the model takes: a list of values for each feature. @param {Signal} signal @returns {number[][]} */
function featuresOf(signal) {
  return model.channels.flatMap(({ words, mean, deviation }, index) => {
    const values = signal[index];
    if (words.length > 0) return words.map((_, word) => values.map((value) => Number(value === word)));
    const centre = forecasts ? meanOf(values) : 0;
    return [values.map((value) => (value - centre - mean) / deviation)];
  });
}

/** @param {Runtime} runtime @param {number[][]} features @returns {number[]} */
function outputsOf(runtime, features) {
  const steps = features[0].length;
  const clock = features[0].map((_, step) => step / model.length);
  const inputs = model.timeChannel ? [clock, ...features] : features;
  const bytes = decoded(model.weights);
  const workSize = 5 * model.hidden + (2 * model.blocks + 1) * model.lanes;
  runtime.clear(bytes.length + 4 * (steps * inputs.length + workSize + model.outputs));
  const weights = runtime.array(Uint8Array, bytes);
  const input = runtime.array(Float32Array, steps * inputs.length);
  const work = runtime.array(Float32Array, workSize);
  const result = runtime.array(Float32Array, model.outputs);
  for (let at = 0; at < input.length; ++at) input[at] = inputs[at % inputs.length][Math.floor(at / inputs.length)];
  runtime.exports.runLinoss(weights.byteOffset, model.hidden, model.lanes, model.blocks, input.byteOffset, steps,
    inputs.length, Number(forecasts), work.byteOffset, result.byteOffset, model.outputs);
  return Array.from(result);
}

/**
 * @param {Runtime} runtime @param {Signal} signal Prepared.
 * @returns {number[]} Probabilities, or values in the data's units.
 */
function predict(runtime, signal) {
  const outputs = outputsOf(runtime, featuresOf(signal));
  if (!outputs.every(Number.isFinite)) throw new Error("the model overflows on such large values");
  if (!classifies) {
    const reference = forecasts ? signal[model.targetChannel].at(-1) : model.targetMean;
    return outputs.map((output) => reference + output * model.targetDeviation);
  }
  const largest = Math.max(...outputs);
  const odds = outputs.map((logit) => Math.exp(logit - largest));
  const total = odds.reduce((sum, each) => sum + each);
  return odds.map((each) => each / total);
}

/**
 * What a reader should know before trusting the answer.
 * @param {Signal} whole @param {Signal} signal @returns {string[]}
 */
function cautions(whole, signal) {
  const steps = whole[0].length;
  const notes = [];
  const gaps = whole.flatMap((values) => values.slice(-signal[0].length)).filter(Number.isNaN).length;
  if (forecasts && steps > model.length) notes.push(`The last ${model.length} of ${steps} steps are used.`);
  const filling = forecasts ? "with the value before" : "by interpolation";
  if (gaps > 0) notes.push(`Filled ${counted(gaps, "gap")} ${filling}.`);
  if (!forecasts && (steps > model.length || 2 * steps < model.length))
    notes.push(`This has ${counted(steps, "step")}, and the longest series in training had ${model.length}.`);
  if (featuresOf(signal).some((values) => meanOf(values.map(Math.abs)) > 8))
    notes.push("These values lie far outside those of training, so the answer means little.");
  return notes;
}
