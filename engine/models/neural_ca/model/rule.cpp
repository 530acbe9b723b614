#include "engine/models/neural_ca/model/rule.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "engine/models/neural_ca/model/settings.h"
#include "engine/models/neural_ca/model/stepper.h"

namespace kiln::neural_ca {
namespace {

using automata::Palette;

constexpr int neuralFormat = 1;

std::string textOr(const TensorFile& file, const std::string& key, const std::string& absent) {
  return file.metadata.contains(key) ? file.text(key) : absent;
}

Shape storedShape(const TensorFile& file, const std::string& name) {
  const auto found = file.tensors.find(name);
  if (found == file.tensors.end() || found->second.shape.size() != 2)
    throw InputError(file.source, fmt::format("a neural automaton needs the matrix {}", name));
  return found->second.shape;
}

void readWeights(const TensorFile& file, Rule& rule) {
  const Shape output = storedShape(file, weightNames[2]);
  const int64_t hidden = output[0];
  const int64_t channels = output[1];
  if (hidden < 1 || hidden > mostHidden || channels < 1 || channels > mostChannels) {
    throw InputError(file.source, fmt::format("has {} channels and {} hidden units; the limits are {} and {}", channels,
                                              hidden, mostChannels, mostHidden));
  }
  if (storedShape(file, weightNames[0])[0] == 9 * channels) rule.perception = Perception::Neighbours;
  const Weights<Shape> shapes{Shape{rule.dynamics().filters() * channels, hidden}, {hidden}, output, {channels}};
  for (size_t i = 0; i < shapes.size(); ++i) {
    rule.weights.at(i) = file.array(weightNames.at(i), {DType::F32, shapes.at(i)});
    if (!std::ranges::all_of(rule.weights.at(i).floats(), [](float weight) { return std::isfinite(weight); }))
      throw InputError(file.source, fmt::format("{} holds a value that is not a finite number", weightNames.at(i)));
  }
}

}  // namespace

Weights<Tensor> constants(const Weights<Array>& weights) {
  return {constant(weights[0]), constant(weights[1]), constant(weights[2]), constant(weights[3])};
}

Rule Rule::fromFile(const TensorFile& file) {
  file.requireFormat("format", neuralFormat);
  Rule rule;
  readWeights(file, rule);
  rule.readMetadata(file);
  const std::string cells = textOr(file, "cells", "living");
  if (cells != "living" && cells != "plain" && cells != "rounded")
    throw InputError(file.source, fmt::format("the cells are '{}', not living, plain or rounded", cells));
  rule.rounds = cells == "rounded";
  if (cells != "living") return rule;

  if (rule.channels() <= alphaChannel) throw InputError(file.source, "living cells need at least four channels");
  const std::optional<Palette::Colour> ground = Palette::parseColour(textOr(file, "ground", "#ffffff"));
  if (!ground) throw InputError(file.source, "the ground must be a colour such as #ff8000");
  rule.growOn(*ground);
  constexpr int publishedSide = 72;
  if (!rule.scene) rule.scene = {publishedSide, publishedSide, "seed"};
  return rule;
}

TensorFile Rule::toFile() const {
  TensorFile file;
  file.metadata = {{"model", "neural_ca"}, {"format", std::to_string(neuralFormat)}};
  writeMetadata(file);
  file.metadata["cells"] = palette.ground ? "living" : (rounds ? "rounded" : "plain");
  if (palette.ground) file.metadata["ground"] = Palette::textOf(*palette.ground);
  for (size_t i = 0; i < weights.size(); ++i) file.tensors[weightNames.at(i)] = StoredTensor::of(weights.at(i));
  return file;
}

void Rule::growOn(const Palette::Colour& ground) {
  palette = {.entries = {}, .ground = ground};
  scoredChannels = alphaChannel + 1;
  seed.assign(channels(), 1);
  std::fill_n(seed.begin(), alphaChannel, 0);
}

std::unique_ptr<automata::Stepper> Rule::stepper(const Grid& grid, int /*wanted*/,
                                                 const automata::Workplace& /*place*/) const {
  return makeStepper(*this, grid);
}

Array Rule::run(Device& device, const Array& start, const automata::Simulation& simulation) const {
  const Grid grid = automata::gridOf(start.shape(), boundary);
  constexpr int64_t maskValues = 1 << 22;
  const int64_t room = simulation.watch || rounds ? 1 : std::clamp<int64_t>(maskValues / grid.cells(), 1, 64);
  const auto stride = static_cast<int>(std::clamp<int64_t>(simulation.steps, 1, room));
  const Variable state(device.eval(transpose(constant(start), {1, 2, 3, 0})));
  const Input fire({stride, grid.batch, grid.height, grid.width});
  const Input count({}, DType::I32);
  Tensor next = rollout(dynamics(), constants(weights), state, fire, count, false);
  if (rounds) next = cast(logicalAnd(next > 0.5, arange(channels()) < scoredChannels), DType::F32);
  Program advance = device.compile({}, {{state, next}});
  Program read = device.compile({transpose(state, {3, 0, 1, 2})});
  Array masks(fire.type());
  for (int done = 0; done < simulation.steps; done += stride) {
    simulation.requireGoing();
    const int now = std::min(stride, simulation.steps - done);
    for (int step = 0; step < now; ++step) {
      std::ranges::copy(automata::fireMask(grid, fireRate, simulation.seed, done + step).toFloats(1),
                        masks.floats().begin() + step * grid.cells());
    }
    advance.set(fire, masks);
    advance.set(count, now);
    advance.run();
    if (!simulation.watch) continue;
    read.run();
    simulation.watch(read.output());
  }
  read.run();
  return read.output();
}

// Fitted to two cores and an H100. A seed's picture covers about a thousand cells, however large the grid is.
Workload Rule::cost(const Grid& grid, int steps) const {
  const auto cells = static_cast<double>(grid.cells());
  const double updates = fireRate * (palette.ground ? std::min(cells, 1200.0 * grid.batch) : cells);
  const auto products = static_cast<double>(weights[0].size() + weights[2].size());
  return {steps * (updates * products / 4e10 + cells / 2e8), steps * (2e-5 + cells / 1e9)};
}

std::shared_ptr<const automata::Automaton> Rule::softForm() const {
  if (!rounds) return nullptr;
  auto soft = std::make_shared<Rule>(*this);
  soft->rounds = false;
  return soft;
}

// Turning the two gradients that a cell perceives is the same as turning their weights the other way.
std::shared_ptr<const automata::Automaton> Rule::turned(double degrees) const {
  if (!canTurn()) return nullptr;
  const auto cosine = static_cast<float>(std::cos(degrees * std::numbers::pi / 180));
  const auto sine = static_cast<float>(std::sin(degrees * std::numbers::pi / 180));
  const std::span<const float> from = weights[0].floats();
  std::vector<float> to(from.begin(), from.end());
  for (int channel = 0; channel < channels(); ++channel) {
    for (int unit = 0; unit < hidden(); ++unit) {
      const int across = (3 * channel + 1) * hidden() + unit;
      const int down = across + hidden();
      to[across] = cosine * from[across] - sine * from[down];
      to[down] = cosine * from[down] + sine * from[across];
    }
  }
  auto rule = std::make_shared<Rule>(*this);
  rule->weights[0] = Array(weights[0].shape(), std::move(to));
  return rule;
}

}  // namespace kiln::neural_ca
