#include "engine/models/neural_ca/model/stepper.h"

#include <algorithm>

#include "engine/base/numbers.h"
#include "engine/base/thread_pool.h"
#include "engine/models/neural_ca/rollout/cpu/world.h"

namespace kiln::neural_ca {
namespace {

RolloutShape shapeOfOneStep(const Rule& rule, const Grid& grid) {
  const auto widened = [](int width) { return static_cast<int>(roundUp(width, widthUnit)); };
  return {rule.dynamics(), grid, widened(rule.channels()), widened(rule.hidden()), 1, false};
}

class HostStepper final : public automata::Stepper {
 public:
  HostStepper(const Rule& rule, const Grid& grid)
      : channels_(rule.channels()),
        roundedChannels_(rule.rounds ? rule.scoredChannels : 0),
        shape_(shapeOfOneStep(rule, grid)),
        layers_(shape_),
        world_(shape_),
        cells_(static_cast<size_t>(shape_.cellsOfAGrid()) * shape_.channels),
        fire_(shape_.cellsOfAGrid()) {
    const int filters = shape_.dynamics.filters();
    const int hidden = rule.hidden();
    for (int input = 0; input < filters * channels_; ++input) {
      std::copy_n(&rule.weights[0].floats()[static_cast<size_t>(input) * hidden], hidden,
                  layers_.hidden.row(input % filters * shape_.channels + input / filters));
    }
    std::ranges::copy(rule.weights[1].floats(), layers_.hidden.row(shape_.inputs()));
    for (int unit = 0; unit < hidden; ++unit)
      std::copy_n(&rule.weights[2].floats()[static_cast<size_t>(unit) * channels_], channels_,
                  layers_.output.row(unit));
    std::ranges::copy(rule.weights[3].floats(), layers_.output.row(shape_.hidden));
  }

  void step(automata::State& state, std::span<const uint64_t> fire) override {
    const FlushDenormals flushing;
    const std::span<const float> before = state.values().floats();
    Array next(state.values().type());
    const std::span<float> after = next.floats();
    const int64_t cells = shape_.cellsOfAGrid();
    const int64_t plane = shape_.grid.cells();
    for (int64_t first = 0; first < plane; first += cells) {
      for (int64_t cell = 0; cell < cells; ++cell) {
        fire_[cell] = static_cast<float>(fire[(first + cell) / 64] >> (first + cell) % 64 & 1U);
        for (int channel = 0; channel < channels_; ++channel)
          cells_[cell * shape_.channels + channel] = before[channel * plane + first + cell];
      }
      world_.begin(cells_.data());
      world_.step(layers_, fire_.data(), {});
      for (int channel = 0; channel < channels_; ++channel) {
        for (int64_t cell = 0; cell < cells; ++cell)
          after[channel * plane + first + cell] = finished(channel, cells_[cell * shape_.channels + channel]);
      }
    }
    state = automata::State(std::move(next));
  }

 private:
  [[nodiscard]] float finished(int channel, float value) const {
    if (roundedChannels_ == 0) return value;
    return channel < roundedChannels_ && value > 0.5F ? 1 : 0;
  }

  int channels_;
  int roundedChannels_;
  RolloutShape shape_;
  Layers layers_;
  World world_;
  std::vector<float> cells_;
  std::vector<float> fire_;
};

}  // namespace

std::unique_ptr<automata::Stepper> makeStepper(const Rule& rule, const Grid& grid) {
  return std::make_unique<HostStepper>(rule, grid);
}

}  // namespace kiln::neural_ca
