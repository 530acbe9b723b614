const mostListed = 1000;

/** Each has a deviation near 1. @type {Record<string, (angle: number, progress: number) => number>} */
const waves = {
  "Sine wave": (angle) => Math.SQRT2 * Math.sin(angle),
  "Square wave": (angle) => (Math.sin(angle) < 0 ? -1 : 1),
  "Chirp": (angle, progress) => Math.SQRT2 * Math.sin(angle * progress),
  "Noise": () => Math.sqrt(12) * (Math.random() - 0.5),
};

/** @returns {string} */
function introduction() {
  const channels = model.channels.length > 1 ? ` in ${model.channels.length} channels` : "";
  const steps = `${counted(model.length, "step")}${channels}`;
  const horizon = counted(model.outputs, "more step");
  const tasks = {
    classify: `reads a series of about ${steps}, and tells which of ${model.classes.length} classes it belongs to`,
    regress: `reads a series of about ${steps}, and estimates ${model.target}`,
    forecast: `reads the last ${steps} of a series, and forecasts ${model.target} for ${horizon}`,
  };
  return `This trained model ${tasks[model.goal]}. Try a series, or give it your own: nothing leaves this page.`;
}

/** As strong as the training data. @param {string} name @returns {Series} */
function generated(name) {
  const cycles = (model.length / 2.2) ** element("frequency").valueAsNumber;
  const hertz = (cycles / model.length) * model.rate;
  element("cycles").value = model.hears ? `${Math.round(hertz)} Hz` : cycles.toFixed(1);
  const waveAt = (step) => waves[name]((2 * Math.PI * cycles * step) / model.length, step / model.length);
  const signal = model.channels.map(({ mean, deviation, words }) =>
    Array.from({ length: model.length }, (_, step) => (words.length > 0 ? 0 : mean + deviation * waveAt(step))));
  return { signal, notes: ["This series is generated, and may be unlike anything that the model was trained on."] };
}

/** JSON spells a gap as null. @param {Record<string, any>} example @returns {Series} */
function restored(example) {
  const withGaps = (values) => values.map((value) => value ?? NaN);
  return { ...example, signal: example.signal.map(withGaps), ahead: example.ahead && withGaps(example.ahead) };
}

/** The list of series to try, and the answer for the chosen one. */
class Bench {
  /** @param {Runtime} runtime */
  constructor(runtime) {
    this.runtime = runtime;
    /** @type {WeakMap<HTMLOptionElement, () => Series>} */
    this.sources = new WeakMap();
    /** Counts the user's inputs, so that a slow file cannot replace a later one. */
    this.inputs = 0;
  }

  /** @param {string} group @param {[string, () => Series][]} entries @returns {void} */
  list(group, entries) {
    element(group).replaceChildren();
    element(group).hidden = entries.length === 0;
    for (const [name, source] of entries) {
      const option = new Option(name);
      this.sources.set(option, source);
      element(group).append(option);
    }
  }

  /** @returns {void} */
  answer() {
    const option = element("series").selectedOptions[0];
    element("echo").textContent = "";
    element("tuning").hidden = option.parentElement !== element("waves") || option.text === "Noise";
    try {
      const series = this.sources.get(option)();
      const signal = prepared(series.signal);
      showAnswer(series, signal, predict(this.runtime, signal));
    } catch (error) {
      showRefusal(`${option.text} cannot be used: ${error.message.replace(/\.$/, "")}.`);
    }
  }

  /** @param {string} name @param {() => Series[] | Promise<Series[]>} read @returns {Promise<void>} */
  async take(name, read) {
    const input = ++this.inputs;
    let entries;
    try {
      const all = await read();
      const nameOf = (index) => (all.length > 1 ? `${name}, ${index + 1} of ${all.length}` : name);
      entries = all.slice(0, mostListed).map((series, index) => [nameOf(index), () => series]);
    } catch (error) {
      entries = [[name, () => { throw error; }]];
    }
    if (input !== this.inputs) return;
    this.list("own", entries);
    element("series").selectedIndex = 0;
    this.answer();
    // On a phone, the answer itself is out of sight of the field.
    const outcome = element("error").textContent || `Answer: ${element("answer").textContent}`;
    if (entries.length > 0) element("echo").textContent = outcome;
  }

  /** @returns {Promise<void>} */
  paste() {
    const text = element("text").value;
    return this.take("The pasted text", () => (text.trim() === "" ? [] : readText(text)));
  }

  /** @param {File | undefined} file @returns {Promise<void>} */
  async open(file) {
    if (!file) return;
    // Otherwise choosing the same file again would be no change.
    element("file").value = "";
    element("text").value = "";
    await this.take(file.name, () => readFile(file));
  }
}

launch(introduction(), (runtime) => {
  const bench = new Bench(runtime);
  const nameOf = (example, index) => `Example ${index + 1}${classifies ? `: ${example.label}` : ""}`;
  bench.list("examples", model.examples.map((example, index) => [nameOf(example, index), () => restored(example)]));
  bench.list("waves", Object.keys(waves).map((name) => [name, () => generated(name)]));
  element("layout").append(...layoutInWords().map((sentence) => created("p", {}, sentence)));
  const sampleRow = (value) => wantedColumns.map((_, index) => model.channels[index]?.words[0] ?? value).join(",");
  element("text").placeholder = [wantedColumns.join(","), sampleRow("0.25"), sampleRow("1.5"), "…"].join("\n");

  element("series").onchange = () => bench.answer();
  element("frequency").oninput = () => bench.answer();
  element("text").oninput = () => bench.paste();
  element("file").onchange = () => bench.open(element("file").files[0]);
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = (event) => {
    if (event.dataTransfer.files.length === 0) return;
    event.preventDefault();
    bench.open(event.dataTransfer.files[0]);
  };
  element("series").selectedIndex = 0;
  bench.answer();
});
