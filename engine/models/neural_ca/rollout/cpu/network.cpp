#include "engine/models/neural_ca/rollout/cpu/network.h"

#include <algorithm>

#include "engine/base/numbers.h"

namespace kiln::neural_ca {
namespace {

using enum cpu::Product::Kind;

/// The rows past the block's cells hold what earlier cells left. Their results are never read.
int inFours(int cells) { return static_cast<int>(roundUp(cells, 4)); }

}  // namespace

Rows::Rows(int rows, int columns)
    : rows_(rows), columns_(columns), stride_(columns | widthUnit), lines_(rows * stride_ / widthUnit) {}

void Rows::load(const float* values) {
  for (int index = 0; index < rows_; ++index) std::copy_n(values + int64_t{index} * columns_, columns_, row(index));
}

void Rows::clear() { std::ranges::fill(lines_, Line{}); }

void Rows::addTo(float* values) const {
  for (int index = 0; index < rows_; ++index) {
    for (int column = 0; column < columns_; ++column) values[index * columns_ + column] += row(index)[column];
  }
}

Network::Network(const RolloutShape& shape)
    : inputs_(shape.inputs()),
      units_(shape.hidden),
      channels_(shape.channels),
      perceived_(blockCells, inputs_),
      hidden_(blockCells, units_),
      updates_(blockCells, channels_) {}

void Network::computeHidden(const Rows& layer, int rows) {
  multiply_({Relu, hidden_.written(), perceived_.read(), layer.read(), rows, inputs_, units_, layer.row(inputs_)});
}

void Network::forward(const Layers& layers, int cells) {
  const int rows = inFours(cells);
  computeHidden(layers.hidden, rows);
  multiply_({Plain, updates_.written(), hidden_.read(), layers.output.read(), rows, units_, channels_,
             layers.output.row(units_)});
}

void Network::backward(const ReverseLayers& layers, int cells, Layers& sums) {
  const int rows = inFours(cells);
  computeHidden(layers.hidden, rows);
  multiply_({Added, sums.output.written(), hidden_.read(), updates_.read(), units_, cells, channels_});
  multiply_({SumOfRows, {sums.output.row(units_), 0}, {}, updates_.read(), 1, cells, channels_});
  multiply_({PastRelu, hidden_.written(), updates_.read(), layers.outputTransposed.read(), rows, channels_, units_});
  multiply_({Added, sums.hidden.written(), perceived_.read(), hidden_.read(), inputs_, cells, units_});
  multiply_({SumOfRows, {sums.hidden.row(inputs_), 0}, {}, hidden_.read(), 1, cells, units_});
  multiply_({Plain, perceived_.written(), hidden_.read(), layers.hiddenTransposed.read(), rows, units_, inputs_});
}

}  // namespace kiln::neural_ca
