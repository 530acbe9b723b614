#include "engine/runs/inputs.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <fstream>

#include "engine/base/checksum.h"
#include "engine/base/text.h"
#include "engine/data/pictures/files.h"
#include "engine/io/folder_files.h"
#include "engine/train/run_folder.h"

namespace kiln {
namespace {

constexpr uintmax_t largestCopy = 64 << 20;

struct InputRecord {
  std::string path;  ///< Where it was when it was stored, unless it was copied.
  std::string checksum;
};

void addContent(Checksum& sum, const Path& file) {
  std::ifstream stream(file, std::ios::binary);
  std::string block(1 << 20, '\0');
  while (stream) {
    stream.read(block.data(), std::ssize(block));
    sum.add(std::string_view(block).substr(0, stream.gcount()));
  }
  if (!stream.eof()) throw InputError(file.string(), "cannot be read: " + std::generic_category().message(errno));
}

/// Of a folder, it covers the names and the content of the files that Kiln can learn from.
std::string inputChecksum(const Path& input) {
  Checksum sum;
  for (const Path& file : learnableFiles(input)) {
    if (file != input) sum.add(file.lexically_relative(input).string());
    addContent(sum, file);
  }
  return sum.text();
}

std::map<std::string, InputRecord> readRecords(const Path& folder) {
  const Path file = folder / run_files::inputs;
  std::map<std::string, InputRecord> records;
  if (!isThere(file)) return records;
  try {
    const nlohmann::json json = nlohmann::json::parse(readFile(file));
    for (const auto& [key, record] : json.items()) records[key] = {record.value("path", ""), record.at("crc32")};
  } catch (const nlohmann::json::exception& error) {
    throw InputError(file.string(), std::string("is damaged: ") + error.what());
  }
  return records;
}

void requireInputsThere(const Path& folder, const Experiment& experiment) {
  Problems problems;
  for (const auto& [key, input] : inputsOf(experiment)) {
    if (isThere(input)) continue;
    problems.push_back(
        {key, fmt::format("{} is no longer there; give its new place with --set {}=PATH", input.string(), key),
         folder.string()});
  }
  if (!problems.empty()) throw InputError(problems);
}

/// A run from before tables had a time took each row as it came, and must go on with the same cases.
std::vector<std::string> earlierReading(const Path& file) {
  const std::string text = isThere(file) ? readFile(file) : "";
  const auto has = [&](const char* part) { return text.find(part) != std::string::npos; };
  if (!has("\ntrain = ") || !has("\nhorizon = ") || has("\ncases = ")) return {};
  return {"data.cases=rows", "data.time=none"};
}

}  // namespace

std::map<std::string, Path> inputsOf(const Experiment& experiment) {
  Experiment copy = experiment;
  copy.data = withLabelFiles(copy.data);
  std::map<std::string, Path> inputs;
  for (const Field& field : describe(copy)) {
    const std::string name = toString(field.get());
    if (field.kind == Field::Kind::File && field.applies && !name.empty()) inputs[field.about.key] = name;
  }
  return inputs;
}

void storeExperiment(const Experiment& experiment, const Folder& folder) {
  const Path place = std::filesystem::absolute(folder.path()).lexically_normal();
  Experiment stored = experiment;
  stored.automatic.clear();
  const Fields fields = describe(stored);
  nlohmann::json records = nlohmann::json::object();
  for (const auto& [key, input] : inputsOf(experiment)) {
    records[key]["crc32"] = inputChecksum(input);
    std::error_code hasNoSize;  // As a folder has none.
    const bool isLarge = std::filesystem::file_size(input, hasNoSize) > largestCopy;
    if (hasNoSize || (isLarge && input.parent_path() != experiment.scratch)) {
      records[key]["path"] = input.string();
      continue;
    }
    const std::string copy = key + input.extension().string();
    if (input != place / copy) folder.replace(copy, readFile(input));
    findField(fields, key)->put((place / copy).string());
  }
  if (records.empty())
    folder.remove(run_files::inputs);
  else
    folder.replace(run_files::inputs, records.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
  folder.replace(run_files::experiment, toToml(stored, place));
}

Experiment loadStoredExperiment(const Path& folder, const std::vector<std::string>& overrides, bool checked) {
  const Path file = folder / run_files::experiment;
  std::vector<std::string> all = earlierReading(file);
  for (const auto& [key, record] : readRecords(folder)) {
    if (record.path.empty() || !isThere(record.path)) continue;
    const auto inputs = inputsOf(loadExperiment(file, {}, false));
    if (inputs.contains(key) && !isThere(inputs.at(key))) all.push_back(key + "=" + record.path);
  }
  all.insert(all.end(), overrides.begin(), overrides.end());
  if (checked) requireInputsThere(folder, loadExperiment(file, all, false));
  return loadExperiment(file, all, checked);
}

std::map<std::string, std::string> storedChecksums(const Path& folder) {
  std::map<std::string, std::string> sums;
  for (const auto& [key, record] : readRecords(folder)) sums[key] = record.checksum;
  return sums;
}

std::vector<std::string> changedInputs(const Path& folder, const Experiment& experiment) {
  const std::map<std::string, std::string> sums = storedChecksums(folder);
  std::vector<std::string> keys;
  for (const auto& [key, input] : inputsOf(experiment)) {
    if (sums.contains(key) && isThere(input) && sums.at(key) != inputChecksum(input)) keys.push_back(key);
  }
  return keys;
}

void requireStoredInputs(const Path& folder, const Experiment& experiment) {
  requireInputsThere(folder, experiment);
  const std::map<std::string, Path> inputs = inputsOf(experiment);
  Problems problems;
  for (const std::string& key : changedInputs(folder, experiment)) {
    problems.push_back({key,
                        fmt::format("{} holds other data than this was begun with, and their results must not be "
                                    "mixed; put the data back, or start anew in another folder",
                                    inputs.at(key).string()),
                        folder.string()});
  }
  if (!problems.empty()) throw InputError(problems);
}

}  // namespace kiln
