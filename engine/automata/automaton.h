#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "engine/automata/palette.h"
#include "engine/automata/state.h"
#include "engine/base/thread_pool.h"
#include "engine/base/workload.h"
#include "engine/compile/device.h"
#include "engine/train/mending.h"
#include "engine/train/task.h"

/// What all cellular automata share, whatever their cells compute.
namespace kiln::automata {

class Goal;

enum class Start : uint8_t { Random, Seed, Zero };

inline std::vector<std::string> startNames() { return {"random", "seed", "zero"}; }

/// Random bits, a middle cell that is 1 in every channel, or zeros.
BitPlanes makeStart(Start start, int channels, const Grid& grid, Random& random);

/// Which cells update in a step. All runs with one seed agree on it.
BitPlanes fireMask(const Grid& grid, double fireRate, uint32_t seed, int step);

/// Advances states of one grid.
class Stepper {
 public:
  virtual ~Stepper() = default;
  /// Only the cells of the fire mask change.
  virtual void step(State& state, std::span<const uint64_t> fire) = 0;
};

/// What a stepper may use. Both must outlive it.
struct Workplace {
  Device& device;
  ThreadPool* threads = nullptr;
};

struct Simulation {
  int steps;
  uint32_t seed = 1;
  /// If set, it sees the state after every step.
  std::function<void(const Array&)> watch{};
  std::stop_token stop{};

  /// Throws Error once a stop has been asked for.
  void requireGoing() const {
    if (stop.stop_requested()) throw Error("the simulation was stopped");
  }
};

/// A trained rule, in host memory. Play, trials, films and `simulate` know no more of a model than this.
struct Automaton {
  /// Where it was trained.
  struct Scene {
    int width;
    int height;
    std::string start;  ///< As `task.start` spells it; empty unless the rule draws a pattern, which needs this grid.
  };

  virtual ~Automaton() = default;

  [[nodiscard]] virtual int channels() const = 0;
  /// Whether its states are bits.
  [[nodiscard]] virtual bool isDiscrete() const = 0;

  /// Whether its states lie from 0 to 1.
  [[nodiscard]] virtual bool hasBoundedCells() const { return true; }
  /// Channels past the first `wanted` may be left wrong, where they cannot affect those.
  [[nodiscard]] virtual std::unique_ptr<Stepper> stepper(const Grid& grid, int wanted,
                                                         const Workplace& place) const = 0;

  [[nodiscard]] virtual State firstState(Start start, const Grid& grid, Random& random) const;
  /// The state some steps after a start. Both are [channels, batch, height, width].
  [[nodiscard]] virtual Array run(Device& device, const Array& start, const Simulation& simulation) const;
  /// What `run` costs, to choose a device by.
  [[nodiscard]] virtual Workload cost(const Grid& grid, int steps) const;
  /// The differentiable automaton that this one is the rounding of, or null.
  [[nodiscard]] virtual std::shared_ptr<const Automaton> softForm() const { return nullptr; }
  [[nodiscard]] virtual bool hasSoftForm() const { return false; }
  [[nodiscard]] virtual bool canTurn() const { return false; }
  /// The same rule with its picture turned clockwise, or null if it cannot turn.
  [[nodiscard]] virtual std::shared_ptr<const Automaton> turned(double /*degrees*/) const { return nullptr; }

  /// Red, green and blue, from 0 to 1.
  [[nodiscard]] virtual std::array<float, 3> colourOf(const State& state, int64_t cell) const;

  /// A state of this automaton with these first channels, and zeros in the others.
  [[nodiscard]] State stateOf(const BitPlanes& first) const;

  /// Reads and writes the members below as a model file's metadata. Reading needs `channels`, and throws InputError.
  void readMetadata(const TensorFile& file);
  void writeMetadata(TensorFile& file) const;

  Boundary boundary = Boundary::Zero;
  int steps = 1;
  double fireRate = 1;
  int scoredChannels = 1;  ///< The first channels, which have a meaning. The rest are memory.
  std::optional<Scene> scene{};
  Mending mending{};
  Palette palette{};            ///< If it has entries, the scored channels are their numbers.
  std::vector<uint8_t> seed{};  ///< Each channel of the one live cell of a seed start. If empty, all are 1.

  /// The first channels, which drawing on a cell sets. Where the seed is a cell of its own, drawing makes no new ones.
  [[nodiscard]] int drawnChannels() const { return seed.empty() ? channels() : scoredChannels; }
  /// Whether it was trained to draw one pattern, on the grid of its scene.
  [[nodiscard]] bool drawsPattern() const { return scene && !scene->start.empty(); }
  /// Whether drawing plants a seed, from which another picture grows.
  [[nodiscard]] bool plantsSeeds() const { return palette.ground.has_value(); }

  /// 1 for grey, or 3 for red, green and blue.
  [[nodiscard]] int colours() const { return scoredChannels > 1 || !palette.empty() ? 3 : 1; }
};

/// The model in training, to play with.
struct AutomatonProbe final : Probe {
  static constexpr const char* name = "automaton";
  AutomatonProbe(std::shared_ptr<const Automaton> probed, std::shared_ptr<const Goal> itsGoal)
      : automaton(std::move(probed)), goal(std::move(itsGoal)) {}

  std::shared_ptr<const Automaton> automaton;
  std::shared_ptr<const Goal> goal;
};

/// A picture or a Life pattern as the automaton's first channels, [channels, height, width]. Throws InputError.
Array readStartCells(const Automaton& automaton, const Path& file);

/// How a state's first grid looks, [colours, height, width], cropped about the middle to at most `side` cells.
Array pictureOf(const Automaton& automaton, const State& state, const Grid& grid, int side = INT32_MAX);
/// The same for a picture file: [4, height, width] straight RGBA, if the automaton has an alpha.
Array cutOutOf(const Automaton& automaton, const State& state, const Grid& grid);

}  // namespace kiln::automata
