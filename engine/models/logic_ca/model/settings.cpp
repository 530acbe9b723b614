#include "engine/models/logic_ca/model/settings.h"

#include <numeric>
#include <utility>

#include "engine/base/numbers.h"

namespace kiln::logic_ca {
namespace {

int64_t total(const std::vector<int>& widths) { return std::accumulate(widths.begin(), widths.end(), int64_t{0}); }

Fields describeTask(TaskSettings& task) {
  const bool picture = task.goal == Goal::Picture;
  const std::string needsPicture = "task.kind = \"picture\"";
  return {
      Field::choice({"task.kind", "Goal",
                     "What to learn: to draw a checkerboard, to follow a Life-like rule, or to draw a picture."},
                    task.goal, {"checkerboard", "life", "picture"}),
      Field::integer({"task.square", "Square size", "The side of one square of the checkerboard."}, task.square, 1,
                     1024)
          .when(task.goal == Goal::Checkerboard, "task.kind = \"checkerboard\""),
      Field::text({"task.rule", "Rule", "Births and survivals by the number of live neighbours, such as B3/S23."},
                  task.rule)
          .when(task.goal == Goal::Life, "task.kind = \"life\""),
      Field::text({"task.target", "Picture", "A PNG, JPEG or BMP file, scaled to fit the grid. White is 1."},
                  task.target, Field::Kind::File)
          .when(picture, needsPicture),
      Field::text({"task.pixels", "Pixels",
                   "A painted target, used when there is no file: a line for each row, with . for black, # for white, "
                   "and R G B C M Y for colours."},
                  task.pixels, Field::Kind::Pixels)
          .when(picture, needsPicture),
      Field::flag(
          {"task.colour", "Colour", "Score channels 0 to 2 as red, green and blue, instead of channel 0 alone."},
          task.colour)
          .when(picture, needsPicture),
      Field::real({"task.threshold", "Threshold", "Brightness above this becomes 1."}, task.threshold, 0, 1)
          .when(picture, needsPicture),
      Field::flag({"task.invert", "Invert", "Swap the target's zeros and ones."}, task.invert)
          .when(picture, needsPicture),
      Field::integer({"task.width", "Width", "The grid's width in cells."}, task.width, 1, 4096),
      Field::integer({"task.height", "Height", "The grid's height in cells."}, task.height, 1, 4096),
      Field::choice({"task.boundary", "Boundary", "Beyond the edge, cells are 0 or the grid wraps around."},
                    task.boundary, {"zero", "periodic"}),
      Field::choice({"task.start", "Start", "Random bits, a single live cell in the middle, or all zeros."}, task.start,
                    startNames()),
      Field::integer({"task.steps", "Steps", "How many steps the automaton has to reach the target."}, task.steps, 1,
                     10000),
      Field::real({"task.fire_rate", "Fire rate",
                   "The chance that a cell updates in a step. At 1 the automaton is synchronous."},
                  task.fireRate, 0.01, 1),
  };
}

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

Fields describeTraining(Settings& settings) {
  const bool pattern = settings.task.goal != Goal::Life;

  return {
      Field::integer({"train.scored_steps", "Scored steps", "The loss is summed over this many of the last steps."},
                     settings.scoredSteps, 1, 10000),
      Field::integer(
          {"train.extra_steps", "Extra steps",
           "Each start runs up to this many steps longer, drawn at random, so the pattern must hold for that long."},
          settings.extraSteps, 0, 10000)
          .when(pattern),
      Field::integer({"train.pool", "Pool",
                      "How many earlier end states to keep. All starts of a batch but the first are drawn from them, "
                      "so the pattern must last."},
                     settings.pool, 0, 65536)
          .when(pattern),
      Field::integer(
          {"train.damage", "Damage",
           "The side of a square hole that is cut into half of the pool's starts, so the pattern must heal."},
          settings.damage, 0, 4096)
          .when(settings.pool > 0, "train.pool"),
      Field::real({"train.gumbel_noise", "Gumbel noise", "The scale of fresh noise on the logits in each iteration."},
                  settings.gumbelNoise, 0, 100),
      Field::real({"train.mend_below", "Mend below",
                   "When less than this share of the hard circuit's values is wrong, correct them with unused gates. "
                   "It needs a synchronous task with a fixed start, or Life."},
                  settings.mendBelow, 0, 1)
          .when(settings.hasFewCases()),
  };
}

}  // namespace

int64_t ModelSettings::gateCount() const { return kernels * total(perceive) + total(update); }
int64_t ModelSettings::gatesPerCell() const { return int64_t{channels} * kernels * total(perceive) + total(update); }

Fields describe(Settings& settings) {
  Fields fields = describeTask(settings.task);
  std::ranges::move(describeModel(settings.model), std::back_inserter(fields));
  std::ranges::move(describeTraining(settings), std::back_inserter(fields));
  return fields;
}

bool Settings::hasFewCases() const {
  if (task.goal == Goal::Life) return task.steps == 1 && model.channels == 1;
  return task.start != Start::Random && !task.asynchronous() && extraSteps == 0 && pool == 0;
}

int64_t trainingBytes(const Settings& settings, int batch) {
  const int64_t cells = int64_t{batch} * settings.task.height * settings.task.width;
  // Each state, and two gradients and their padding at each; what cells send their neighbours; the fire masks.
  const int64_t perCell = settings.model.channels * (4 * int64_t{settings.longestRollout() + 1} + neighbourhood + 1 +
                                                     2 * ceilDiv(settings.pool, batch)) +
                          settings.longestRollout() + 20;
  const int64_t perGate = 10 * gateOperations + 128;  // Logits, moments and their temporaries; a tile's activations.
  return 4 * std::min(cells, INT64_MAX / 8 / perCell) * perCell + 4 * settings.model.gateCount() * perGate;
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
  for (const int width : model.update)
    wiring.addUpdateLayer(makeWires(std::exchange(inputs, width), width, model.wiring, random));
  return wiring;
}

}  // namespace kiln::logic_ca
