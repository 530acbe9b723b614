#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "engine/circuit/netlist.h"

namespace kiln {

/// Asks CaDiCaL about the signals of a netlist, which may grow between questions. Only the gates that a question
/// depends on reach the solver.
class Sat {
 public:
  enum class Answer : uint8_t { Never, Sometimes, Unknown };
  static constexpr int noLimit = -1;

  /// The solver gives up once `stopped` says so.
  explicit Sat(const Netlist& netlist, std::function<bool()> stopped = {});
  ~Sat();
  Sat(const Sat&) = delete;
  Sat& operator=(const Sat&) = delete;

  /// Whether any inputs make a signal true. It gives up after so many conflicts.
  Answer canBeTrue(Signal signal, int conflicts);
  /// After the answer Sometimes: an input's value in the example.
  [[nodiscard]] bool valueOf(uint32_t node) const;

 private:
  struct Solver;
  void encode(uint32_t root);
  [[nodiscard]] int literal(Signal signal) const;

  const Netlist& netlist_;
  std::unique_ptr<Solver> solver_;
  std::vector<int> variables_;  // For each node; 0 until it is encoded.
  int variableCount_ = 0;
};

}  // namespace kiln
