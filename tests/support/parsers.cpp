#include "tests/support/parsers.h"

#include <algorithm>
#include <stdexcept>
#include <tuple>

#include "app/library/devices.h"
#include "engine/automata/automaton.h"
#include "engine/base/text.h"
#include "engine/data/dataset.h"
#include "engine/io/grid_files.h"
#include "engine/io/pattern.h"
#include "engine/io/picture.h"
#include "engine/io/recording.h"
#include "engine/models/model_file.h"
#include "engine/models/supervised/model.h"
#include "engine/runs/run_records.h"
#include "engine/runs/sweep.h"
#include "tests/support/sounds.h"

namespace kiln::test {
namespace {

using namespace std::string_literals;

std::string fixture(const std::string& name) { return readFile(KILN_SOURCE_DIR "/tests/fixtures/format-1/" + name); }

/// Its checksum is renamed, which would otherwise refuse every mutation.
std::string uncheckedModel(const std::string& run) {
  std::string content = readFile(KILN_SOURCE_DIR "/tests/fixtures/format-2/" + run + "/model.safetensors");
  return content.replace(content.find("\"checksum\""), 2, "\"_");
}

/// Two labels, with one of several kinds of time.
std::string logOf(const std::string& headings, const std::string& before, const std::string& after) {
  std::string text = headings + "\n";
  for (int row = 10; row < 58; ++row)
    text += before + std::to_string(row) + after + std::to_string(row * row % 7) + (row / 12 % 2 ? ",sit\n" : ",run\n");
  return text;
}

/// For one of several readers of the same bytes.
bool succeeds(const std::function<void()>& action) {
  try {
    action();
    return true;
  } catch (const InputError&) {
    return false;
  }
}

void requireOneOf(std::initializer_list<bool> outcomes) {
  if (std::ranges::count(outcomes, true) == 0) throw InputError("", "every reader refused it");
}

void readPattern(const Path& file) {
  const Pattern pattern = parsePattern(readFile(file), "");
  if (pattern.cells.size() < 100'000 && parsePattern(toRle({pattern.cells, ""}), "").cells != pattern.cells)
    throw std::logic_error("a pattern does not come back from RLE");
}

void readData(const Path& file) {
  const data::Source source = data::readSource(file);
  data::Settings settings;
  settings.window = 3;
  const auto loads = [&](const data::Form& form) {
    return succeeds([&] {
      const data::Schema schema = makeDataset(source, settings, form).schema;
      if (!succeeds([&] { data::Schema::fromJson(schema.toJson(), ""); }))
        throw std::logic_error("a schema cannot be read back");
    });
  };
  requireOneOf({loads({.sequential = true}), loads({.encoding = data::Encoding::Thermometer})});
}

void readTable(const Path& file) {
  requireOneOf({succeeds([&] { readRecording(file); }), succeeds([&] { readData(file); })});
}

void readAnyModel(const Path& file) {
  const TensorFile stored = readModel(file);
  Device cpu = openDevice("cpu", {.threads = 1});
  if (!familyOf(stored).about().isAutomaton) {
    supervised::Model::fromFile(stored, cpu);
    return;
  }
  const std::shared_ptr<const automata::Automaton> automaton = automatonIn(stored);
  std::ignore = automaton->run(cpu, Array({DType::F32, {automaton->channels(), 1, 3, 3}}), {.steps = 1});
}

void readExperiment(const Path& file) {
  const Experiment experiment = loadExperiment(file);
  replaceFile(file, toToml(experiment, file.parent_path()), Durability::Cached);
  if (!succeeds([&] { loadExperiment(file); })) throw std::logic_error("an experiment cannot be read back");
}

/// The files of a run or a sweep, separated by form feeds.
void readRecords(const Path& file) {
  const std::string content = readFile(file);
  std::vector<std::string_view> parts = split(content, '\f');
  parts.resize(4);
  const RunFolder run(file.parent_path());
  for (const auto& [path, text] : {std::pair{run.summaryFile(), parts[0]},
                                   {run.metricsFile(), parts[1]},
                                   {run.eventsFile(), parts[2]},
                                   {run.path() / "sweep.json", parts[3]},
                                   {run.experimentFile(), ""},
                                   {run.checkpointFile(), ""}})
    replaceFile(path, text, Durability::Cached);
  const RunRecords runs = readRuns({run.path()});
  std::ignore = Comparison(runs).table(run.path());
  bandOf(runs, "loss");
  requireOneOf({succeeds([&] { Sweep::open(run.path()); }), succeeds([&] { std::ignore = run.readEvents(); }),
                succeeds([&] { std::ignore = run.readSummary(); })});
}

/// Seeds, a variation, and overrides, a line each.
void readOptions(const Path& file) {
  const std::string content = readFile(file);
  const std::vector<std::string_view> lines = split(content, '\n');
  std::vector<std::string> words(lines.begin(), lines.end());
  words.resize(std::max<size_t>(words.size(), 2));
  requireOneOf({succeeds([&] { parseSeeds(words[0]); }), succeeds([&] { variantsOf({}, {words[1]}); }),
                succeeds([&] { overridden({}, {words.begin() + 2, words.end()}, ""); })});
}

std::string npy(const std::string& type, const std::string& rest) {
  const std::string header = "{'descr': '" + type + "', 'fortran_order': " + rest + ", }";
  std::string content = "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header;
  for (int i = 0; i < 96; ++i) content += static_cast<char>(i * i % 7);
  return content;
}

std::string npyRecords() {
  const std::string header =
      "{'descr': [('a\\xe9', '>i2'), (\"it's\", '|u1'), ('label', '|S1')], 'fortran_order': False, 'shape': (24,), }";
  std::string content = "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header;
  for (int row = 0; row < 24; ++row)
    content += {0, static_cast<char>(row * row % 7), static_cast<char>(row % 5), "xy"[row % 2]};
  return content;
}

std::string turnedPicture() {
  return readFile(KILN_SOURCE_DIR "/resources/targets/boat_16.png")
      .insert(33,
              "\0\0\0\x1a"
              "eXIfMM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0CRC."s);
}

}  // namespace

std::vector<Parser> parsers() {
  const std::string layer = R"({"layers": [{"gates": [{"op": 6, "wire_a": 0, "wire_b": 1}]}]})";
  return {
      {"pattern",
       "a.rle",
       readPattern,
       {"#C glider\nx = 3, y = 3, rule = B3/S23:T8,8\nbo$2bo$3o!\n", "!Name: glider\n.O\n..O\nOOO\n"}},
      {"table",
       "a.csv",
       readTable,
       {"Title\n\nx;\"a \"\"b\"\"\";label\r\n1,5;red;a\r\n-2;blue;b\r\nNA;red;a\r\n4;blue;b\r\n5;red;a\r\n6;red;b\r\n",
        "t,v\n1,2\n2,\n3,5\n4,1\n5,2\n6,7\n7,3\n8,1\n9,4\n10,2\n",
        "\xff\xfex\0\t\0y\0\n\0"
        "1\0\t\0"
        "2\0\n\0"
        "3\0\t\0"
        "5\0\n\0"s}},
      {"log",
       "a.csv",
       readTable,
       {logOf("time (ms),x,activity", "1", "0,"), logOf("stamp,x,label", "2024-02-29T23:59:", ".5+01:00,"),
        logOf("# Sample rate: 50 Hz\nDate,Time,subject,x,label", "13/02/2024,11:", ":00 PM,a,")}},
      {"sound", "a.wav", [](const Path& file) { readRecording(file); }, {toneFile(64, 8)}},
      {"series",
       "a.ts",
       readData,
       {"# note\n@dimensions 2\n@equalLength false\n@classLabel true a b\n@data\n1,?,3:4,5,6:a\n5,3:1,2:b\n1,2:3,4:a\n",
        "@targetlabel true\n@data\n1,2:0.5\n3,4:1.5\n"}},
      {"array",
       "a.npy",
       readData,
       {npy(">i2", "True, 'shape': (12, 4)"), npy("<f4", "False, 'shape': (1, 12, 2)"),
        npy("|b1", "False, 'shape': (96,)"), npyRecords()}},
      {"idx",
       "a-idx3-ubyte",
       [](const Path& file) { data::readSource(file); },
       {"\0\0\x08\x03\0\0\0\x02\0\0\0\x02\0\0\0\x03"s + "abcdefghijkl",
        "\0\0\x08\x04\0\0\0\x01\0\0\0\x01\0\0\0\x02\0\0\0\x04"s + "abcdefgh"}},
      {"picture_array",
       "a.npy",
       [](const Path& file) { fitPicture(readPicture(file), 5, 7); },
       {npy("|u1", "True, 'shape': (4, 6, 4)")}},
      {"picture", "a.png", [](const Path& file) { fitPicture(readPicture(file), 5, 7); }, {turnedPicture()}},
      {"model",
       "a.safetensors",
       readAnyModel,
       {fixture("automaton/model.safetensors"), fixture("linoss/model.safetensors"),
        fixture("network/model.safetensors")}},
      {"picture_model",
       "a.safetensors",
       readAnyModel,
       {uncheckedModel("living"), uncheckedModel("neural"), uncheckedModel("classifier")}},
      {"log_model", "a.safetensors", readAnyModel, {uncheckedModel("log")}},
      {"logicars",
       "a.json",
       readAnyModel,
       {R"({"channels": 1, "perception": {"kernels": [)" + layer + R"(]}, "update": )" + layer + "}"}},
      {"experiment",
       "a.toml",
       readExperiment,
       {toToml({}, "."), fixture("linoss/experiment.toml"),
        "[model]\nkind = \"network\"\nlayers = \"linear 8, dropout 0.1, sigmoid, logic 16, groupsum\"\n",
        "[task]\nkind = \"picture\"\ncolour = true\nwidth = 4\nheight = 2\npixels = '''\nR#\n.C\n'''\n",
        "[task]\nkind = \"life\"\nrule = \"B36/S23\"\n"}},
      {"records",
       "parts",
       readRecords,
       {fixture("automaton/summary.json") + '\f' + fixture("automaton/metrics.csv") +
        "\f{\"iteration\": 2, \"text\": \"restarted\"}\n\f" + fixture("sweep/sweep.json")}},
      {"options",
       "lines",
       readOptions,
       {"1..4,9\nmodel.perceive=[8,4,2],[8,4]\ntrain.rate=0.5\ntask.boundary=Periodic"}}};
}

bool accepts(const Parser& parser, std::string_view content, const Path& folder) {
  replaceFile(folder / parser.fileName, content, Durability::Cached);
  return succeeds([&] { parser.read(folder / parser.fileName); });
}

}  // namespace kiln::test
