#include <fmt/format.h>

#include <algorithm>

#include "engine/base/text.h"
#include "engine/circuit/life_rule.h"
#include "engine/commands/apply.h"
#include "engine/io/cell_pictures.h"
#include "engine/io/npy.h"
#include "engine/io/pattern.h"
#include "engine/models/model_file.h"
#include "engine/runs/destination.h"

namespace kiln::commands {
namespace {

using automata::Automaton;

/// A state as [channels, batch, height, width], and how many axes its file had.
struct Start {
  Array state;
  size_t rank;
};

std::string suffixOf(const Path& file) { return lowerCase(file.extension().string()); }

Array transposed(const Array& values, const Axes& order, const Context& context) {
  return context.access.open("cpu", 1).eval(transpose(constant(values), order));
}

Start readArray(const Path& file, const Automaton& rule, const Context& context) {
  const int channels = rule.channels();
  StoredTensor stored = readNpy(file);
  Shape& shape = stored.shape;
  const Shape given = shape;
  if (shape.size() == 2 && channels == 1) shape.push_back(1);
  if (shape.size() == 3) shape.insert(shape.begin(), 1);
  if (shape.size() != 4 || shape[3] != channels || elementCount(shape) == 0) {
    throw InputError(
        file.string(),
        fmt::format("has the shape {0}, but the model needs [height, width, {1}] or [batch, height, width, {1}]",
                    toString(given), channels));
  }
  const Array start = stored.to(DType::F32);
  for (const float value : start.floats()) {
    if (!std::isfinite(value))
      throw InputError(file.string(), fmt::format("holds the value {}, which no cell can have", value));
    if (rule.hasBoundedCells() && (value < 0 || value > 1))
      throw InputError(file.string(), fmt::format("holds the value {}, but a state lies from 0 to 1", value));
    if (rule.isDiscrete() && value != 0 && value != 1)
      throw InputError(
          file.string(),
          fmt::format("holds the value {}, but the hard circuit takes only 0 and 1; round it, or use --soft", value));
  }
  return {transposed(start, {3, 0, 1, 2}, context), given.size()};
}

void requireRoom(const Shape& shape, int64_t height, int64_t width, const std::string& source) {
  if (static_cast<double>(width * height) * static_cast<double>(shape[0] * shape[1]) > 1e9)
    throw InputError(source, "gives a state of more than a billion values");
}

void noteOtherRule(const Path& file, const Automaton& rule, const Context& context) {
  if (suffixOf(file) != ".rle") return;
  const std::string stated = parsePattern(readFile(file), file.string()).rule;
  const std::optional<LifeRule> life = LifeRule::parse(stated);
  const std::string own = lifeRuleText(rule);
  if (stated.empty() || (life && life->text() == own)) return;
  context.note(fmt::format("the file's rule, {}, is not the model's{}", stated, own.empty() ? "" : ", " + own));
}

Start readStart(const Path& file, const Automaton& rule, const Context& context) {
  if (suffixOf(file) == ".npy") return readArray(file, rule, context);
  const Array cells = readStartCells(rule, file);
  noteOtherRule(file, rule, context);
  const Grid grid{1, static_cast<int>(cells.shape()[1]), static_cast<int>(cells.shape()[2])};
  requireRoom({rule.channels(), 1}, grid.height, grid.width, file.string());
  const automata::State shown(cells);
  const BitPlanes scored = shown.rounded(std::min(shown.channels(), rule.scoredChannels));
  return {rule.stateOf(scored).toArray(rule.channels(), grid), 3};
}

Start trainedStart(const Automaton& rule, uint32_t seed) {
  const std::vector<std::string> names = automata::startNames();
  const auto named = std::ranges::find(names, rule.scene ? rule.scene->start : "");
  if (named == names.end()) throw InputError("--start", "is needed, since the model does not say what it starts from");
  const Grid grid{1, rule.scene->height, rule.scene->width, rule.boundary};
  requireRoom({rule.channels(), 1}, grid.height, grid.width, "the model's grid");
  Random random(seed);
  const automata::State first = rule.firstState(static_cast<automata::Start>(named - names.begin()), grid, random);
  return {first.toArray(rule.channels(), grid), 3};
}

Array enlarged(const Array& state, const std::string& size) {
  const Shape& from = state.shape();
  const std::string lower = lowerCase(size);
  const std::vector<std::string_view> parts = split(lower, 'x');
  const int64_t width = parseInteger(parts.front()).value_or(0);
  const int64_t height = parseInteger(parts.back()).value_or(0);
  constexpr int64_t longest = 1 << 16;
  if (parts.size() != 2 || width < from[3] || height < from[2] || std::max(width, height) > longest) {
    throw InputError("--size", fmt::format("must be WxH, from the start's {}x{} up to {} a side, not '{}'", from[3],
                                           from[2], longest, size));
  }
  requireRoom(from, height, width, "--size");
  return centredOn(state, height, width);
}

std::shared_ptr<const Automaton> automatonToRun(const TensorFile& model, bool wantsSoft, const Context& context) {
  const std::shared_ptr<const Automaton> stored = automatonIn(model);
  if (stored->mending.gates > 0) context.note("this model is " + stored->mending.text());
  if (wantsSoft && stored->isDiscrete() && !stored->hasSoftForm())
    throw InputError("--soft", "cannot be used, since this model is stored as its hard circuit");
  const std::shared_ptr<const Automaton> soft = wantsSoft ? stored->softForm() : nullptr;
  return soft ? soft : stored;
}

Array firstChannels(const Array& state, int64_t count) {
  const Shape shape{count, state.shape()[2], state.shape()[3]};
  return {shape, {state.floats().begin(), state.floats().begin() + elementCount(shape)}};
}

/// With the channels last, and as many axes as the start had.
StoredTensor storedState(const Array& state, size_t rank, const Automaton& rule, const Context& context) {
  const Array byCell = transposed(state, {1, 2, 3, 0}, context);
  StoredTensor stored = rule.isDiscrete() ? StoredTensor::ofBytes(byCell) : StoredTensor::of(byCell);
  if (rank < 4) stored.shape.erase(stored.shape.begin());
  stored.shape.resize(rank);
  return stored;
}

}  // namespace

StoredTensor simulate(const TensorFile& model, const SimulateRequest& request, const Context& context) {
  const std::string format = request.out.empty() ? ".npy" : suffixOf(request.out);
  if (std::ranges::count(std::array{".npy", ".png", ".gif", ".rle", ".cells"}, format) == 0)
    throw InputError("--out", "must name a .npy, .png, .gif, .rle or .cells file");
  const std::optional<Destination> out = Destination::ifNamed(request.out, {request.model, request.start});
  const std::shared_ptr<const Automaton> automaton = automatonToRun(model, request.soft, context);
  const Automaton& rule = *automaton;
  Start start = request.start.empty() ? trainedStart(rule, request.seed) : readStart(request.start, rule, context);
  if (!request.size.empty()) start.state = enlarged(start.state, request.size);
  if (format != ".npy" && start.state.shape()[1] > 1) throw InputError("--out", "only a .npy file can hold a batch");

  const Grid grid = automata::gridOf(start.state.shape(), rule.boundary);
  const auto picture = [&](const Array& state) { return pictureOf(rule, automata::State(state), grid); };
  automata::Simulation simulation{
      .steps = request.steps.value_or(rule.steps), .seed = request.seed, .stop = context.stop};
  std::optional<GifEncoder> film;
  if (format == ".gif") {
    film.emplace(picture(start.state).shape());
    simulation.watch = [&](const Array& state) { film->add(picture(state)); };
    simulation.watch(start.state);
  }
  Device device = context.openFor([&] { return rule.cost(grid, simulation.steps); });
  const Array last = rule.run(device, start.state, simulation);

  StoredTensor result = storedState(last, start.rank, rule, context);
  if (!out) return result;
  if (format == ".npy")
    writeNpy(out->path(), result);
  else if (format == ".rle" || format == ".cells")
    writePattern(out->path(), {firstChannels(last, 1), lifeRuleText(rule), rule.boundary});
  else
    out->write(film ? film->finish() : encodePng(cutOutOf(rule, automata::State(last), grid)));
  return result;
}

StoredTensor pictureOfStates(const TensorFile& model, const Path& states, const Context& context) {
  const std::shared_ptr<const Automaton> stored = automatonIn(model);
  const std::shared_ptr<const Automaton> soft = stored->softForm();
  const Start given = readArray(states, soft ? *soft : *stored, context);
  const Shape& shape = given.state.shape();
  // The grids of a batch lie one below the other, as one tall grid's rows would.
  const Grid tall{1, static_cast<int>(shape[1] * shape[2]), static_cast<int>(shape[3])};
  Array colours = cutOutOf(*stored, automata::State(given.state), tall);
  for (float& part : colours.floats()) part = std::clamp(part, 0.F, 1.F);
  StoredTensor picture = StoredTensor::of(transposed(colours, {1, 2, 0}, context));
  picture.shape = {shape[2], shape[3]};
  if (given.rank == 4) picture.shape.insert(picture.shape.begin(), shape[1]);
  if (colours.shape()[0] > 1) picture.shape.push_back(colours.shape()[0]);
  return picture;
}

}  // namespace kiln::commands
