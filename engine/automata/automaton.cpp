#include "engine/automata/automaton.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/automata/streams.h"
#include "engine/base/numbers.h"
#include "engine/io/cell_pictures.h"

namespace kiln::automata {

BitPlanes makeStart(Start start, int channels, const Grid& grid, Random& random) {
  if (start == Start::Random) return BitPlanes::random(channels, grid.cells(), 0.5, random);
  BitPlanes state(channels, grid.cells());
  if (start == Start::Zero) return state;
  for (int channel = 0; channel < channels; ++channel) {
    for (int64_t item = 0; item < grid.batch; ++item)
      state.set(channel, (item * grid.height + grid.height / 2) * grid.width + grid.width / 2);
  }
  return state;
}

BitPlanes fireMask(const Grid& grid, double fireRate, uint32_t seed, int step) {
  Random random(seed, streams::fire, step);
  return BitPlanes::random(1, grid.cells(), fireRate, random);
}

State Automaton::firstState(Start start, const Grid& grid, Random& random) const {
  BitPlanes bits = makeStart(start, channels(), grid, random);
  for (int channel = 0; start == Start::Seed && channel < countOf(seed); ++channel) {
    if (seed[channel] == 0) std::ranges::fill(bits.plane(channel), 0);
  }
  return stateOf(bits);
}

State Automaton::stateOf(const BitPlanes& first) const {
  BitPlanes all(channels(), first.cells());
  for (int channel = 0; channel < std::min(first.planes(), channels()); ++channel)
    std::ranges::copy(first.plane(channel), all.plane(channel).begin());
  if (isDiscrete()) return State(std::move(all));
  return State(Array({channels(), first.cells()}, all.toFloats(channels())));
}

Array Automaton::run(Device& device, const Array& start, const Simulation& simulation) const {
  const Grid grid = gridOf(start.shape(), boundary);
  const std::unique_ptr<Stepper> stepping = stepper(grid, channels(), {device});
  State state = isDiscrete() ? State(BitPlanes(start)) : State(start);
  for (int step = 0; step < simulation.steps; ++step) {
    simulation.requireGoing();
    stepping->step(state, fireMask(grid, fireRate, simulation.seed, step).plane(0));
    if (simulation.watch) simulation.watch(state.toArray(channels(), grid));
  }
  return state.toArray(channels(), grid);
}

std::array<float, 3> Automaton::colourOf(const State& state, int64_t cell) const {
  if (palette.empty())
    return {state.at(0, cell), state.at(1 % scoredChannels, cell), state.at(2 % scoredChannels, cell)};
  std::array<float, 4> bits{};
  for (int bit = 0; bit < scoredChannels; ++bit) bits.at(bit) = state.at(bit, cell);
  return palette.colourOf(std::span(bits).first(scoredChannels));
}

void Automaton::readMetadata(const TensorFile& file) {
  const std::string& edge = file.text("boundary");
  if (edge != "zero" && edge != "periodic")
    throw InputError(file.source, fmt::format("the boundary is '{}', not zero or periodic", edge));
  boundary = edge == "zero" ? Boundary::Zero : Boundary::Periodic;
  steps = file.integer("steps", 1, 1'000'000);
  if (file.metadata.contains("fire_rate")) fireRate = file.number("fire_rate");
  if (!(fireRate > 0 && fireRate <= 1)) throw InputError(file.source, "the fire_rate must be above 0 and at most 1");
  if (file.metadata.contains("task.width")) {
    const std::string start = file.metadata.contains("task.start") ? file.text("task.start") : "";
    scene = {file.integer("task.width", 1, 4096), file.integer("task.height", 1, 4096), start};
  }
  mending = Mending::of(file);
  const bool colour = file.metadata.contains("colour") && file.text("colour") == "true";
  scoredChannels = colour && channels() >= 3 ? 3 : 1;
  if (file.metadata.contains("scored_channels")) scoredChannels = file.integer("scored_channels", 1, channels());
  if (!file.metadata.contains("palette")) return;
  palette = Palette::parse(file.text("palette")).value_or(Palette());
  if (palette.empty() || palette.bits() > channels())
    throw InputError(file.source,
                     "the palette must be 2, 4, 8 or 16 colours such as #ff8000, with a channel for each bit");
  scoredChannels = palette.bits();
}

void Automaton::writeMetadata(TensorFile& file) const {
  file.metadata["boundary"] = boundary == Boundary::Zero ? "zero" : "periodic";
  file.metadata["steps"] = std::to_string(steps);
  file.metadata["colour"] = scoredChannels >= 3 ? "true" : "false";
  file.metadata["fire_rate"] = fmt::format("{}", fireRate);
  if (scoredChannels != 1 && scoredChannels != 3) file.metadata["scored_channels"] = std::to_string(scoredChannels);
  if (scene) {
    file.metadata["task.width"] = std::to_string(scene->width);
    file.metadata["task.height"] = std::to_string(scene->height);
    if (!scene->start.empty()) file.metadata["task.start"] = scene->start;
  }
  if (!palette.entries.empty()) file.metadata["palette"] = palette.text();
  mending.storeIn(file);
}

Workload Automaton::cost(const Grid& grid, int steps) const {
  return {.cpuSeconds = static_cast<double>(grid.cells()) * steps / (isDiscrete() ? 2e9 : 6e6)};
}

Array cutOutOf(const Automaton& automaton, const State& state, const Grid& grid) {
  if (!automaton.palette.ground) return pictureOf(automaton, state, grid);
  const int64_t cells = int64_t{grid.height} * grid.width;
  Array picture({DType::F32, {4, grid.height, grid.width}});
  const std::span<float> pixels = picture.floats();
  for (int64_t cell = 0; cell < cells; ++cell) {
    const float alpha = std::clamp(state.at(3, cell), 0.F, 1.F);
    pixels[3 * cells + cell] = alpha;
    for (int part = 0; part < 3 && alpha > 0; ++part) pixels[part * cells + cell] = state.at(part, cell) / alpha;
  }
  return picture;
}

Array readStartCells(const Automaton& automaton, const Path& file) {
  if (!automaton.palette.empty())
    throw InputError(file.string(),
                     "cannot start a model with colours of its own; use its seed, or a .npy file of all its channels");
  return readCells(file, automaton.colours());
}

Array pictureOf(const Automaton& automaton, const State& state, const Grid& grid, int side) {
  const int64_t height = std::min(grid.height, side);
  const int64_t width = std::min(grid.width, side);
  const int64_t corner = (grid.height / 2 - height / 2) * grid.width + grid.width / 2 - width / 2;
  const int colours = automaton.colours();
  Array picture({DType::F32, {colours, height, width}});
  const std::span<float> pixels = picture.floats();
  for (int64_t y = 0; y < height; ++y) {
    for (int64_t x = 0; x < width; ++x) {
      const std::array<float, 3> colour = automaton.colourOf(state, corner + y * grid.width + x);
      for (int part = 0; part < colours; ++part) pixels[(part * height + y) * width + x] = colour.at(part);
    }
  }
  return picture;
}

}  // namespace kiln::automata
