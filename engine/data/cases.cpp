#include "engine/data/cases.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "engine/base/error.h"
#include "engine/base/numbers.h"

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

std::span<const uint8_t> Cases::pixelsOf(int index) const {
  const auto each = static_cast<size_t>(picture.pixels()) * channels;
  return std::span(*pixels).subspan(index * each, each);
}

std::span<const float> Cases::targetsOf(int index) const {
  const size_t each = targets.size() / ends.size();
  return std::span(targets).subspan(index * each, each);
}

int64_t Cases::gaps() const {
  return std::ranges::count_if(values, [](float value) { return std::isnan(value); });
}

std::string Cases::nameOf(int index) const {
  if (places.empty()) return fmt::format("case {}", index + 1);
  const Place& place = places[index];
  std::string name = parts[place.part].file;
  if (!parts[place.part].group.empty()) name += ", " + parts[place.part].group;
  if (place.firstLine != place.lastLine)
    name += fmt::format(", lines {} to {}", place.firstLine, place.lastLine);
  else if (place.firstLine > 0)
    name += fmt::format(", line {}", place.firstLine);
  else if (place.number > 0)
    name += fmt::format(", {} {}", place.end > place.start ? "up to row" : "case", place.number);
  return place.stamp.empty() ? name : name + ", at " + place.stamp;
}

void Cases::add(std::span<const float> series, std::string label, std::span<const float> wanted) {
  if (std::ssize(values) + std::ssize(series) > mostValues)
    throw InputError("data", "has more than the limit of 536 million values");
  values.insert(values.end(), series.begin(), series.end());
  ends.push_back(std::ssize(values) / channels);
  labels.push_back(std::move(label));
  targets.insert(targets.end(), wanted.begin(), wanted.end());
}

void Cases::setValues(std::span<const double> exact) {
  if (std::ssize(exact) > mostValues) throw InputError("data", "has more than the limit of 536 million values");
  std::vector<OriginFinder> finders(channels);
  for (size_t at = 0; at < exact.size(); ++at) finders[at % channels].see(exact[at]);
  origins.resize(channels);
  std::ranges::transform(finders, origins.begin(), &OriginFinder::origin);
  values.resize(exact.size());
  for (size_t at = 0; at < exact.size(); ++at) values[at] = static_cast<float>(exact[at] - origins[at % channels]);
}

void Cases::setPixels(std::vector<uint8_t> bytes) {
  ends.resize(bytes.size() / picture.pixels() / channels);
  for (int64_t index = 0; index < count(); ++index) ends[index] = (index + 1) * picture.pixels();
  labels.resize(ends.size());
  pixels = std::make_shared<const std::vector<uint8_t>>(std::move(bytes));
}

Cases Cases::sample(int most) const {
  std::map<std::string_view, std::vector<int>> byLabel;
  for (int index = 0; index < count(); ++index) byLabel[labels[index]].push_back(index);
  std::vector<int> chosen;
  for (size_t turn = 0; countOf(chosen) < std::min(most, count()); ++turn) {
    for (const auto& [label, indices] : byLabel) {
      if (turn < indices.size() && countOf(chosen) < most) chosen.push_back(indices[turn]);
    }
  }
  return subset(chosen);
}

Cases Cases::subset(std::span<const int> indices) const {
  Cases part{.channels = channels,
             .labelsAreNumbers = labelsAreNumbers,
             .rate = rate,
             .origins = origins,
             .targetOrigin = targetOrigin,
             .parts = parts,
             .picture = picture};
  for (const int index : indices) {
    if (!places.empty()) part.places.push_back(places[index]);
  }
  if (arePictures()) {
    std::vector<uint8_t> bytes;
    bytes.reserve(indices.size() * picture.pixels() * channels);
    for (const int index : indices) {
      bytes.insert(bytes.end(), pixelsOf(index).begin(), pixelsOf(index).end());
      part.labels.push_back(labels[index]);
      std::ranges::copy(targetsOf(index), std::back_inserter(part.targets));
    }
    part.setPixels(std::move(bytes));
    return part;
  }
  size_t size = 0;
  for (const int index : indices) size += series(index).size();
  part.values.reserve(size);
  for (const int index : indices) part.add(series(index), labels[index], targetsOf(index));
  return part;
}

}  // namespace kiln::data
