#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "engine/circuit/life_rule.h"
#include "engine/models/logic_ca/model/settings.h"

namespace kiln::logic_ca {
namespace {

constexpr int64_t maxGates = 2'000'000;

void checkLayers(const std::string& key, const std::vector<int>& widths, int first, int64_t inputs, WiringStyle style,
                 Problems& problems) {
  for (int i = first; i < std::ssize(widths); ++i) {
    if (i > first) inputs = widths[i - 1];
    std::string fault;
    if (2 * int64_t{widths[i]} < inputs) {
      fault = fmt::format("too few to read its {} inputs; it needs at least {}", inputs, (inputs + 1) / 2);
    } else if (style == WiringStyle::Unique && widths[i] > distinctPairs(inputs)) {
      fault = fmt::format("but its {} inputs make only {} distinct pairs; use fewer gates or random wiring", inputs,
                          distinctPairs(inputs));
    }
    if (!fault.empty())
      problems.push_back(
          {.key = key, .message = fmt::format("layer {} has {} gates, {}", i + 1, widths[i], fault), .item = i});
  }
}

}  // namespace

Problems check(const ModelSettings& model) {
  Problems problems;
  if (model.perceive.front() != 8) {
    problems.push_back(
        {.key = "model.perceive", .message = "the first layer must have 8 gates, one for each neighbour", .item = 0});
  }
  checkLayers("model.perceive", model.perceive, 1, model.perceive.front(), model.wiring, problems);
  checkLayers("model.update", model.update, 0, model.updateInputs(), model.wiring, problems);
  if (model.update.back() != model.channels) {
    problems.push_back(
        {.key = "model.update",
         .message = fmt::format("the last layer has {} gates, but must have one for each of the {} channels",
                                model.update.back(), model.channels),
         .item = static_cast<int>(model.update.size()) - 1});
  }
  if (model.gateCount() > maxGates)
    problems.push_back(
        {"model.update", fmt::format("the model has {} gates; the limit is {}", model.gateCount(), maxGates)});
  return problems;
}

}  // namespace kiln::logic_ca
