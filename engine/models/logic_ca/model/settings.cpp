#include "engine/models/logic_ca/model/settings.h"

#include <numeric>
#include <utility>

#include "engine/base/numbers.h"

namespace kiln::logic_ca {
namespace {

int64_t total(const std::vector<int>& widths) { return std::accumulate(widths.begin(), widths.end(), int64_t{0}); }

Fields describeModel(ModelSettings& model) {
  return {
      Field::integer(
          {"model.channels", "Channels", "Bits of state in each cell. Those that are not scored are free memory."},
          model.channels, 1, 1024),
      Field::integer({"model.kernels", "Kernels", "How many small circuits look at each channel's 3×3 neighbourhood."},
                     model.kernels, 1, 256),
      Field::integers({"model.perceive", "Perception layers",
                       "The gates in each layer of a kernel. The first has 8, one for each neighbour."},
                      model.perceive, 1, 256),
      Field::integers({"model.update", "Update layers",
                       "The gates in each layer of the update circuit. The last has one for each channel."},
                      model.update, 1, 65536),
      Field::choice({"model.wiring", "Wiring", "Distinct pairs of near neighbours, or shuffled inputs."}, model.wiring,
                    {"unique", "random"}),
      Field::flag({"model.wiring_per_kernel", "Wire each kernel",
                   "Give each kernel its own wiring, so that they start out seeing different neighbours."},
                  model.wiringPerKernel),
      Field::choice(
          {"model.gates", "Gate form",
           "What is trained: a logit for each of the 16 operations, or a number for each row of the truth table, "
           "through a sigmoid or a sine."},
          model.gates, gateFormNames()),
      Field::real({"model.temperature", "Temperature", "The logits are divided by this; below 1, gates decide sooner."},
                  model.temperature, 0.01, 100),
      Field::real({"model.pass_logit", "Pass-through logit",
                   "Every gate starts with this logit on passing its first input, and 0 on the rest."},
                  model.passLogit, 0, 50)
          .when(model.gates != GateForm::Sine),
  };
}

Fields describeTraining(ModelSettings& model, const automata::Settings& settings) {
  const automata::GoalKind& goal = *settings.task.kind;
  const bool followsARule = !goal.drawsPattern && !goal.bringsStarts;
  const bool hasFewCases = settings.hasOneCase() || (followsARule && settings.task.steps == 1 && model.channels == 1);
  return {
      Field::real({"train.gumbel_noise", "Gumbel noise", "The scale of fresh noise on the logits in each iteration."},
                  model.gumbelNoise, 0, 100),
      Field::real({"train.mend_below", "Mend below",
                   "When less than this share of the hard circuit's values is wrong, correct them with unused gates. "
                   "It needs a synchronous task with a fixed start, or Life."},
                  model.mendBelow, 0, 1)
          .when(hasFewCases),
  };
}

}  // namespace

int64_t ModelSettings::gateCount() const { return kernels * total(perceive) + total(update); }
int64_t ModelSettings::gatesPerCell() const { return int64_t{channels} * kernels * total(perceive) + total(update); }

Fields describe(ModelSettings& model, const automata::Settings& settings) {
  Fields fields = describeModel(model);
  std::ranges::move(describeTraining(model, settings), std::back_inserter(fields));
  return fields;
}

int64_t trainingBytes(const automata::Settings& settings, const ModelSettings& model, int batch) {
  const int64_t cells = int64_t{batch} * settings.task.height * settings.task.width;
  // Each state, and two gradients and their padding at each; what cells send their neighbours; the fire masks.
  const int64_t perCell = model.channels * (4 * int64_t{settings.longestRollout() + 1} + neighbourhood + 1 +
                                            2 * ceilDiv(settings.pool, batch)) +
                          settings.longestRollout() + 20;
  const int64_t perGate = 10 * gateOperations + 128;  // Logits, moments and their temporaries; a tile's activations.
  return 4 * std::min(cells, INT64_MAX / 8 / perCell) * perCell + 4 * model.gateCount() * perGate;
}

Wiring makeWiring(const ModelSettings& model, uint32_t seed) {
  Random random(seed);
  Wiring wiring{.channels = model.channels, .kernels = model.kernels, .perceive = {}, .update = {}};
  for (size_t depth = 0; depth < model.perceive.size(); ++depth) {
    std::vector<Wire> all;
    std::vector<Wire> own;
    for (int kernel = 0; kernel < model.kernels; ++kernel) {
      if (depth > 0 && (kernel == 0 || model.wiringPerKernel)) {
        own = makeWires(model.perceive[depth - 1], model.perceive[depth], model.wiring, random);
      } else if (kernel == 0 || model.wiringPerKernel) {
        own.clear();
        for (const int neighbour : {0, 1, 2, 3, 5, 6, 7, 8}) own.push_back({neighbour, centre});
        random.shuffle(own);
      }
      all.insert(all.end(), own.begin(), own.end());
    }
    wiring.addPerceiveLayer(std::move(all));
  }
  int inputs = wiring.updateInputs();
  for (const int width : model.update) {
    wiring.addUpdateLayer(makeWires(inputs, width, model.wiring, random));
    inputs = width;
  }
  return wiring;
}

}  // namespace kiln::logic_ca
