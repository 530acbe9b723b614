const mostLanes = 8;

/**
 * In plain digits, as many as matter beside a spread.
 * @param {number} value @param {number} spread @returns {string}
 */
function formatted(value, spread) {
  const decimals = Math.min(Math.max(2 - Math.floor(Math.log10(spread)), 0), 20);
  const options = { minimumFractionDigits: decimals, maximumFractionDigits: decimals, useGrouping: "min2" };
  return value.toLocaleString("en-US", options).replaceAll(",", "\u202f").replace("-", "−");
}

/** @param {number} share @returns {string} */
const percent = (share) => `${(100 * share).toFixed(1)}%`;
/** @param {number} value @returns {string} */
const inTargetUnits = (value) => formatted(value, model.targetDeviation);

/** @param {number[]} values @returns {[number, number]} */
function rangeOf(values) {
  const known = values.filter(Number.isFinite);
  return [known.reduce((a, b) => Math.min(a, b)), known.reduce((a, b) => Math.max(a, b))];
}

/** @param {string} tag @param {Record<string, string | number>} attributes @returns {SVGElement} */
function shape(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, `${value}`);
  return made;
}

/**
 * Steps and values to draw. A long series keeps the extremes of each stretch.
 * @param {number[]} values @returns {number[][]}
 */
function pointsOf(values) {
  const stride = Math.ceil(values.length / 1000);
  const points = [];
  for (let at = 0; at < values.length; at += stride) {
    const stretch = values.slice(at, at + stride).filter(Number.isFinite);
    if (stretch.length > 0) points.push(...rangeOf(stretch).map((value) => [at, value]));
  }
  return points;
}

/**
 * One channel's chart. Its labels are text beside the drawing, so they keep their size on any screen.
 * @param {number} index @param {number[]} values @param {Record<string, number[]>} sequels By style.
 * @param {number} height @returns {HTMLElement}
 */
function lane(index, values, sequels, height) {
  const { name, deviation, words } = model.channels[index];
  const [low, high] = rangeOf(values.concat(...Object.values(sequels)));
  const last = values.length - 1;
  const span = Math.max(last + (forecasts ? model.outputs : 0), 1);
  const heightOf = (value) => (high > low ? 92 - (84 * (value - low)) / (high - low) : 50);
  const chart = shape("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", height, "aria-hidden": "true" });
  const addLine = (style, first, part) => {
    const points = pointsOf(part).map(([at, value]) => `${2 + (96 * (first + at)) / span},${heightOf(value)}`);
    chart.append(shape("polyline", { class: style, points: points.join(" ") }));
  };
  addLine("seen", 0, values);
  for (const [style, sequel] of Object.entries(sequels)) addLine(style, last, [values[last], ...sequel]);
  const range = words.length > 0 ? listed(words) : `${formatted(low, deviation)} to ${formatted(high, deviation)}`;
  const caption = created("p", { className: "note" }, created("span", {}, name), created("span", {}, range));
  return created("div", { className: "lane" }, caption, chart);
}

/**
 * A forecast's own channel comes first.
 * @param {Series} series @param {Signal} signal @param {number[]} answers @returns {void}
 */
function showPlot(series, signal, answers) {
  const isTarget = (index) => forecasts && index === model.targetChannel;
  const order = [...signal.keys()].sort((a, b) => Number(isTarget(b)) - Number(isTarget(a))).slice(0, mostLanes);
  const lanes = order.map((index) => {
    if (isTarget(index)) return lane(index, signal[index], { truth: series.ahead ?? [], ahead: answers }, 200);
    return lane(index, signal[index], {}, forecasts ? 48 : Math.max(200 / order.length, 40));
  });
  const key = [counted(signal[0].length, "step")];
  if (signal.length > mostLanes) key.push(`${mostLanes} of ${signal.length} channels`);
  if (forecasts) key.push("the forecast is orange");
  if (series.ahead) key.push("what really followed is dotted");
  element("plot").replaceChildren(...lanes, created("p", { className: "note" }, `${key.join("; ")}.`));
}

/** @param {string} name @param {number} value @param {string} text @returns {HTMLTableRowElement} */
function addOutput(name, value, text) {
  const row = element("outputs").insertRow();
  row.insertCell().append(name);
  row.insertCell().append(created("data", { value }, text));
  return row;
}

/** @param {number[]} shares @param {string | undefined} label @returns {[string, string, string]} */
function showClasses(shares, label) {
  const ranking = [...shares.keys()].sort((a, b) => shares[b] - shares[a]);
  for (const index of ranking.slice(0, 10)) {
    const bar = created("div", { className: "bar" });
    bar.style.setProperty("--share", percent(shares[index]));
    addOutput(model.classes[index], shares[index], percent(shares[index])).insertCell().append(bar);
  }
  const truth = label === undefined ? "" : ` Its true label is ${quoted(label)}.`;
  const [best] = ranking;
  return ["The most likely class", model.classes[best], `The model gives it ${percent(shares[best])}.${truth}`];
}

/** @param {number[]} values @param {string | undefined} label @returns {[string, string, string]} */
function showNumbers(values, label) {
  const ahead = values.length > 1 ? values.slice(0, 100) : [];
  ahead.forEach((value, index) => addOutput(`${counted(index + 1, "step")} ahead`, value, inTargetUnits(value)));
  const question = `${forecasts ? "The next value" : "The estimate"} of ${model.target}`;
  const isKnown = numberPattern.test(label ?? "");
  return [question, inTargetUnits(values[0]), isKnown ? `The true value is ${inTargetUnits(Number(label))}.` : ""];
}

/** @param {Series} series @param {Signal} signal @param {number[]} answers @returns {void} */
function showAnswer(series, signal, answers) {
  showRefusal("");
  const label = series.label ?? series.ahead?.[0].toString();
  const [question, answer, verdict] = classifies ? showClasses(answers, label) : showNumbers(answers, label);
  element("question").textContent = question;
  element("answer").replaceChildren(created("data", { value: classifies ? answer : answers[0] }, answer));
  element("verdict").textContent = verdict;
  element("reading").textContent = [...(series.notes ?? []), ...cautions(series.signal, signal)].join(" ");
  showPlot(series, signal, answers);
  element("result").hidden = false;
}

/** Takes the old answer away. @param {string} message @returns {void} */
function showRefusal(message) {
  element("error").textContent = message;
  element("result").hidden = true;
  element("answer").replaceChildren();
  element("outputs").replaceChildren();
}
