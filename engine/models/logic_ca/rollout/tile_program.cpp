#include "engine/models/logic_ca/rollout/tile_program.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "engine/base/numbers.h"

namespace kiln::logic_ca {
namespace {

/// Hands out the row that was given back last.
class RowStack {
 public:
  explicit RowStack(int taken) : rows_(taken) {}

  [[nodiscard]] int rows() const { return rows_; }
  void giveBack(int row) { free_.push_back(row); }
  int take() {
    if (free_.empty()) return rows_++;
    const int row = free_.back();
    free_.pop_back();
    return row;
  }

 private:
  int rows_;
  std::vector<int> free_;
};

}  // namespace

TileProgram::Layer TileProgram::addLayer(std::span<const Wire> wires, int inputs, int firstGate) {
  // Inputs are the vertices of a graph and gates its edges. Going to the lowest neighbour keeps reads in order.
  std::vector<std::set<std::pair<int, int>>> edges(inputs);  // (other input, gate)
  for (int gate = 0; gate < countOf(wires); ++gate) {
    edges[wires[gate].a].emplace(wires[gate].b, gate);
    edges[wires[gate].b].emplace(wires[gate].a, gate);
  }
  Layer layer{countOf(gates), countOf(wires), {}};
  std::vector<bool> written(inputs);
  const auto write = [&](int input) {
    const bool before = written[input];
    written[input] = true;
    return before;
  };
  const auto walk = [&](int at) {
    for (bool first = true; !edges[at].empty(); first = false) {
      const auto [next, gate] = *edges[at].begin();
      edges[at].erase({next, gate});
      edges[next].erase({at, gate});
      gates.push_back({at, next, gate, first, false, write(at), false});
      origins.push_back({firstGate + gate, wires[gate].a != at});
      at = next;
    }
    gates.back().endsTrail = true;
    gates.back().addsToB = write(at);
  };
  // Starting where an odd number of edges meet gives the fewest trails.
  for (int input = 0; input < inputs; ++input) {
    if (edges[input].size() % 2 == 1) walk(input);
  }
  for (int input = 0; input < inputs; ++input) {
    while (!edges[input].empty()) walk(input);
    if (!written[input]) layer.unread.push_back(input);
  }
  widest = std::max(widest, layer.width);
  return layer;
}

TileProgram::TileProgram(const Wiring& wiring)
    : channels(wiring.channels),
      kernels(wiring.kernels),
      perceiveDepth(countOf(wiring.perceive)),
      updateInputs(wiring.updateInputs()),
      widest(updateInputs) {
  for (int kernel = 0; kernel < kernels; ++kernel) {
    for (const Wiring::Layer& from : wiring.perceive) {
      const int first = kernel * from.width;
      Layer& layer = perceive.emplace_back(
          addLayer(std::span(from.wires).subspan(first, from.width), from.inputs, from.firstGate + first));
      const std::span own = std::span(gates).subspan(layer.begin);
      if (&from == &wiring.perceive.back()) {  // Straight into the update's inputs.
        for (Gate& gate : own) gate.out = gate.out * kernels + kernel;
      }
      if (&from == &wiring.perceive.front()) {  // All kernels add to one neighbourhood's gradient.
        for (Gate& gate : own) gate.addsToA = gate.addsToB = true;
        layer.unread.clear();
      }
      if (kernel == 0) kernelRows += from.width;
    }
  }
  for (const Wiring::Layer& from : wiring.update) {
    update.push_back(addLayer(from.wires, from.inputs, from.firstGate));
    updateRows += from.width;
  }
  reuseValueRows();
  reuseGradientRows();
}

// The last layer's outputs keep their rows.
void TileProgram::reuseValueRows() {
  valueGates = gates;
  RowStack stack(updateInputs);
  std::vector<int> inputRows(updateInputs);
  std::iota(inputRows.begin(), inputRows.end(), 0);
  for (const Layer& layer : update) {
    const std::span own = std::span(valueGates).subspan(layer.begin, layer.width);
    std::vector<int> readsLeft(inputRows.size());
    for (const Gate& gate : own) {
      ++readsLeft[gate.a];
      ++readsLeft[gate.b];
    }
    for (const int input : layer.unread) stack.giveBack(inputRows[input]);
    const auto read = [&](int input) {
      if (--readsLeft[input] == 0) stack.giveBack(inputRows[input]);
      return inputRows[input];
    };
    std::vector<int> outputRows(layer.width);
    for (Gate& gate : own) {
      gate.a = read(gate.a);
      gate.b = read(gate.b);
      if (&layer == &update.back()) continue;
      outputRows[gate.out] = stack.take();
      gate.out = outputRows[gate.out];
    }
    inputRows = std::move(outputRows);
  }
  valueRows = stack.rows();
}

// The last layer's outputs keep their rows, and so do the first layer's inputs.
void TileProgram::reuseGradientRows() {
  gradientGates = gates;
  RowStack stack(0);
  std::vector<int> outputRows;
  for (int index = countOf(update) - 1; index >= 0; --index) {
    Layer& layer = update[index];
    std::vector<int> inputRows(index > 0 ? update[index - 1].width : 0);
    const auto write = [&](int input, bool adds) {
      if (index == 0) return input;
      if (!adds) inputRows[input] = stack.take();
      return inputRows[input];
    };
    for (int& input : layer.unread) input = write(input, false);
    for (Gate& gate : std::span(gradientGates).subspan(layer.begin, layer.width)) {
      if (&layer != &update.back()) {
        gate.out = outputRows[gate.out];
        stack.giveBack(gate.out);
      }
      gate.a = write(gate.a, gate.addsToA);
      if (gate.endsTrail) gate.b = write(gate.b, gate.addsToB);
    }
    outputRows = std::move(inputRows);
  }
  gradientRows = stack.rows();
}

}  // namespace kiln::logic_ca
