#include "engine/io/tables/column.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/io/tables/cells.h"

namespace kiln::tables {
namespace {

std::pair<double, std::string> labelKey(const std::string& label) {
  const std::optional<double> number = numberIn(label);
  return number ? std::pair(*number, std::string()) : std::pair(HUGE_VAL, label);
}

}  // namespace

std::vector<double>& Numbers::wide() {
  if (isWide_) return wide_;
  isWide_ = true;
  wide_.reserve(narrow_.capacity());
  wide_.assign(narrow_.begin(), narrow_.end());
  narrow_ = std::vector<float>();
  return wide_;
}

void Numbers::set(size_t row, double value) {
  if (holdsAsFloat(value))
    narrow_[row] = static_cast<float>(value);
  else
    wide()[row] = value;
}

Numbers::Summary Numbers::summary() const {
  Summary summary;
  for (size_t row = 0; row < size(); ++row) {
    const double value = (*this)[row];
    if (value < summary.least) summary.least = value;
    if (value > summary.most) summary.most = value;
    if (std::isnan(value)) ++summary.missing;
  }
  return summary;
}

std::vector<double> Numbers::all() const {
  return isWide_ ? wide_ : std::vector<double>(narrow_.begin(), narrow_.end());
}

size_t Column::gaps() const {
  size_t count = 0;
  for (size_t row = 0; row < numbers.size(); ++row) count += isGap(row) ? 1 : 0;
  return count;
}

bool Column::isEmpty() const {
  for (size_t row = 0; row < numbers.size(); ++row) {
    if (!isGap(row)) return false;
  }
  return true;
}

std::string Column::text(size_t row) const {
  if (codeAt(row) >= 0) return words[codes[row]];
  const double value = numbers[row];
  if (std::isnan(value)) return {};
  if (const auto spelled = spellings.find(value); spelled != spellings.end()) return spelled->second;
  const auto narrow = static_cast<float>(value);
  return narrow == value && std::abs(value) < 1e7 ? fmt::format("{}", narrow) : fmt::format("{}", value);
}

std::vector<std::string> Column::texts() const {
  std::vector<std::string> cells(numbers.size());
  for (size_t row = 0; row < cells.size(); ++row) cells[row] = text(row);
  return cells;
}

std::vector<std::string> Column::distinct() const { return sortedLabels(texts()); }

bool Column::counts() const {
  size_t known = 0;
  double before = 0;
  for (size_t row = 0; numeric && row < numbers.size(); ++row) {
    if (std::isnan(numbers[row])) continue;
    if (known > 0 && numbers[row] != before + 1) return false;
    before = numbers[row];
    ++known;
  }
  return known >= 8;
}

void Column::use(Notes& into) const {
  if (fault) throw InputError({*fault});
  into.insert(into.end(), notes.begin(), notes.end());
}

bool sameLabel(const std::string& a, const std::string& b) { return a == b || labelKey(a) == labelKey(b); }

std::vector<std::string> sortedLabels(const std::vector<std::string>& labels) {
  std::map<std::pair<double, std::string>, std::string> sorted;
  std::set<std::string_view> seen{""};
  for (const std::string& label : labels) {
    if (seen.insert(label).second) sorted.emplace(labelKey(label), label);
  }
  std::vector<std::string> spellings;
  spellings.reserve(sorted.size());
  for (auto& entry : sorted) spellings.push_back(std::move(entry.second));
  return spellings;
}

}  // namespace kiln::tables
