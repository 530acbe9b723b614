#include "tests/support/exports.h"

#include <QDate>

#include "engine/base/text.h"
#include "engine/experiment/presets.h"
#include "engine/models/model_file.h"
#include "tests/support/devices.h"
#include "tests/support/experiments.h"
#include "tests/support/process.h"
#include "tests/support/suite.h"

namespace kiln::test {

Path exportedFile(const TensorFile& model, ModelFormat format, const std::string& name) {
  Path file = scratchFolder() / (name + "." + modelFormats.at(static_cast<size_t>(format)).suffix);
  replaceFile(file, exportModel(model, sharedDevice("cpu"), format, false, file).content);
  return file;
}

QString shell(const Path& folder, const QString& command) {
  Process process("sh", {"-c", command}, {}, folder);
  const int status = process.status();
  return process.out + process.errors + (status == 0 ? "" : QString(" [status %1]").arg(status));
}

TensorFile brieflyTrained(const std::string& preset, std::vector<std::string> overrides) {
  overrides.insert(overrides.begin(), "train.iterations=60");
  const Experiment experiment = loadExperiment(presetFile(preset), overrides);
  Trainer trainer(makeTask(experiment, newDevice("cpu")), experiment.train);
  trainToEnd(trainer);
  return trainer.task().model();
}

std::vector<std::vector<double>> predicted(const TensorFile& model, const Path& data) {
  const Path folder = scratchFolder();
  model.write(folder / "model.safetensors");
  Cli command({"predict", (folder / "model.safetensors").c_str(), data.c_str(), "--device=cpu", "--out",
               (folder / "out.csv").c_str()});
  if (command.status() != 0) throw Error(command.errors.toStdString());
  const int outputs = data::Schema::fromJson(model.text("schema"), "").outputs();
  const std::string table = readFile(folder / "out.csv");
  const std::vector<std::string_view> lines = split(trimmed(table), '\n');
  const bool dated = lines.front().ends_with(",after_time");
  std::vector<std::vector<double>> rows;
  for (const std::string_view line : std::span(lines).subspan(1)) {
    std::vector<std::string_view> cells = split(line, ',');
    if (dated) cells.pop_back();
    rows.emplace_back();
    for (const std::string_view cell : std::span(cells).last(outputs)) rows.back().push_back(parseReal(cell).value());
  }
  return rows;
}

double largestDifference(const std::vector<double>& found, const std::vector<double>& expected) {
  if (found.empty() || found.size() != expected.size()) return INFINITY;
  double largest = 0;
  for (size_t at = 0; at < found.size(); ++at) {
    if (std::isnan(found[at] - expected[at])) return INFINITY;
    largest = std::max(largest, std::abs(found[at] - expected[at]));
  }
  return largest;
}

std::string sampleSeries(const std::string& third) {
  const std::array<std::string, 3> classes{"slow", "fast", third};
  std::string text = third.empty() ? "@targetLabel true\n@data\n" : "@classLabel true\n@data\n";
  for (int index = 0; index < 24; ++index) {
    const double pace = 0.3 + 0.5 * (index % 3) + 0.01 * index;
    for (int channel = 0; channel < 2; ++channel) {
      std::vector<std::string> cells;
      for (int step = 0; step < 16 - index % 4; ++step) {
        const bool isGap = index % 2 == 1 && (step + index + 3 * channel) % 7 < 2;
        cells.push_back(isGap ? "?"
                              : std::to_string(40 * channel + (1 + 4 * channel) * std::sin(pace * step + channel)));
      }
      text += joined(cells, ",") + ":";
    }
    text += (third.empty() ? std::to_string(100 + 10 * pace) : classes.at(index % 3)) + "\n";
  }
  return text;
}

std::string sampleLog(double middle) {
  constexpr std::array skies{"clear", "rain", "snow"};
  std::string text = "day,wind,sky,level\n";
  for (int day = 0; day < 90; ++day) {
    const std::string wind = day < 2 || day % 11 == 0 ? "" : std::to_string(5 + day * day % 7);
    const std::string sky = day % 13 == 8 ? "" : skies.at(day / 2 % 3);
    const std::string level = day % 17 == 4 ? "" : std::to_string(middle + 2 * std::sin(0.6 * day) + day / 2 % 3);
    text += joined({QDate(2024, 1, 1).addDays(day).toString(Qt::ISODate).toStdString(), wind, sky, level}, ",") + "\n";
  }
  return text;
}

}  // namespace kiln::test
