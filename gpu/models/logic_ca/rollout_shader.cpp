#include "gpu/models/logic_ca/rollout_shader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>
#include <utility>

#include "engine/base/numbers.h"
#include "gpu/models/logic_ca/bank_order.h"

namespace kiln::gpu {
namespace {

using fmt::literals::operator""_a;
using Layer = RolloutLayout::Layer;
using SlotLists = std::vector<std::vector<int>>;

/// A stretch of code between barriers, and the reads from tables that it needs. Those do not depend on the cells, so
/// they are issued a few stages early and their latency is hidden.
struct Stage {
  std::string fetch;
  std::string work;

  Stage& operator+=(const Stage& more) {
    fetch += more.fetch;
    work += more.work;
    return *this;
  }
};

/// The part of a layer that lies in one row. Its variables are arrays over turns, named after the row.
struct Part {
  int row;
  std::string each;   ///< Opens a loop over `turn` for the threads that have a gate.
  std::string index;  ///< The gate's output, counted from the layer's first.
};

int longestOf(const SlotLists& lists) { return countOf(*std::ranges::max_element(lists, {}, &std::vector<int>::size)); }

/// Makes an expression for the gradient at a layer's output, from one for the output's index.
using GradientAt = std::function<std::string(const std::string& index)>;

/// tests/gpu/rollout_sample.glsl is what this writes for a tiny model.
/// Variables are named by a letter, a pass and a row. Pass P perceives, U updates, and Q reads again on the way back.
class Writer {
 public:
  explicit Writer(const RolloutLayout& layout) : layout_(layout) {
    for (const Wire& wire : layout.wires) addLink(wire.a, wire.b);
  }

  RolloutShader forward() {
    stages_.push_back({"", "placeNeighbourhoods(group, thread);\nfetchNextCells(thread);\nSYNC;\n"});
    perceive();
    const int outputs = update(countOf(layout_.update));
    stages_.push_back({"", fmt::format("writeNextState(group, thread, {}u);\nif (VISITS > 1) {{ SYNC; }}\n", outputs)});
    return finish();
  }

  RolloutShader backward() {
    stages_.push_back({"", "placeNeighbourhoods(group, thread);\nSYNC;\ncollectGradient(group, thread);\nSYNC;\n"});
    perceive();
    update(countOf(layout_.update) - 1);

    updateBackward();
    perceiveBackward();
    return finish();
  }

 private:
  void addLink(int first, int second) {
    if (layout_.inSharedMemory)
      links_.push_back(first | second << 16);
    else
      links_.insert(links_.end(), {first, second});
    ++linkCount_;
  }

  [[nodiscard]] std::vector<Part> partsOf(const Layer& layer) const {
    std::vector<Part> parts;
    for (int done = 0; done < layer.positions(); done += layout_.threads) {
      const int column = layer.first % layout_.threads;
      parts.push_back(
          {(layer.first + done) / layout_.threads,
           fmt::format("EACH({}u, {}u, {}u)", column, std::min(layout_.threads, layer.positions() - done), layer.turns),
           fmt::format("(turn * {}u + {}u + thread - {}u)", layer.positions(), done, column)});
    }
    return parts;
  }

  /// Layers that share a row share its variables.
  std::string once(const std::string& declaration) { return declared_.insert(declaration).second ? declaration : ""; }

  std::string fetchCoefficients(char pass, int row) {
    // Reading them again is cheaper than keeping them in registers.
    return once(fmt::format("vec4 c{pass}{row} = arranged[{row}u * THREADS + {thread}];\n", "pass"_a = pass,
                            "row"_a = row, "thread"_a = pass == 'Q' ? "again" : "mine"));
  }

  static std::string fetchSums(int row) { return fmt::format("vec4 s{0} = sumSoFar(group, {0}u, thread);\n", row); }
  static std::string storeSums(int row) { return fmt::format("partials[sumAt(group, {0}u, thread)] = s{0};\n", row); }

  /// Reads a layer's inputs into `a` and `b` and, given a destination, writes its outputs there.
  Stage forwardLayer(char pass, const Layer& layer, const std::string& from, const std::string& to) {
    Stage reads;
    std::string writes;
    for (const Part& part : partsOf(layer)) {
      const std::string name = pass + std::to_string(part.row);
      reads.fetch +=
          once(fmt::format("Pair w{} = links[{}u * THREADS + {}];\n", name, part.row, pass == 'Q' ? "again" : "mine"));
      reads.fetch += fetchCoefficients(pass, part.row);
      reads.work +=
          once(fmt::format("Cells a{name}[{turns}], b{name}[{turns}];\n", "name"_a = name, "turns"_a = layer.turns));
      const std::string inputs = fmt::format("{} + turn * {}u", from, layer.across * layer.inputs);
      reads.work += fmt::format(
          "{each} {{ a{name}[turn] = SLOT({inputs} + firstOf(w{name})); "
          "b{name}[turn] = SLOT({inputs} + secondOf(w{name})); }}\n",
          "each"_a = part.each, "name"_a = name, "inputs"_a = inputs);
      writes += fmt::format("{each} SLOT({to} + {index}) = gate(c{name}, a{name}[turn], b{name}[turn]);\n",
                            "each"_a = part.each, "to"_a = to, "index"_a = part.index, "name"_a = name);
    }
    if (!to.empty()) reads.work += writes + "SYNC;\n";
    return reads;
  }

  /// Sums each list of slots into NAME, on the threads of `layer`. Short lists are padded with the zero slot.
  Stage sumLists(const std::string& name, const Layer& layer, SlotLists lists, int turnStride = 0) {
    orderReads(lists, layout_.banks());
    const int longest = std::max(1, longestOf(lists));
    Stage stage;
    int first = -(layer.first % layout_.threads);
    for (const Part& part : partsOf(layer)) {
      std::string sum;
      for (int column = 0; column < longest; column += 2) {
        std::string pair = fmt::format("links[{}u + mine]", linkCount_);
        for (int list = first; list < first + layout_.threads; ++list) {
          const auto slot = [&](int at) {
            return list >= 0 && list < countOf(lists) && at < countOf(lists[list]) ? lists[list][at] : layout_.zero();
          };
          addLink(slot(column), slot(column + 1));
        }
        constexpr int64_t mostFetched = 32;
        if (ceilDiv(layer.positions(), layout_.threads) * longest <= mostFetched) {
          const std::string variable = fmt::format("f{}", linkCount_);
          stage.fetch += fmt::format("Pair {} = {};\n", variable, pair);
          pair = variable;
        }
        sum += fmt::format("{}GATHER(firstOf({}), {}u)", column == 0 ? "" : " + ", pair, turnStride);
        if (column + 1 < longest) sum += fmt::format(" + GATHER(secondOf({}), {}u)", pair, turnStride);
      }
      stage.work += fmt::format("Cells {name}_{row}[{turns}]; {each} {name}_{row}[turn] = {sum};\n", "name"_a = name,
                                "row"_a = part.row, "turns"_a = layer.turns, "each"_a = part.each, "sum"_a = sum);
      first += layout_.threads;
    }
    return stage;
  }

  /// Hands each value NAME of a layer to `statement`, as `value` with its `index`.
  [[nodiscard]] std::string forEachValue(const std::string& name, const Layer& layer,
                                         const std::string& statement) const {
    std::string code;
    for (const Part& part : partsOf(layer)) {
      code += fmt::format("{each} {{ uint index = {index}; Cells value = {name}_{row}[turn]; {statement}; }}\n",
                          "each"_a = part.each, "index"_a = part.index, "name"_a = name, "row"_a = part.row,
                          "statement"_a = statement);
    }
    return code + "SYNC;\n";
  }

  /// Gives NAME, on the threads of `sources`, the gradient at each input of a layer that has just run backward.
  /// Gathering needs no atomics.
  Stage gatherGradient(const std::string& name, const Layer& sources, const Layer& layer, int from) {
    const auto readersFor = [&](int channels) {
      SlotLists readers(static_cast<size_t>(channels) * layer.inputs);
      for (const bool second : {false, true}) {
        for (int at = 0; at < channels * layer.width; ++at) {
          const Wire wire = layout_.wires[layer.first + at % layer.width];
          readers[at / layer.width * layer.inputs + (second ? wire.b : wire.a)].push_back(
              from + second * layer.outputs() + at);
        }
      }
      return readers;
    };
    const int channelsAtOnce = sources.positions() / layer.inputs;
    const int longest = longestOf(readersFor(1));
    if (longest <= 16) return sumLists(name, sources, readersFor(channelsAtOnce), channelsAtOnce * layer.width);

    // A cell's own state feeds hundreds of gates. Such lists are summed in two rounds.
    const int piece = static_cast<int>(std::ceil(std::sqrt(longest)));
    SlotLists readers = readersFor(layer.across * layer.turns);
    SlotLists pieces;
    for (std::vector<int>& list : readers) {
      const std::vector<int> whole = list;
      list.clear();
      for (int at = 0; at < countOf(whole); at += piece) {
        list.push_back(from + countOf(pieces));
        pieces.emplace_back(whole.begin() + at, whole.begin() + std::min(at + piece, countOf(whole)));
      }
    }
    const Layer inPieces{0, countOf(pieces), 0};
    Stage stage = sumLists(name + "Piece", inPieces, pieces);
    stage.work += "SYNC;\n" + forEachValue(name + "Piece", inPieces, fmt::format("SLOT({}u + index) = value", from));
    readers.resize(sources.positions());
    stage += sumLists(name, sources, readers, countOf(pieces) / sources.turns);
    return stage;
  }

  /// Where a layer leaves the gradients at its inputs. Layers take the two ends of the exchange in turns.
  [[nodiscard]] int gradientsOf(const std::vector<Layer>& layers, int index) const {
    return index % 2 == 0 ? layout_.exchange() : layout_.zero() - 2 * layers[index].outputs();
  }

  /// Takes the gradient at a layer's outputs from the layer after it, or by the function `last`, and leaves that at
  /// its inputs in the exchange. `kept` names the pass that read its inputs.
  Stage backwardLayer(char kept, const std::vector<Layer>& layers, int index, const GradientAt& last) {
    const Layer& layer = layers[index];
    const std::string gradient = fmt::format("g{}", layer.first);
    const bool isLast = index + 1 == countOf(layers);
    Stage stage = isLast ? Stage{} : gatherGradient(gradient, layer, layers[index + 1], gradientsOf(layers, index + 1));
    if (isLast || 2 * (layer.outputs() + layers[index + 1].outputs()) > layout_.zero() - layout_.exchange())
      stage.work += "SYNC;\n";
    for (const Part& part : partsOf(layer)) {
      stage.fetch += fetchCoefficients('Q', part.row) + (layout_.visits == 1 ? once(fetchSums(part.row)) : "");
      const std::string atOutput = isLast ? last(part.index) : fmt::format("{}_{}[turn]", gradient, part.row);
      const std::string destination = fmt::format("{}u + {}", gradientsOf(layers, index), part.index);
      stage.work += fmt::format(
          "{each} backward(s{row}, cQ{row}, {gradient}, a{kept}{row}[turn], b{kept}{row}[turn], group, {to}, "
          "{outputs}u);\n",
          "each"_a = part.each, "row"_a = part.row, "gradient"_a = atOutput, "kept"_a = kept, "to"_a = destination,
          "outputs"_a = layer.outputs());
    }
    stage.work += "SYNC;\n";
    return stage;
  }

  /// Stores the sums of the rows that begin with a layer, unless they stay in registers.
  [[nodiscard]] std::string finishRows(const Layer& layer) const {
    std::string code;
    if (layout_.visits > 1 || layer.first % layout_.threads != 0) return code;
    for (const Part& part : partsOf(layer)) code += storeSums(part.row);
    return code;
  }

  [[nodiscard]] std::string perceptionOutputs() const {
    return fmt::format("UPDATE_INPUTS + CHANNELS + channel * {}u", layout_.perceive.back().width);
  }

  /// The start of a loop over rounds of channels that runs the perception layers, with or without the last one's
  /// outputs.
  Stage perceptionLoop(char pass, bool writeOutputs) {
    Stage loop{"", fmt::format("for (uint channel = 0; channel < CHANNELS; channel += {}) {{\n", layout_.chunk)};
    std::string from = "channel * 9";
    for (int index = 0; index < countOf(layout_.perceive); ++index) {
      std::string to = fmt::format("{}u", layout_.exchange(index % 2));
      if (index + 1 == countOf(layout_.perceive)) to = writeOutputs ? perceptionOutputs() : "";
      loop += forwardLayer(pass, layout_.perceive[index], from, to);
      from = to;
    }
    return loop;
  }

  void perceive() {
    stages_.push_back(perceptionLoop('P', true));
    stages_.back().work += "}\n";
  }

  /// Runs the update layers, of which the first `computed` write their outputs. Returns the last slot written to.
  int update(int computed) {
    int from = layout_.updateInputs();
    for (int index = 0; index < countOf(layout_.update); ++index) {
      const int to = layout_.exchange(index % 2);
      stages_.push_back(forwardLayer('U', layout_.update[index], fmt::format("{}u", from),
                                     index < computed ? fmt::format("{}u", to) : ""));
      from = to;
    }
    return from;
  }

  void updateBackward() {
    const auto fired = [](const std::string& output) { return fmt::format("firedGradient(group, {})", output); };
    for (int index = countOf(layout_.update) - 1; index >= 0; --index) {
      stages_.push_back(backwardLayer('U', layout_.update, index, fired));
      stages_.back().work += finishRows(layout_.update[index]);
    }
    const Layer inputs{0, layout_.update[0].inputs, 0};
    stages_.push_back(gatherGradient("gInputs", inputs, layout_.update[0], layout_.exchange()));
    stages_.back().work += forEachValue("gInputs", inputs, "SLOT(UPDATE_INPUTS + index) = value");
  }

  void perceiveBackward() {
    const auto gathered = [this](const std::string& output) {
      return fmt::format("SLOT({} + {})", perceptionOutputs(), output);
    };
    Stage loop = perceptionLoop('Q', false);
    for (int index = countOf(layout_.perceive) - 1; index >= 0; --index)
      loop += backwardLayer('Q', layout_.perceive, index, gathered);
    const Layer neighbours{0, layout_.chunk * neighbourhood, 0};
    loop += gatherGradient("gNeighbours", neighbours, layout_.perceive[0], layout_.exchange());
    loop.work += forEachValue("gNeighbours", neighbours, "sendBack(group, channel * 9 + index, value)") + "}\n";
    for (const Layer& layer : layout_.perceive) loop.work += finishRows(layer);
    // This stage holds too much to be fetched while the update's inputs still fill the registers.
    stages_.back().work.insert(0, loop.fetch);
    stages_.push_back({"fetchNextCells(thread);\n", loop.work});
  }

  RolloutShader finish() {
    std::string before;
    std::string after;
    for (int row = 0; layout_.visits > 1 && layout_.backward && row < layout_.rows(); ++row) {
      before += fetchSums(row);
      after += storeSums(row);
    }
    for (Stage& stage : stages_) {
      if (layout_.visits == 1 || layout_.backward) break;
      before += stage.fetch;
      stage.fetch.clear();
    }
    const int ahead = layout_.hasFewRegisters ? 1 : layout_.visits > 1 ? 4 : 3;
    std::string body;
    for (int at = -ahead; at < countOf(stages_); ++at) {
      if (at + ahead < countOf(stages_)) body += stages_[at + ahead].fetch;
      if (at >= 0) body += stages_[at].work;
    }
    return {fmt::format("void run(uint group, uint thread) {{\nuint mine = thread;\n{}FOR_EACH_VISIT\n{}}}\n{}}}\n",
                        before, body, after),
            std::move(links_)};
  }

  const RolloutLayout& layout_;
  std::vector<Stage> stages_;
  std::set<std::string> declared_;
  std::vector<int32_t> links_;
  int linkCount_ = 0;
};

}  // namespace

RolloutShader rolloutShader(const RolloutLayout& layout) {
  return layout.backward ? Writer(layout).backward() : Writer(layout).forward();
}

}  // namespace kiln::gpu
