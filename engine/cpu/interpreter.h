#pragma once

#include <optional>

#include "engine/cpu/chain.h"
#include "engine/cpu/kernel.h"
#include "engine/tensor/expression.h"
#include "engine/tensor/scalar_function.h"

namespace kiln::cpu {

/// Evaluates an expression on blocks of elements that fit the first-level cache, with a vector loop for each
/// instruction or `Chain` of them.
class Interpreter {
 public:
  static constexpr int blockSize = 512;
  /// One value for each element of a block, as raw 32-bit words.
  using Row = uint32_t;
  /// Loops take this many elements at a time. A value that all elements share fills one stretch, which is read over and
  /// over.
  static constexpr int stretch = 32;
  /// For each argument, how far its next stretch is: `stretch`, or 0.
  using Strides = std::array<int, maxArity>;
  using Loop = void (*)(Row* result, const Row* a, const Row* b, const Row* c, Strides strides, int count);

  /// With `storeResults`, result i goes to the step's output i.
  Interpreter(const Expression& expression, CpuContext& context, bool storeResults);

  /// Computes the values that all elements or all blocks share. A worker calls this once in each task, before
  /// `evaluate`.
  void begin(int worker) const;
  /// Evaluates up to `blockSize` elements from flat position `first`, and returns the first result's row.
  const Row* evaluate(int worker, int64_t first, int count) const;

 private:
  struct Step {
    Instruction::Kind kind;
    int at;  ///< The instruction's position.
    Loop loop = nullptr;
    std::array<int, maxArity> arguments{};
    Strides strides{};
    int filled = 0;  ///< How many copies of a shared value are read.
    const Row* source = nullptr;
    int64_t offset = 0;
    std::vector<Access::Run> runs{};
    int period = 0;  ///< After how many elements a load repeats itself, if that is soon.
    uint32_t bits = 0;
    int row = 0;
    Row* output = nullptr;  ///< Where it writes instead of its row, if anywhere.
  };
  struct Store {
    int at;
    Row* output;
  };

  /// Steps that run in one loop.
  struct Group {
    int begin;
    int end;
    std::optional<Chain> chain{};
  };

  void placeResults(const Expression& expression, const std::vector<Row*>& outputs);
  void groupSteps(const Expression& expression);
  void assignRows(const Expression& expression);
  void execute(const Step& step, int worker, int64_t first, int count) const;
  void execute(const Group& group, int worker, int64_t first, int count) const;
  [[nodiscard]] Row* destinationOf(const Step& step, int worker, int64_t first) const {
    return step.output ? step.output + first : rowOf(step, worker);
  }
  [[nodiscard]] Row* rowOf(const Step& step, int worker) const {
    return rows_ + (int64_t{worker} * rowCount_ + step.row) * blockSize;
  }
  [[nodiscard]] const Row** valuesOf(int worker) const { return values_ + worker * valueStride_; }

  std::vector<Step> uniform_;
  std::vector<Step> repeating_;  ///< Loads with a period. Each fills two rows, in which any block finds its values.
  std::vector<Step> direct_;     ///< Loads that are read where they lie.
  std::vector<Step> varying_;
  std::vector<Group> groups_;        ///< Of the varying steps.
  std::vector<Store> stores_;        ///< Results that are not computed straight into their output.
  std::vector<const Row*> streams_;  ///< Large buffers that are read or written in order.
  int firstResult_;
  int rowCount_ = 0;
  int64_t valueStride_;
  Row* rows_ = nullptr;
  const Row** values_ = nullptr;  ///< For each worker and instruction, where its values are now.
  void (*copyStrided_)(Row*, const Row*, int64_t, const std::vector<Access::Run>&, int64_t, int);
};

}  // namespace kiln::cpu
