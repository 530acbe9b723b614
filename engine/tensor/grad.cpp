#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "engine/base/numbers.h"
#include "engine/tensor/graph.h"
#include "engine/tensor/ops.h"

namespace kiln {
namespace {

using Key = std::pair<const Node*, int>;

Key keyOf(const Tensor& tensor) { return {tensor.node().get(), tensor.index()}; }

/// The float tensors that depend on any of `wrt`: only they need a gradient.
std::set<Key> activeTensors(const std::vector<std::shared_ptr<Node>>& order, const std::vector<Tensor>& wrt) {
  std::set<Key> active;
  for (const Tensor& tensor : wrt) {
    if (tensor.dtype() != DType::F32) failOp("grad", {tensor}, "integers have no gradient");
    active.insert(keyOf(tensor));
  }
  for (const auto& node : order) {
    if (std::ranges::none_of(node->inputs, [&](const Tensor& x) { return active.contains(keyOf(x)); })) continue;
    for (int index = 0; index < countOf(node->types); ++index) {
      if (node->types[index].dtype == DType::F32) active.insert({node.get(), index});
    }
  }
  return active;
}

}  // namespace

std::vector<Tensor> grad(const Tensor& loss, const std::vector<Tensor>& wrt) {
  if (loss.size() != 1 || loss.dtype() != DType::F32) failOp("grad", {loss}, "the loss must be a single float");
  const auto order = topologicalOrder({loss});
  const std::set<Key> active = activeTensors(order, wrt);
  std::map<Key, Tensor> gradients{{keyOf(loss), ones(loss.shape())}};
  const auto gradientOf = [&](const Tensor& tensor) {
    const auto found = gradients.find(keyOf(tensor));
    return found == gradients.end() ? zeros(tensor.shape()) : found->second;
  };
  const auto isActive = [&](const Tensor& tensor) { return active.contains(keyOf(tensor)); };

  for (const auto& node : std::views::reverse(order)) {
    std::vector<Tensor> outputs;
    outputs.reserve(node->types.size());
    for (int index = 0; index < countOf(node->types); ++index) outputs.emplace_back(node, index);
    if (std::ranges::none_of(node->inputs, isActive) ||
        std::ranges::none_of(outputs, [&](const Tensor& y) { return gradients.contains(keyOf(y)); })) {
      continue;
    }
    std::vector<Tensor> cotangents;
    std::ranges::transform(outputs, std::back_inserter(cotangents), gradientOf);
    const Gradients parts = node->op->vjp({node->inputs, outputs, cotangents});
    if (parts.size() != node->inputs.size())
      failOp(node->op->name(), node->inputs, "vjp must return one entry per input");
    for (size_t i = 0; i < parts.size(); ++i) {
      const Tensor& input = node->inputs[i];
      const std::optional<Tensor>& part = parts[i];
      if (!part || !isActive(input)) continue;
      if (part->type() != input.type()) {
        failOp(node->op->name(), node->inputs, fmt::format("vjp returned {} for input {}", toString(part->type()), i));
      }
      const auto [entry, first] = gradients.try_emplace(keyOf(input), *part);
      if (!first) entry->second = entry->second + *part;
    }
  }
  std::vector<Tensor> result;
  std::ranges::transform(wrt, std::back_inserter(result), gradientOf);
  return result;
}

Tensor grad(const Tensor& loss, const Tensor& wrt) { return grad(loss, std::vector{wrt}).front(); }

}  // namespace kiln
