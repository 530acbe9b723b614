#include "gpu/models/rollout_shader.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/base/numbers.h"

namespace kiln::gpu {
namespace {

using Layer = RolloutLayout::Layer;
using SlotLists = std::vector<std::vector<int>>;

/// A stretch of code between barriers, and the reads from tables that it needs. Those do not depend on the cells, so
/// they are issued a few stages early and their latency is hidden.
struct Stage {
  std::string fetch;
  std::string work;
};

class Writer {
 public:
  explicit Writer(const RolloutLayout& layout) : layout_(layout) {}

  RolloutShader forward() {
    stages_.push_back({"", "readNeighbourhoods(group, thread);\nSYNC;\n"});
    perceive();
    const int outputs = update(countOf(layout_.update));
    stages_.push_back({"", fmt::format("writeNextState(group, thread, {}u);\n", outputs)});
    return finish();
  }

  RolloutShader backward() {
    stages_.push_back({"", "readNeighbourhoods(group, thread);\nreadGradient(group, thread);\nSYNC;\n"});
    perceive();
    update(countOf(layout_.update) - 1);
    updateBackward();
    perceiveBackward();
    return finish();
  }

 private:
  [[nodiscard]] int64_t items(int count) const { return ceilDiv(count, layout_.threads); }
  [[nodiscard]] std::string each(int count) const { return fmt::format("EACH({}, {}u)", items(count), count); }

  [[nodiscard]] std::string fetchCoefficients(const std::string& name, const Layer& layer) const {
    const std::string gate =
        layer.perceives ? fmt::format("at % {0}u * {1}u + at / {0}u % {1}u", layout_.wiring->kernels, layer.kernelWidth)
                        : "at";
    return fmt::format("vec4 {0}[{1}]; {2} {0}[r] = coefficients[{3}u + {4}];\n", name, items(layer.width),
                       each(layer.width), layer.firstGate, gate);
  }

  [[nodiscard]] std::string fetchSums(const std::string& name, const Layer& layer) const {
    return fmt::format("vec4 s{0}[{1}]; {2} s{0}[r] = sumSoFar(group * SUMS + {3}u + at);\n", name, items(layer.width),
                       each(layer.width), layer.firstSum);
  }

  [[nodiscard]] std::string storeSums(const std::string& name, const Layer& layer) const {
    return fmt::format("{} if (i == at) partials[group * SUMS + {}u + at] = s{}[r];\n", each(layer.width),
                       layer.firstSum, name);
  }

  /// Reads a layer's inputs into aNAME and bNAME and, given a destination, writes its outputs there.
  Stage forwardLayer(const std::string& name, const Layer& layer, const std::string& from, const std::string& to) {
    const int table = countOf(links_);
    for (const Wire& wire : layer.wires) links_.push_back(wire.a);
    for (const Wire& wire : layer.wires) links_.push_back(wire.b);
    Stage stage{
        fmt::format("uvec2 w{0}[{1}]; {2} w{0}[r] = uvec2(links[{3}u + at], links[{4}u + at]);\n", name,
                    items(layer.width), each(layer.width), table, table + layer.width),
        fmt::format(
            "Cells a{0}[{1}], b{0}[{1}]; {2} {{ a{0}[r] = SLOT({3} + w{0}[r].x); b{0}[r] = SLOT({3} + w{0}[r].y); }}\n",
            name, items(layer.width), each(layer.width), from)};
    if (layer.perceives || !to.empty()) stage.fetch += fetchCoefficients("c" + name, layer);
    if (!to.empty())
      stage.work += fmt::format("{1} if (i == at) SLOT({2} + at) = gate(c{0}[r], a{0}[r], b{0}[r]);\nSYNC;\n", name,
                                each(layer.width), to);
    return stage;
  }

  /// Sums each list of slots into NAME. Short lists are padded with the zero slot.
  Stage sumLists(const std::string& name, const SlotLists& lists) {
    const int count = countOf(lists);
    const int longest = std::max(1, countOf(*std::ranges::max_element(lists, {}, &std::vector<int>::size)));
    const int table = countOf(links_);
    for (int f = 0; f < longest; ++f) {
      for (const std::vector<int>& list : lists) links_.push_back(f < countOf(list) ? list[f] : layout_.zero());
    }
    const std::string loop = fmt::format("{} [[unroll]] for (uint f = 0; f < {}; ++f)", each(count), longest);
    std::string slot = fmt::format("links[{}u + f * {}u + at]", table, count);
    Stage stage;
    constexpr int64_t mostHeld = 16;
    if (items(count) * longest <= mostHeld) {
      stage.fetch =
          fmt::format("uint f{0}[{1}][{2}]; {3} f{0}[r][f] = {4};\n", name, items(count), longest, loop, slot);
      slot = fmt::format("f{}[r][f]", name);
    }
    stage.work = fmt::format("Cells {0}[{1}]; {2} {0}[r] = f == 0 ? SLOT({3}) : {0}[r] + SLOT({3});\n", name,
                             items(count), loop, slot);
    return stage;
  }

  /// Gives NAME the gradient of each input of a layer that has just run backward. Gathering needs no atomics.
  Stage gatherGradient(const std::string& name, const Layer& layer) {
    SlotLists readers(layer.inputs);
    for (int position = 0; position < layer.width; ++position) {
      readers[layer.wires[position].a].push_back(layout_.exchange() + position);
      readers[layer.wires[position].b].push_back(layout_.exchange() + layer.width + position);
    }
    const int longest = countOf(*std::ranges::max_element(readers, {}, &std::vector<int>::size));
    if (longest <= 16) return sumLists(name, readers);

    // A cell's own state feeds hundreds of gates. Such lists are summed in two rounds.
    const int piece = static_cast<int>(std::ceil(std::sqrt(longest)));
    SlotLists pieces;
    for (std::vector<int>& list : readers) {
      const std::vector<int> whole = std::exchange(list, {});
      for (int at = 0; at < countOf(whole); at += piece) {
        list.push_back(layout_.exchange() + countOf(pieces));
        pieces.emplace_back(whole.begin() + at, whole.begin() + std::min(at + piece, countOf(whole)));
      }
    }
    const Stage first = sumLists(name + "Piece", pieces);
    const Stage second = sumLists(name, readers);
    return {first.fetch + second.fetch, first.work +
                                            fmt::format("SYNC;\n{} if (i == at) SLOT({}u + at) = {}Piece[r];\nSYNC;\n",
                                                        each(countOf(pieces)), layout_.exchange(), name) +
                                            second.work};
  }

  /// Gives gNAME the gradient at the outputs of layer `index`: from the layer after it, or from `last`.
  Stage outputGradient(const std::string& name, const std::vector<Layer>& layers, int index, const std::string& last) {
    if (index + 1 < countOf(layers)) return gatherGradient("g" + name, layers[index + 1]);
    const int width = layers[index].width;
    return {"", fmt::format("Cells g{0}[{1}]; {2} g{0}[r] = SLOT({3} + at);\n", name, items(width), each(width), last)};
  }

  [[nodiscard]] std::string backwardLayer(const std::string& name, const Layer& layer,
                                          const std::string& coefficients) const {
    return fmt::format(
        "SYNC;\n{1} {{\n  s{0}[r] += coefficientGradient(g{0}[r], a{0}[r], b{0}[r]);\n  if (i == at) {{\n"
        "    SLOT({3}u + at) = g{0}[r] * ({2}[r].y + {2}[r].w * b{0}[r]);\n"
        "    SLOT({4}u + at) = g{0}[r] * ({2}[r].z + {2}[r].w * a{0}[r]);\n  }}\n}}\nSYNC;\n",
        name, each(layer.width), coefficients, layout_.exchange(), layout_.exchange() + layer.width);
  }

  [[nodiscard]] std::string perceptionOutputs() const {
    return fmt::format("{}u + channel * {}u", layout_.updateInputs() + layout_.wiring->channels,
                       layout_.perceive.back().width / layout_.chunk);
  }

  /// The start of a loop over rounds of channels that runs the perception layers, with or without the last one's
  /// outputs.
  Stage perceptionLoop(const std::string& prefix, bool writeOutputs) {
    Stage loop{"", fmt::format("for (uint channel = 0; channel < CHANNELS; channel += {}) {{\n", layout_.chunk)};
    std::string from = "channel * 9";
    for (int index = 0; index < countOf(layout_.perceive); ++index) {
      std::string to = fmt::format("{}u", layout_.exchange(index % 2));
      if (index + 1 == countOf(layout_.perceive)) to = writeOutputs ? perceptionOutputs() : "";
      append(loop, forwardLayer(prefix + std::to_string(index), layout_.perceive[index], from, to));
      from = to;
    }
    return loop;
  }

  void perceive() {
    stages_.push_back(perceptionLoop("P", true));
    stages_.back().work += "}\n";
  }

  /// Runs the update layers, of which the first `computed` write their outputs. Returns the last slot written to.
  int update(int computed) {
    int from = layout_.updateInputs();
    for (int index = 0; index < countOf(layout_.update); ++index) {
      const int to = layout_.exchange(index % 2);
      stages_.push_back(forwardLayer(fmt::format("U{}", index), layout_.update[index], fmt::format("{}u", from),
                                     index < computed ? fmt::format("{}u", to) : ""));
      from = to;
    }
    return from;
  }

  void updateBackward() {
    for (int index = countOf(layout_.update) - 1; index >= 0; --index) {
      const std::string name = fmt::format("U{}", index);
      const Layer& layer = layout_.update[index];
      Stage stage = outputGradient(name, layout_.update, index, fmt::format("{}u", layout_.outputGradient()));
      // Reading the coefficients again is cheaper than keeping them in registers.
      append(stage, {fetchCoefficients("again" + name, layer) + fetchSums(name, layer),
                     backwardLayer(name, layer, "again" + name) + storeSums(name, layer)});
      stages_.push_back(std::move(stage));
    }
    stages_.push_back(gatherGradient("gInputs", layout_.update[0]));
    stages_.back().work +=
        fmt::format("{} if (i == at) SLOT(UPDATE_INPUTS + at) = gInputs[r];\nSYNC;\n", each(layout_.update[0].inputs));
  }

  void perceiveBackward() {
    Stage loop = perceptionLoop("Q", false);
    std::string afterwards;
    for (int index = countOf(layout_.perceive) - 1; index >= 0; --index) {
      const std::string name = fmt::format("Q{}", index);
      const Layer& layer = layout_.perceive[index];
      append(loop, outputGradient(name, layout_.perceive, index, perceptionOutputs()));
      append(loop, {fetchSums(name, layer), backwardLayer(name, layer, "c" + name)});
      afterwards += storeSums(name, layer);
    }
    append(loop, gatherGradient("gNeighbours", layout_.perceive[0]));
    loop.work += fmt::format("{} if (i == at) sendBack(group, channel * 9 + at, gNeighbours[r]);\nSYNC;\n}}\n",
                             each(layout_.perceive[0].inputs));
    // This stage holds too much to be fetched while the update's inputs still fill the registers.
    stages_.back().work.insert(0, loop.fetch);
    stages_.push_back({"", loop.work + afterwards});
  }

  static void append(Stage& stage, const Stage& more) {
    stage.fetch += more.fetch;
    stage.work += more.work;
  }

  RolloutShader finish() {
    constexpr int ahead = 3;
    std::string source = "void run(uint group, uint thread) {\n";
    for (int at = -ahead; at < countOf(stages_); ++at) {
      if (at + ahead < countOf(stages_)) source += stages_[at + ahead].fetch;
      if (at >= 0) source += stages_[at].work;
    }
    return {source + "}\n", std::move(links_)};
  }

  const RolloutLayout& layout_;
  std::vector<Stage> stages_;
  std::vector<int32_t> links_;
};

}  // namespace

RolloutShader forwardShader(const RolloutLayout& layout) { return Writer(layout).forward(); }
RolloutShader backwardShader(const RolloutLayout& layout) { return Writer(layout).backward(); }

}  // namespace kiln::gpu
