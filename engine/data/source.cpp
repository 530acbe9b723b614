#include "engine/data/source.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/base/text.h"
#include "engine/data/pictures/files.h"
#include "engine/io/folder_files.h"
#include "engine/io/idx.h"
#include "engine/io/npy.h"
#include "engine/io/tables/cells.h"

namespace kiln::data {
namespace {

std::vector<double> withAxesSwapped(const std::vector<double>& values, int64_t channels, int64_t steps) {
  std::vector<double> swapped(values.size());
  for (int64_t at = 0; at < std::ssize(values); ++at) {
    const int64_t within = at % (channels * steps);
    swapped[at - within + within % steps * channels + within / steps] = values[at];
  }
  return swapped;
}

Source readArray(const Path& path, const Reading& reading) {
  const StoredTensor stored = readNpy(path);
  const Shape& shape = stored.shape;
  Source source{path.string(), {}};
  if (shape.empty() || shape.size() > 3 || elementCount(shape) == 0)
    source.refuse("", fmt::format("has the shape {}, not [rows], [rows, columns] or [cases, steps, channels]; for "
                                  "pictures, set data.axes=pictures",
                                  toString(shape)));
  std::vector<double> values = finiteValues(stored, path);
  if (shape.size() < 3) {
    std::get<0>(source.content).push_back(Table::of(values, shape[0], source.name, reading.table));
    return source;
  }
  const bool open = reading.order == ArrayOrder::Auto && shape[2] > shape[1];
  const bool swapped = reading.order == ArrayOrder::ChannelsFirst || (open && shape[1] == 1);
  if (open && swapped)
    source.notes.push_back(fmt::format("the array is read as {} steps in 1 channel (data.axes)", shape[2]));
  if (open && !swapped) {
    source.notes.push_back(
        fmt::format("the array's axes look swapped: it is read as {0} steps in {1} channels, and "
                    "data.axes=channels_first gives {1} steps in {0} channels",
                    shape[1], shape[2]));
  }
  if (swapped) values = withAxesSwapped(values, shape[1], shape[2]);
  Cases cases{.channels = static_cast<int>(shape[swapped ? 1 : 2])};
  cases.setValues(values);
  for (int64_t index = 1; index <= shape[0]; ++index) cases.ends.push_back(index * shape[swapped ? 2 : 1]);
  cases.labels.resize(shape[0]);
  source.content = std::move(cases);
  return source;
}

void addLabelColumn(Table& table, const std::vector<std::string>& labels) {
  Column column{"label", true};
  std::map<std::string, int32_t> codes;
  for (const std::string& label : labels) {
    const std::optional<double> number = tables::numberIn(label);
    column.numbers.push(number.value_or(std::nan("")));
    column.numeric = column.numeric && (number || label.empty());
    const auto [entry, isNew] = codes.try_emplace(label, static_cast<int32_t>(codes.size()));
    if (isNew) column.words.push_back(label);
    column.codes.push_back(label.empty() ? -1 : entry->second);
  }
  table.columns.push_back(std::move(column));
}

/// Folders such as train and test part the data, and are no classes.
void refusePartsAsClasses(const Path& folder, const std::vector<Path>& files) {
  std::set<std::string> outer;
  std::set<std::string> inner;
  for (const Path& file : files) {
    const Path below = file.lexically_relative(folder).parent_path();
    if (below.empty()) return;
    if (!tables::isAmong(lowerCase(below.begin()->string()),
                         {"train", "training", "test", "testing", "val", "valid", "validation", "dev"}))
      return;
    outer.insert(below.begin()->string());
    if (below.has_parent_path()) inner.insert(std::next(below.begin())->string());
  }
  if (inner.empty()) return;
  throw InputError(
      {{"data.train",
        fmt::format("has two levels of folders, {} and within them {}; give the training folder as "
                    "data.train and the test folder as data.test",
                    joined({outer.begin(), outer.end()}, " and "), joined({inner.begin(), inner.end()}, ", ")),
        folder.string()}});
}

/// Its first folder, or its name without a number at the end.
std::string labelOfPath(const Path& below) {
  if (below.has_parent_path()) return below.begin()->string();
  const std::string stem = below.stem().string();
  const size_t last = stem.find_last_not_of("0123456789-_ .()");
  return last == std::string::npos ? stem : stem.substr(0, last + 1);
}

Source readLogs(const Path& folder, const Reading& reading) {
  Source source{folder.string(), {}};
  std::vector<Table>& logs = std::get<0>(source.content);
  for (const Path& file : filesBelow(folder, tableSuffixes())) {
    if (tables::isAmong(lowerCase(file.stem().string()), {"readme", "license", "licence", "notes"}))
      source.notes.push_back(fmt::format("left out the file {}", source.shortName(file)));
    else
      logs.push_back(Table::read(file, reading.table));
  }
  if (logs.empty()) source.refuse("", "holds no WAV files or other sounds, no pictures and no tables");
  const auto holdsLabels = [&](const Column& column) {
    return isCalledLabel(column) || (!column.numeric && !logs[0].isTime(column) && column.distinct().size() > 1);
  };
  source.labelledByPath = std::ranges::none_of(logs[0].columns, holdsLabels);
  if (!source.labelledByPath) return source;
  for (Table& log : logs) addLabelColumn(log, std::vector(log.rows(), labelOfPath(source.shortName(log.source))));
  return source;
}

Source readContent(const Path& path, const Reading& reading) {
  if (holdsPictures(path, reading)) {
    Source source{path.string(), {}};
    if (isFolderOfPictures(path)) refusePartsAsClasses(path, learnableFiles(path));
    source.content = readPictures(path, reading, source.notes);
    return source;
  }
  if (hasSuffix(path, {".npy"}) && !holdsNpyRecords(path)) return readArray(path, reading);
  if (hasSuffix(path, {".ts"})) return {path.string(), parseTs(readFile(path, 1 << 30), path.string())};
  Source source{path.string(), {}};
  if (std::error_code ignored; is_directory(path, ignored)) {
    refusePartsAsClasses(path, learnableFiles(path));
    if (filesBelow(path, soundSuffixes()).empty()) return readLogs(path, reading);
  } else if (!hasSuffix(path, soundSuffixes())) {
    std::get<0>(source.content).push_back(Table::read(path, reading.table));
    return source;
  }
  source.content = readSounds(path, reading.table.rate, source.notes);
  return source;
}

}  // namespace

bool isCalledLabel(const Column& column) {
  const std::vector<std::string> words = tables::wordsIn(column.name);
  return std::ranges::any_of(words, [](const std::string& word) {
    return tables::isAmong(word, {"label", "labels", "class", "target", "activity", "gesture", "exercise"});
  });
}

std::span<const Table> Source::tables() const {
  const auto* all = std::get_if<std::vector<Table>>(&content);
  return all ? std::span(*all) : std::span<const Table>();
}

std::string Source::shortName(const Path& file) const {
  return (file == name ? file.filename() : file.lexically_relative(name)).string();
}

void Source::refuse(const std::string& key, const std::string& message) const {
  throw InputError({{key, message, name}});
}

Source readSource(const Path& path, const Path& labels, const Reading& reading) {
  Source source = readContent(path, reading);
  const Path labelFile = labels.empty() && isIdx(path) ? idxLabelsBeside(path) : labels;
  if (labelFile.empty()) return source;
  if (auto* cases = std::get_if<Cases>(&source.content)) {
    cases->labels = readLabels(labelFile, cases->ends.size(), source.name, source.notes);
    return source;
  }
  if (source.tables().size() > 1)
    source.refuse("data.train_labels", "is a folder of logs, whose labels cannot be kept in one file");
  Table& table = std::get<0>(source.content)[0];
  addLabelColumn(table, readLabels(labels, table.rows(), source.name, source.notes));
  return source;
}

}  // namespace kiln::data
