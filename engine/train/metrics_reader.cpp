#include "engine/train/metrics_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <system_error>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/io/encoding.h"

namespace kiln {

MetricsReader::MetricsReader(Path file) : file_(std::move(file)), stream_(file_, std::ios::binary) {
  if (!stream_) throw InputError(file_.string(), "cannot be read: " + std::generic_category().message(errno));
  std::string heading;
  std::getline(stream_, heading);
  if (heading.find('\0') != std::string::npos) throw InputError(file_.string(), "is not UTF-8 text; save it as CSV");
  if (const size_t first = heading.find_first_of(",;\t"); first != std::string::npos) separator_ = heading[first];
  heading = plain(toUtf8(std::move(heading)));
  for (const std::string_view name : split(heading, ',')) columns_.emplace_back(name);
  if (columns_.size() <= lossColumn || columns_[iterationColumn] != "iteration")
    throw InputError(file_.string(), "does not begin with the columns iteration, seconds and loss");
}

void MetricsReader::requireColumns(const std::vector<std::string>& wanted) const {
  if (columns_ != wanted) throw InputError(file_.string(), "does not have the columns " + joined(wanted, ","));
}

std::string MetricsReader::plain(std::string line) const {
  std::erase_if(line, [](char letter) { return letter == '\r' || letter == '"'; });
  if (separator_ == ',') return line;
  std::ranges::replace(line, ',', '.');
  std::ranges::replace(line, separator_, ',');
  return line;
}

bool MetricsReader::next(int complete) {
  stream_.clear();
  for (std::string raw; std::getline(stream_, raw);) {
    if (stream_.eof() && iteration_ >= complete) {
      stream_.clear();
      stream_.seekg(-std::ssize(raw), std::ios::cur);
      return false;
    }
    ++lineNumber_;
    raw = plain(std::move(raw));
    if (raw.find_first_not_of(", ") == std::string::npos) continue;
    line_ = std::move(raw);
    ++iteration_;
    return true;
  }
  return false;
}

MetricRow MetricsReader::row() const {
  std::optional<MetricRow> parsed = parseMetricRow(line_, columns_.size());
  if (parsed && (*parsed)[iterationColumn] == iteration_) return std::move(*parsed);
  throw InputError(
      {{"", fmt::format("is damaged: it should hold iteration {}", iteration_), file_.string(), lineNumber_}});
}

}  // namespace kiln
