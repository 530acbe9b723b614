#include "engine/data/split.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/base/numbers.h"
#include "engine/base/random.h"
#include "engine/base/text.h"

namespace kiln::data {

Splitter::Splitter(const Cases& cases, const Schema& schema, std::vector<int> usable, Split wanted,
                   const std::string& source)
    : cases_(cases),
      schema_(schema),
      remaining_(std::move(usable)),
      split_(wanted == Split::Auto ? usualSplit() : wanted) {
  if (split_ != Split::File && split_ != Split::Group) return;
  const Strata strata = strataFor(split_);
  if (std::ranges::any_of(strata, [](const auto& stratum) { return stratum.second.size() > 1; })) return;
  const char* advice =
      split_ == Split::File ? "split by time" : "name the column of groups in data.group, or split by time";
  throw InputError({{"data.split",
                     fmt::format("no {} can be held out, since the training would have no other like it; {}",
                                 split_ == Split::File ? "file" : "group", advice),
                     source}});
}

Split Splitter::usualSplit() const {
  if (schema_.goal == Goal::Forecast) return Split::Time;
  if (schema_.columns.empty()) return Split::Random;
  for (const Split split : {Split::Group, Split::File}) {
    if (std::ranges::all_of(strataFor(split), [](const auto& stratum) { return stratum.second.size() >= 3; }))
      return split;
  }
  return schema_.stride > 0 ? Split::Time : Split::Random;
}

/// Each class, and each series of a forecast, gives its own share. Units with several classes form a stratum together.
Splitter::Strata Splitter::strataFor(Split split) const {
  const auto classOf = [&](int index) { return schema_.goal == Goal::Classify ? cases_.labels[index] : ""; };
  Strata strata;
  if (split == Split::Random || split == Split::Time) {
    std::vector<int> indices = remaining_;
    if (split == Split::Time)
      std::ranges::stable_sort(indices, {}, [&](int index) { return cases_.places[index].step; });
    for (const int index : indices)
      strata[schema_.goal == Goal::Forecast ? std::to_string(cases_.places[index].part) : classOf(index)].push_back(
          {index});
    return strata;
  }
  std::map<std::string, Unit> units;
  for (const int index : remaining_) {
    const Provenance& part = cases_.parts[cases_.places[index].part];
    units[split == Split::File ? part.file : part.group].push_back(index);
  }
  for (auto& [name, unit] : units) {
    const bool pure = std::ranges::adjacent_find(unit, std::not_equal_to(), classOf) == unit.end();
    strata[pure ? classOf(unit[0]) : ""].push_back(std::move(unit));
  }
  return strata;
}

std::vector<int> Splitter::holdOut(double share) {
  Strata strata = strataFor(split_);
  const bool whole = split_ == Split::File || split_ == Split::Group;
  remaining_.clear();
  std::vector<int> held;
  Random random(0);
  for (auto& [name, units] : strata) {
    if (split_ == Split::Time)
      std::ranges::reverse(units);
    else
      random.shuffle(units);
    const int64_t wanted = std::max<int64_t>(std::lround(share * countOf(units)), whole && share > 0 ? 1 : 0);
    for (int64_t place = 0; place < std::ssize(units); ++place) {
      std::vector<int>& side = place < wanted && place + 1 < std::ssize(units) ? held : remaining_;
      side.insert(side.end(), units[place].begin(), units[place].end());
    }
  }
  std::ranges::sort(remaining_);
  std::ranges::sort(held);
  heldAny_ = heldAny_ || !held.empty();
  dropOverlaps(held);
  return held;
}

/// No step of a log is in a window on both sides, and no value of a forecast is a target on both.
void Splitter::dropOverlaps(const std::vector<int>& held) {
  const int reach = schema_.goal == Goal::Forecast ? schema_.horizon : schema_.stride > 0 ? schema_.length : 0;
  if (reach == 0) return;
  std::vector<int64_t> starts;
  for (const int index : held) starts.push_back(cases_.places[index].step);
  std::ranges::sort(starts);
  dropped_ += std::erase_if(remaining_, [&](int index) {
    const int64_t step = cases_.places[index].step;
    const auto next = std::ranges::upper_bound(starts, step - reach);
    return next != starts.end() && *next < step + reach;
  });
}

void Splitter::addNotes(Notes& notes) const {
  const char* how = split_ == Split::File            ? "whole files are held out"
                    : split_ == Split::Group         ? "whole groups are held out"
                    : schema_.goal == Goal::Classify ? "the latest cases of each class are held out"
                                                     : "the latest cases are held out";
  if (heldAny_ && split_ != Split::Random && schema_.goal != Goal::Forecast)
    notes.push_back(fmt::format("{} (data.split)", how));
  if (dropped_ > 0)
    notes.push_back(fmt::format("left out {} that would overlap those held out", counted(dropped_, "window")));
}

}  // namespace kiln::data
