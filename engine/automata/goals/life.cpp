#include "engine/automata/goals/life.h"

#include <fmt/format.h>

#include "engine/automata/goal.h"

namespace kiln::automata {
namespace {

struct LifeSettings {
  std::string rule = "B3/S23";
  bool operator==(const LifeSettings&) const = default;
};

Fields describeLife(OwnSettings& own) {
  return {Field::text({"task.rule", "Rule", "Births and survivals by the number of live neighbours, such as B3/S23."},
                      own.as<LifeSettings>().rule)
              .essential()};
}

/// Steps boards that are [batch, cells] on the device.
class Generations {
 public:
  Generations(const LifeRule& rule, const Grid& grid) {
    // A cell's own state weighs 9 and its neighbours' 1, so that their sum indexes the outcomes.
    const auto cells = static_cast<int>(grid.cells());
    std::vector<int32_t> neighbours;
    std::vector<float> weights;
    for (int which = 0; which < neighbourhood; ++which) {
      const float weight = which == centre ? 9 : 1;
      for (int cell = 0; cell < cells; ++cell) {
        neighbours.push_back(grid.neighbour(cell, which));
        weights.push_back(neighbours.back() < 0 ? 0 : weight);
      }
    }
    std::vector<float> outcomes(18);
    for (int i = 0; i < 18; ++i) outcomes[i] = rule.next(i >= 9, i % 9) ? 1 : 0;
    neighbours_ = constant(Array::ofInts({neighbourhood, cells}, neighbours));
    weights_ = constant(Array({neighbourhood, cells}, weights));
    outcomes_ = constant(Array({18}, outcomes));
  }

  [[nodiscard]] Tensor after(const Tensor& boards) const {
    return gather(outcomes_, cast(sum(gather(boards, neighbours_, 1) * weights_, 1), DType::I32));
  }

 private:
  Tensor neighbours_ = zeros({});
  Tensor weights_ = zeros({});
  Tensor outcomes_ = zeros({});
};

class Life final : public Goal {
 public:
  using Goal::Goal;

  [[nodiscard]] Problems check() const override {
    Problems problems;
    if (!LifeRule::parse(text()))
      problems.push_back({"task.rule", fmt::format("\"{}\" is not a Life-like rule such as B3/S23", text())});
    if (task().start != Start::Random)
      problems.push_back({"task.start", "a Life-like rule is learned from random starts"});
    if (task().asynchronous())
      problems.push_back({"task.fire_rate", "a Life-like rule updates every cell, so the fire rate must be 1"});
    return problems;
  }

  [[nodiscard]] Lesson lesson(const Tensor& start, const RandomKey& /*key*/) const override {
    const Grid grid = trainingGrid();
    const int scoredSteps = settings().scoredSteps;
    const Generations generations(rule(), grid);
    std::vector<Tensor> scored;
    Tensor boards = reshape(select(start, 0, 0), {-1, grid.cells()});
    for (int step = 1; step <= task().steps; ++step) {
      boards = generations.after(boards);
      if (step > task().steps - scoredSteps) scored.push_back(boards);
    }
    return {start, reshape(stack(scored), {scoredSteps, 1, -1, grid.height, grid.width})};
  }

  [[nodiscard]] std::optional<LifeRule> trueRule() const override { return rule(); }

  /// One step of one channel is decided by the 512 neighbourhoods.
  [[nodiscard]] std::shared_ptr<const Exam> exam(int modelChannels) const override {
    if (task().steps > 1 || modelChannels > 1) return nullptr;
    const BitPlanes next = Oracle(*this, everyBoardGrid).targetOf(State(everyBoard()));
    return std::make_shared<Exam>(Exam{.reported = {everyBoardGrid, everyBoard(), 1, next}, .isWholeTask = true});
  }

 private:
  [[nodiscard]] const std::string& text() const { return task().own.as<LifeSettings>().rule; }
  [[nodiscard]] LifeRule rule() const { return LifeRule::parse(text()).value_or(LifeRule{}); }
};

}  // namespace

GoalKind lifeKind() {
  return {.name = "life",
          .purpose = "to follow a Life-like rule",
          .defaults = OwnSettings::of(LifeSettings()),
          .describe = describeLife,
          .make = make<Life>};
}

}  // namespace kiln::automata
