/**
 * The page's one layout of text. Whatever departs from it is refused, by throwing an Error that says why.
 * @typedef {number[][]} Signal The values of each channel, in the data's units. A word is its number, and a gap NaN.
 * @typedef {{signal: Signal, name?: string, label?: string, ahead?: number[], notes?: string[]}} Series
 * @typedef {{text: string, number: number}} Line
 */

const numberPattern = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const gapPattern = /^(|\?|na|nan)$/i;
/** The headings that a table needs. */
const wantedColumns = model.rowsAreSeries ? model.columns : model.channels.map((channel) => channel.name);

/** @param {string} text @returns {string} */
const quoted = (text) => `“${text.length > 40 ? `${text.slice(0, 40)}…` : text}”`;
/** @param {string[]} names @returns {string} */
const listed = (names) => (names.length > 8 ? [...names.slice(0, 3), "…", names.at(-1)] : names).join(", ");
/** @param {string} cell @returns {boolean} */
const isValue = (cell) => numberPattern.test(cell.trim()) || gapPattern.test(cell.trim());

/** @param {string} cell @param {string} place @param {string[]} words @returns {number} */
function valueOf(cell, place, words = []) {
  if (words.includes(cell)) return words.indexOf(cell);
  if (gapPattern.test(cell)) return NaN;
  if (words.length > 0) throw new Error(`${place} holds ${quoted(cell)}, which is none of ${listed(words)}`);
  if (numberPattern.test(cell) && Number.isFinite(Number(cell))) return Number(cell);
  const hint = /\d[,.' ]\d/.test(cell) ? ". Write a decimal point, and no thousands separator" : "";
  throw new Error(`${place} holds ${quoted(cell)}, which is not a number${hint}`);
}

/** @param {Line} line @param {string} separator @returns {string[]} */
function cellsOf(line, separator) {
  const pattern = new RegExp(` *(?:"((?:[^"]|"")*)" *|([^"${separator}]*))(${separator}|$)`, "y");
  const cells = [];
  while (true) {
    const match = pattern.exec(line.text);
    if (!match) throw new Error(`line ${line.number} has a stray quotation mark`);
    cells.push((match[1]?.replaceAll('""', '"') ?? match[2]).trim());
    if (match[3] === "") return cells;
  }
}

/** @param {string[]} headings @param {string} name @returns {number} */
function columnOf(headings, name) {
  const folded = (text) => (headings.includes(name) ? text : text.toLowerCase());
  const isSame = (heading) => folded(heading) === folded(name);
  const count = headings.filter(isSame).length;
  if (count > 1) throw new Error(`${count} columns are named ${quoted(name)}`);
  if (count === 1) return headings.findIndex(isSame);
  throw new Error(`no column is named ${quoted(name)}. The first line must name ${listed(wantedColumns)}, ` +
    `but it holds ${listed(headings.map(quoted))}`);
}

/** A date as in 2024-01-31 or 20240131, with or without a clock, or a number. @param {string} cell @returns {number} */
function timeOf(cell) {
  const date = /^(\d{4})-?(0\d|1[0-2])-?([0-3]\d)([ T].*)?$/.exec(cell);
  if (!date) return /^\d{4}-\d\d$/.test(cell) ? Date.parse(cell) : Number(cell || NaN);
  const clock = date[4]?.slice(1) ?? "00:00";
  const zone = /^[\d:.]*$/.test(clock) ? "Z" : "";
  return Date.parse(`${date[1]}-${date[2]}-${date[3]}T${clock}${zone}`);
}

/**
 * A column of times is no input, but must not contradict the rows.
 * @param {string} name @param {string[]} cells @param {Line[]} lines @returns {string[]} Notes.
 */
function checkTime(name, cells, lines) {
  if (!/time|date|year|^t$/i.test(name) && !/^\d{4}-\d\d|^\d+[./]\d+[./]\d+/.test(cells[0])) return [];
  const times = cells.map(timeOf);
  const span = `${quoted(name)} goes from ${quoted(cells[0])} to ${quoted(cells.at(-1))}`;
  if (Number.isNaN(times[0])) return [`${span}; this page cannot check the order of such times.`];
  const steps = times.slice(1).map((time, row) => time - times[row]);
  const usual = steps.filter(Number.isFinite).sort((a, b) => a - b)[steps.length >> 1];
  if (usual < 0) throw new Error(`${quoted(name)} runs backward. Put the oldest row first`);
  const odd = steps.findIndex((step) => !(step > usual / 2 && step < usual * 1.5));
  if (odd < 0) return [`${span}.`];
  throw new Error(`${quoted(name)} goes from ${quoted(cells[odd])} to ${quoted(cells[odd + 1])} in line ` +
    `${lines[odd + 1].number}, which is no even step. Give each step one row, or remove that column`);
}

const atRate = model.rate > 0 ? ` at ${Number(model.rate.toPrecision(6))} Hz` : "";

/** @param {Line[]} lines @returns {Series[]} */
function readTable([heading, ...lines]) {
  const separator = ["\t", ";"].find((each) => heading.text.replace(/"[^"]*"/g, "").includes(each)) ?? ",";
  const headings = cellsOf(heading, separator);
  const columns = wantedColumns.map((name) => columnOf(headings, name));
  if (lines.length === 0) throw new Error("there are no rows under the headings");
  const rows = lines.map((line) => {
    const cells = cellsOf(line, separator);
    if (cells.length === headings.length) return cells;
    const hint = separator === "," && cells.length > headings.length ? ". A number may hold no comma" : "";
    throw new Error(`line ${line.number} has ${counted(cells.length, "cell")} under ` +
      `${counted(headings.length, "heading")}${hint}`);
  });
  const values = rows.map((cells, row) => columns.map((column, index) =>
    valueOf(cells[column], `line ${lines[row].number} of ${quoted(headings[column])}`, model.channels[index]?.words)));

  const others = headings.filter((_, column) => !columns.includes(column));
  const notes = [`Read by name: ${listed(wantedColumns)}.`];
  if (others.length > 0) notes.push(`Not used: ${listed(others.map(quoted))}.`);
  // A shorter series leaves the end of its row empty.
  const trimmed = (row) => row.slice(0, row.findLastIndex((value) => !Number.isNaN(value)) + 1);
  if (model.rowsAreSeries) return values.map((row) => ({ signal: [trimmed(row)], notes }));

  headings.forEach((name, column) => {
    if (!columns.includes(column)) notes.push(...checkTime(name, rows.map((row) => row[column]), lines));
  });
  if (model.readsWindows && rows.length > model.length) {
    throw new Error(`there are ${rows.length} rows, but this model judges one window of ${model.length}. ` +
      "Give it one window, or the whole log to kiln-cli predict");
  }
  notes.push(`The rows are taken as even steps${atRate}, oldest first.`);
  return [{ signal: columns.map((_, index) => values.map((row) => row[index])), notes }];
}

/**
 * As in a .ts file: commas between steps, and colons between channels and before a label.
 * @param {Line} line @returns {Series}
 */
function readLine(line) {
  const place = `line ${line.number}`;
  const parts = line.text.split(":").map((part) => part.split(",").map((cell) => cell.trim()));
  const label = parts.length > 1 && parts.at(-1).length === 1 ? parts.pop()[0] : undefined;
  if (parts.length !== model.channels.length)
    throw new Error(`${place} has ${counted(parts.length, "channel")}, but the model reads ${model.channels.length}`);
  if (parts.some((part) => part.length !== parts[0].length))
    throw new Error(`${place} has channels of different lengths`);
  if (!line.text.includes(":") && model.goal !== "forecast" && parts[0].length > model.length) {
    throw new Error(`${place} has ${parts[0].length} values, more than the ${model.length} of a series. ` +
      "If one is a label, put it last, after a colon");
  }
  const signal = parts.map((part, index) => part.map((cell) => valueOf(cell, place, model.channels[index].words)));
  return { signal, label: label === "?" ? undefined : label, notes: [`Read from ${place}.`] };
}

/** @param {string} text @returns {Series[]} */
function readText(text) {
  if (text.includes("\0")) throw new Error("this is not UTF-8 text. Save it as CSV");
  const texts = text.replace(/^\ufeff/, "").split(/\r\n|\r|\n/);
  const lines = texts.map((each, index) => ({ text: each, number: index + 1 }));
  const filled = lines.filter((line) => line.text.trim() !== "");
  const marker = filled.findIndex((line) => line.text.trim().toLowerCase() === "@data");
  const body = filled.slice(marker + 1);
  if (body.length === 0) throw new Error("there are no values");
  const firstCells = body[0].text.split(":")[0].split(",");
  const startsAsSeries = firstCells.length > 1 && firstCells.every(isValue);
  if (marker >= 0 || (startsAsSeries && (body.length === 1 || body[0].text.includes(":")))) return body.map(readLine);

  const hole = body.findIndex((line, index) => line.number !== body[0].number + index);
  if (hole >= 0) throw new Error(`line ${body[hole].number - 1} is empty. Remove it, or write ? for each gap`);
  if (model.channels.length > 1 || !isValue(body[0].text)) return readTable(body);
  const values = body.map((line) => valueOf(line.text.trim(), `line ${line.number}`));
  return [{ signal: [values], notes: ["Read as one column without a heading, oldest first."] }];
}

/** @param {File} file @returns {Promise<Series[]>} */
async function readFile(file) {
  if (file.size > 2 ** 25) throw new Error("it is larger than the 32 MiB that this page reads");
  if (!/\.(wav|flac)$/i.test(file.name)) return readText(await file.text());
  if (!model.hears) throw new Error("this model was not trained on sounds");
  const sound = await new OfflineAudioContext(1, 1, model.rate).decodeAudioData(await file.arrayBuffer());
  const tracks = Array.from({ length: sound.numberOfChannels }, (_, index) => sound.getChannelData(index));
  const mixed = Array.from(tracks[0], (_, at) => tracks.reduce((sum, track) => sum + track[at], 0) / tracks.length);
  return [{ signal: [mixed], notes: [`Mixed to one channel at ${model.rate} Hz by the browser.`] }];
}

/** What `readText` takes, in words. @returns {string[]} */
function layoutInWords() {
  const row = model.rowsAreSeries ? "each series" : `each step${atRate}, oldest first`;
  const colons = model.channels.length > 1 ? ", with colons between its channels" : "";
  return [
    `A table whose first line names ${listed(wantedColumns)}, with a row for ${row}. Other columns are not used.`,
    "Cells are separated by commas, semicolons or tabs. Numbers have a decimal point and no thousands separator. " +
      "A gap is empty or ?.",
    `Or a series on one line${colons}, as in a .ts file.${model.hears ? " Or a WAV file." : ""}`,
  ];
}
