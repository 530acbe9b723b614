#include "engine/data/cases.h"

#include <algorithm>
#include <cmath>

#include "engine/base/error.h"

namespace kiln::data {

int Cases::longest() const {
  int most = 0;
  for (int index = 0; index < count(); ++index) most = std::max(most, length(index));
  return most;
}

int Cases::shortest() const {
  int least = longest();
  for (int index = 0; index < count(); ++index) least = std::min(least, length(index));
  return least;
}

std::span<const float> Cases::series(int index) const {
  return std::span(values).subspan((ends[index] - length(index)) * channels, int64_t{length(index)} * channels);
}

std::span<const float> Cases::targetsOf(int index) const {
  const size_t each = targets.size() / ends.size();
  return std::span(targets).subspan(index * each, each);
}

int64_t Cases::gaps() const {
  return std::ranges::count_if(values, [](float value) { return std::isnan(value); });
}

void Cases::add(std::span<const float> series, std::string label, std::span<const float> wanted) {
  if (std::ssize(values) + std::ssize(series) > mostValues)
    throw InputError("data", "has more than the limit of 536 million values");
  values.insert(values.end(), series.begin(), series.end());
  ends.push_back(std::ssize(values) / channels);
  labels.push_back(std::move(label));
  targets.insert(targets.end(), wanted.begin(), wanted.end());
}

Cases Cases::subset(std::span<const int> indices) const {
  Cases part{.channels = channels, .labelsAreNumbers = labelsAreNumbers, .rate = rate};
  for (const int index : indices) part.add(series(index), labels[index], targetsOf(index));
  return part;
}

}  // namespace kiln::data
