#include "engine/models/logic_ca/model/rule.h"
#include "engine/models/logic_ca/rollout/rollout.h"

namespace kiln::logic_ca {
namespace {

/// Takes one step at a time, so that memory does not grow with the steps.
class SoftStepper final : public automata::Stepper {
 public:
  SoftStepper(Device& device, const std::shared_ptr<const Wiring>& wiring, const Array& logits, const Grid& grid)
      : grid_(grid),
        state_({wiring->channels, grid.batch, grid.height, grid.width}),
        fire_({1, grid.batch, grid.height, grid.width}),
        program_(compile(device, wiring, logits)) {}

  void step(automata::State& state, std::span<const uint64_t> fire) override {
    BitPlanes mask(1, grid_.cells());
    std::ranges::copy(fire, mask.plane(0).begin());
    program_.set(state_, state.toArray(state.channels(), grid_));
    program_.set(fire_, Array(fire_.shape(), mask.toFloats(1)));
    program_.run();
    state = automata::State(program_.output());
  }

 private:
  Program compile(Device& device, const std::shared_ptr<const Wiring>& wiring, const Array& logits) const {
    const Tensor coefficients = constant(device.eval(softCoefficients(constant(logits))));
    return device.compile({select(rollout(wiring, grid_.boundary, 1, coefficients, state_, fire_), 0, 1)});
  }

  Grid grid_;
  Input state_;
  Input fire_;
  Program program_;
};

/// Each gate is the blend of all operations that its logits stand for.
class SoftRule final : public automata::Automaton {
 public:
  explicit SoftRule(const Rule& rule) : Automaton(rule), wiring_(rule.wiring), logits_(rule.logits) {}

  [[nodiscard]] int channels() const override { return wiring_->channels; }
  [[nodiscard]] bool isDiscrete() const override { return false; }

  [[nodiscard]] std::unique_ptr<automata::Stepper> stepper(const Grid& grid, int /*wanted*/,
                                                           const automata::Workplace& place) const override {
    return std::make_unique<SoftStepper>(place.device, wiring_, logits_, grid);
  }

 private:
  std::shared_ptr<const Wiring> wiring_;
  Array logits_;
};

}  // namespace

std::shared_ptr<const automata::Automaton> Rule::softForm() const { return std::make_shared<SoftRule>(*this); }

}  // namespace kiln::logic_ca
