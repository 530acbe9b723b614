#include "engine/models/logic_ca/mend/mend.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <set>
#include <utility>

#include "engine/base/numbers.h"
#include "engine/cpu/vectorise.h"

namespace kiln::logic_ca {
namespace {

/// It is built for each vector width only to get the instruction that counts bits.
void countCommon(std::span<const uint64_t> samples, std::span<const uint64_t> plane, uint64_t flip, int64_t& count) {
  int64_t total = 0;
  for (size_t i = 0; i < samples.size(); ++i) total += std::popcount(samples[i] & (plane[i] ^ flip));
  count = total;
}

using Place = Trace::Place;
using Places = std::vector<Place>;
using Samples = std::vector<uint64_t>;

constexpr int64_t mostTraceBytes = int64_t{1} << 30;
constexpr size_t mostAlternatives = 8;
constexpr double patchLogit = 12;

constexpr bool outputOf(int operation, bool a, bool b) { return (operation >> (3 - 2 * int{a} - int{b}) & 1) != 0; }
constexpr bool readsA(int operation) { return (operation >> 2) != (operation & 3); }
constexpr bool readsB(int operation) { return (operation >> 1 & 5) != (operation & 5); }

template <class Function>
int operationOf(const Function& function) {
  int operation = 0;
  for (int row = 0; row < 4; ++row) operation = operation << 1 | int{function(row >= 2, row % 2 == 1)};
  return operation;
}

int firstLayer(const Places& places) { return std::ranges::min(places, {}, &Place::layer).layer; }

int lastLayer(const Places& places) { return std::ranges::max(places, {}, &Place::layer).layer; }

/// That a wire has a value.
struct Literal {
  int wire;
  bool value;
};

struct Patch {
  Places entries;
  std::vector<Literal> literals;  ///< On the circuit's inputs. All of them hold where the patch fires.
  int64_t gain = 0;               ///< In how many cells that helps.
};

class Mender {
 public:
  Mender(const Rule& rule, const Cases& cases)
      : cases_(cases),
        wiring_(std::make_shared<Wiring>(*rule.wiring)),
        result_{rule},
        trace_(rule, cases),
        lastStep_(64 * (cases.steps - 1) * cases.start.words()) {
    result_.rule.wiring = wiring_;
    findUsedWires();
  }

  Mended run() && {
    bool patched = true;
    while (patched) {
      const int before = result_.patches;
      tried_.clear();
      for (int64_t cell = 0; cell < cases_.grid.cells(); ++cell) {
        for (int channel = 0; channel < cases_.wanted.planes(); ++channel) {
          if (isWrong(trace_.outputs(), channel, cell)) mendValue(channel, lastStep_ + cell);
        }
      }
      patched = result_.patches > before;
    }
    return std::move(result_);
  }

 private:
  [[nodiscard]] int layers() const { return countOf(wiring_->update); }
  [[nodiscard]] Wire wireOf(Place place) const { return wiring_->update[place.layer].wires[place.gate]; }
  [[nodiscard]] int gateOf(Place place) const { return wiring_->update[place.layer].firstGate + place.gate; }
  [[nodiscard]] int operationAt(Place place) const { return result_.rule.operations[gateOf(place)]; }
  [[nodiscard]] bool isWrong(const BitPlanes& outputs, int channel, int64_t cell) const {
    return outputs.get(channel, lastStep_ + cell) != cases_.wanted.get(channel, cell);
  }

  void findUsedWires() {
    used_.assign(layers() + 1, {});
    used_.back().assign(wiring_->channels, true);
    for (int layer = layers() - 1; layer >= 0; --layer) {
      used_[layer].assign(wiring_->update[layer].inputs, layer == 0);
      for (int gate = 0; gate < wiring_->update[layer].width; ++gate) {
        if (!used_[layer + 1][gate]) continue;
        if (readsA(operationAt({layer, gate}))) used_[layer][wireOf({layer, gate}).a] = true;
        if (readsB(operationAt({layer, gate}))) used_[layer][wireOf({layer, gate}).b] = true;
      }
    }
  }

  /// How many signals an AND tree of some literals has after a layer.
  static int treeWidth(int literals, int layer) { return layer >= 30 ? 1 : ((literals - 1) >> (layer + 1)) + 1; }

  [[nodiscard]] bool hasRoom(const Patch& patch) const {
    const int literals = countOf(patch.literals);
    if (literals > 1 && (firstLayer(patch.entries) == 0 || treeWidth(literals, firstLayer(patch.entries) - 1) > 1))
      return false;
    for (int layer = 0; layer < lastLayer(patch.entries); ++layer) {
      if (std::ranges::count(used_[layer + 1], false) < treeWidth(literals, layer)) return false;
    }
    return true;
  }

  /// Sets of gates with a spare input which, flipped together, would flip this gate in a sample. The later a set, the
  /// more room it leaves for a tree, so those come first.
  [[nodiscard]] std::vector<Places> entriesFor(Place place, int64_t sample) const {
    const int operation = operationAt(place);
    if (!readsA(operation) || !readsB(operation)) return {{place}};
    if (place.layer == 0) return {};
    const Wire wire = wireOf(place);
    const bool a = trace_.level(place.layer).get(wire.a, sample);
    const bool b = trace_.level(place.layer).get(wire.b, sample);
    const std::vector<Places> throughA = entriesFor({place.layer - 1, wire.a}, sample);
    const std::vector<Places> throughB = entriesFor({place.layer - 1, wire.b}, sample);
    const bool now = outputOf(operation, a, b);
    std::vector<Places> found;
    if (outputOf(operation, !a, b) != now) found = throughA;
    if (outputOf(operation, a, !b) != now) found.insert(found.end(), throughB.begin(), throughB.end());
    for (size_t i = 0; outputOf(operation, !a, !b) != now && i < throughA.size() * throughB.size(); ++i) {
      Places& both = found.emplace_back(throughA[i / throughB.size()]);
      for (const Place& other : throughB[i % throughB.size()]) {
        if (std::ranges::find(both, other) == both.end()) both.push_back(other);
      }
    }
    std::ranges::stable_sort(found, std::greater(), firstLayer);
    found.resize(std::min(found.size(), mostAlternatives));
    return found;
  }

  struct Effect {
    Samples helps;
    Samples harms;
  };

  [[nodiscard]] Effect effectOfFlipping(const Places& entries) const {
    const BitPlanes flipped = trace_.outputsFlipping(result_.rule, entries);
    Effect effect{Samples(trace_.real().size()), Samples(trace_.real().size())};
    for (int channel = 0; channel < flipped.planes(); ++channel) {
      for (int64_t i = 0; i < lastStep_ / 64; ++i)
        effect.harms[i] |= (flipped.plane(channel)[i] ^ trace_.outputs().plane(channel)[i]) & trace_.real()[i];
    }
    for (int64_t word = 0, i = lastStep_ / 64; word < cases_.wanted.words(); ++word, ++i) {
      for (int channel = 0; channel < cases_.wanted.planes(); ++channel) {
        const uint64_t now = trace_.outputs().plane(channel)[i];
        const uint64_t changed = (flipped.plane(channel)[i] ^ now) & trace_.real()[i];
        const uint64_t wrong = now ^ cases_.wanted.plane(channel)[word];
        effect.helps[i] |= changed & wrong;
        effect.harms[i] |= changed & ~wrong;
      }
      effect.helps[i] &= ~effect.harms[i];
    }
    return effect;
  }

  [[nodiscard]] int64_t countWhere(const Samples& samples, Literal literal) const {
    int64_t count = 0;
    cpu::vectorised<countCommon>()(samples, trace_.level(0).plane(literal.wire), literal.value ? 0 : ~uint64_t{0},
                                   count);
    return count;
  }

  /// Of the literals that hold in the sample, the one that rules out most harm, and then keeps most help.
  [[nodiscard]] Literal bestLiteral(int64_t sample, const Effect& effect) const {
    Literal best{};
    std::optional<std::pair<int64_t, int64_t>> bestCost;
    for (int wire = 0; wire < wiring_->updateInputs(); ++wire) {
      const Literal literal{wire, trace_.level(0).get(wire, sample)};
      const std::pair cost(countWhere(effect.harms, literal), -countWhere(effect.helps, literal));
      if (bestCost && cost >= *bestCost) continue;
      bestCost = cost;
      best = literal;
    }
    return best;
  }

  [[nodiscard]] std::optional<Patch> patchThrough(const Places& entries, int64_t sample) const {
    Effect effect = effectOfFlipping(entries);
    if ((effect.helps[sample / 64] >> sample % 64 & 1U) == 0) return std::nullopt;
    Patch patch{.entries = entries, .literals = {}};
    int64_t harms = -1;
    while (harms != 0) {
      const Literal literal = bestLiteral(sample, effect);
      const int64_t harmsLeft = countWhere(effect.harms, literal);
      // If nothing more is ruled out, the circuit sees the same here as somewhere that it must not fire.
      if (harmsLeft == harms) return std::nullopt;
      harms = harmsLeft;
      patch.literals.push_back(literal);
      const auto plane = trace_.level(0).plane(literal.wire);
      for (Samples* samples : {&effect.helps, &effect.harms}) {
        for (size_t i = 0; i < plane.size(); ++i) (*samples)[i] &= literal.value ? plane[i] : ~plane[i];
      }
    }
    patch.gain = countWhere(effect.helps, patch.literals.back());
    return hasRoom(patch) ? std::optional(patch) : std::nullopt;
  }

  void mendValue(int channel, int64_t sample) {
    std::vector<bool> inputs(wiring_->updateInputs());
    for (int wire = 0; wire < countOf(inputs); ++wire) inputs[wire] = trace_.level(0).get(wire, sample);
    if (!tried_.emplace(channel, std::move(inputs)).second) return;
    std::optional<Patch> best;
    for (const Places& entries : entriesFor({layers() - 1, channel}, sample)) {
      std::optional<Patch> patch = patchThrough(entries, sample);
      if (patch && (!best || patch->gain > best->gain)) best = std::move(patch);
    }
    if (best) install(*best);
  }

  void setGate(Place place, Wire wire, int operation) {
    wiring_->update[place.layer].wires[place.gate] = wire;
    result_.rule.decide(gateOf(place), operation, patchLogit);
    result_.gates += int{operation != passA};
  }

  /// Takes the signals of a tree through a layer. A complete tree is only passed on, which leaves entries for later
  /// patches.
  std::vector<Literal> joinPairs(int layer, const std::vector<Literal>& signals) {
    std::vector<Literal> joined;
    auto unused = used_[layer + 1].begin();
    for (size_t i = 0; i < signals.size(); i += 2, ++unused) {
      unused = std::find(unused, used_[layer + 1].end(), false);
      const Literal first = signals[i];
      const bool alone = i + 1 == signals.size();
      const Literal second = alone ? first : signals[i + 1];
      joined.push_back({static_cast<int>(unused - used_[layer + 1].begin()), true});
      setGate({layer, joined.back().wire}, {first.wire, second.wire},
              operationOf([&](bool a, bool b) { return a == first.value && (alone || b == second.value); }));
    }
    return joined;
  }

  void install(const Patch& patch) {
    std::vector<Literal> signals = patch.literals;
    for (int layer = 0; layer <= lastLayer(patch.entries); ++layer) {
      for (const Place& entry : patch.entries) {
        if (entry.layer != layer) continue;
        const int old = operationAt(entry);
        setGate(entry, {readsB(old) ? wireOf(entry).b : wireOf(entry).a, signals[0].wire},
                operationOf(
                    [&](bool kept, bool signal) { return outputOf(old, kept, kept) != (signal == signals[0].value); }));
      }
      if (layer < lastLayer(patch.entries)) signals = joinPairs(layer, signals);
    }
    ++result_.patches;
    trace_.retrace(result_.rule);
    findUsedWires();
  }

  const Cases& cases_;
  std::shared_ptr<Wiring> wiring_;
  Mended result_;
  Trace trace_;
  int64_t lastStep_;                                   // Its first sample.
  std::set<std::pair<int, std::vector<bool>>> tried_;  // In this round. Cells with the same inputs fare the same.
  std::vector<std::vector<bool>> used_;  // By level. The circuit's inputs cost nothing, so they all count as used.
};

}  // namespace

Mended mend(const Rule& rule, const Cases& cases) {
  if (Trace::bytesFor(*rule.wiring, cases) > mostTraceBytes) return {rule};
  return Mender(rule, cases).run();
}

}  // namespace kiln::logic_ca
