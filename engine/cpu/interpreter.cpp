#include "engine/cpu/interpreter.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "engine/base/numbers.h"
#include "engine/cpu/prefetch.h"
#include "engine/cpu/scalar_loops.h"
#include "engine/cpu/vectorise.h"

namespace kiln::cpu {
namespace {

using Row = Interpreter::Row;
using Kind = Instruction::Kind;

/// Unlike a call to the library, it is quick for a few lines.
void copyLines(const Row* __restrict from, int count, Row* __restrict to) {
  for (; count >= lineElements; count -= lineElements, from += lineElements, to += lineElements)
    std::memcpy(to, from, lineElements * sizeof(Row));
  if (count > 0) std::copy_n(from, count, to);
}

/// Reads `count` elements through strides or, without a source, writes their positions.
void copyStrided(Row* __restrict to, const Row* source, int64_t offset, const std::vector<Access::Run>& runs,
                 int64_t first, int count) {
  const auto [length, stride] = runs.back();
  const Access::Run outer = runs.size() > 1 ? runs[runs.size() - 2] : Access::Run{1, 0};
  while (count > 0) {
    // Dividing is slow, so the two innermost axes are walked without it.
    int64_t column = first % length;
    int64_t line = first / length;
    const int64_t linesLeft = outer.length - line % outer.length;
    int64_t base = offset;
    for (size_t axis = runs.size() - 1; axis-- > 0; line /= runs[axis].length)
      base += line % runs[axis].length * runs[axis].stride;
    for (int64_t walked = 0; walked < linesLeft && count > 0; ++walked, base += outer.stride, column = 0) {
      const auto n = static_cast<int>(std::min<int64_t>(count, length - column));
      const int64_t start = base + column * stride;
      if (!source) {
        for (int i = 0; i < n; ++i) to[i] = static_cast<Row>(start) + static_cast<Row>(stride) * i;
      } else if (stride == 0) {
        std::fill_n(to, n, source[start]);
      } else if (stride == 1) {
        copyLines(source + start, n, to);
      } else {
        for (int i = 0; i < n; ++i) to[i] = source[start + i * stride];
      }
      to += n;
      first += n;
      count -= n;
    }
  }
}

/// After how many elements an access starts over, if it does so within a block and for several blocks. Otherwise 0.
int periodOf(const std::vector<Access::Run>& runs) {
  if (runs.size() < 2 || runs[0].stride != 0) return 0;
  int64_t period = 1;
  for (const Access::Run& run : std::span(runs).subspan(1)) period *= run.length;
  constexpr int64_t block = Interpreter::blockSize;
  return period <= block && period * runs[0].length >= 4 * block ? static_cast<int>(period) : 0;
}

/// For each instruction, the position of the last one that reads it. Results are read at the end.
std::vector<int> lastUses(const Expression& expression) {
  std::vector<int> lastUse(expression.code.size());
  for (int at = 0; at < countOf(expression.code); ++at) {
    for (const int argument : expression.code[at].arguments) lastUse[argument] = at;
  }
  for (const int result : expression.results) lastUse[result] = countOf(expression.code);
  return lastUse;
}

}  // namespace

Interpreter::Interpreter(const Expression& expression, CpuContext& context, bool storeResults)
    : firstResult_(expression.results[0]),
      valueStride_(roundUp(countOf(expression.code), 8)),
      copyStrided_(vectorised<copyStrided>()) {
  std::vector<Row*> outputs;
  for (int i = 0; storeResults && i < context.outputCount(); ++i) outputs.push_back(context.output<Row>(i));
  const std::vector<bool> uniform = expression.uniformInstructions();
  for (int at = 0; at < countOf(expression.code); ++at) {
    const Instruction& instruction = expression.code[at];
    Step step{.kind = instruction.kind, .at = at, .offset = instruction.access.offset, .bits = instruction.bits};
    if (instruction.hasAccess()) step.runs = instruction.access.runs(expression.shape);
    if (instruction.kind == Kind::Load) step.source = context.input<Row>(instruction.operand);
    if (instruction.kind == Kind::Call) {
      step.loop = scalarLoop(instruction.function);
      step.arguments.fill(instruction.arguments[0]);
      std::ranges::copy(instruction.arguments, step.arguments.begin());
      std::ranges::transform(step.arguments, step.strides.begin(),
                             [&](int from) { return uniform[from] ? 0 : stretch; });
    }
    const bool isResult = std::ranges::count(expression.results, at) > 0;
    step.filled = static_cast<int>(std::min<int64_t>(isResult ? blockSize : stretch, elementCount(expression.shape)));
    step.period = periodOf(step.runs);
    const bool isDense = step.source && step.runs.size() == 1 && step.runs[0].stride == 1;
    // A result that lies in an output is copied first, since it may be overwritten before it is stored.
    const bool isDirect = isDense && !(isResult && std::ranges::count(outputs, step.source) > 0);
    if (uniform[at])
      uniform_.push_back(std::move(step));
    else if (isDirect)
      direct_.push_back(std::move(step));
    else if (step.period > 0)
      repeating_.push_back(std::move(step));
    else
      varying_.push_back(std::move(step));
  }
  placeResults(expression, outputs);
  groupSteps(expression);
  constexpr int64_t cachedElements = 1 << 18;
  if (elementCount(expression.shape) > cachedElements) {
    streams_.assign(outputs.begin(), outputs.end());
    for (const Step& step : direct_) streams_.push_back(step.source + step.offset);
  }
  assignRows(expression);
  rows_ = context.scratch<Row>(int64_t{context.pool().threads()} * rowCount_ * blockSize);
  values_ = context.scratch<const Row*>(context.pool().threads() * valueStride_);
}

/// A result is computed straight into its output, unless the output's old values are still to be read.
void Interpreter::placeResults(const Expression& expression, const std::vector<Row*>& outputs) {
  const std::vector<int> lastUse = lastUses(expression);
  for (size_t i = 0; i < outputs.size(); ++i) {
    const int at = expression.results[i];
    const auto step = std::ranges::find(varying_, at, &Step::at);
    const bool readLater =
        std::ranges::any_of(direct_,
                            [&](const Step& load) { return load.source == outputs[i] && lastUse[load.at] >= at; }) ||
        std::ranges::any_of(varying_, [&](const Step& load) { return load.source == outputs[i] && load.at >= at; });
    if (step != varying_.end() && !readLater && !step->output)
      step->output = outputs[i];
    else
      stores_.push_back({at, outputs[i]});
  }
}

void Interpreter::groupSteps(const Expression& expression) {
  for (int begin = 0; begin < countOf(varying_); begin = groups_.back().end) {
    std::vector<int> members;
    for (const Step& step : std::span(varying_).subspan(begin)) {
      if (!Chain::takes(expression.code[step.at])) break;
      members.push_back(step.at);
    }
    if (members.size() < 2)
      groups_.push_back({begin, begin + 1});
    else
      groups_.push_back({begin, begin + countOf(members), Chain(expression, members)});
  }
}

/// Rows are reused as soon as their last reader has run, to keep the working set small.
void Interpreter::assignRows(const Expression& expression) {
  const std::vector<int> lastUse = lastUses(expression);
  for (Step& step : uniform_) step.row = rowCount_++;
  for (Step& step : repeating_) step.row = std::exchange(rowCount_, rowCount_ + 2);
  const int firstShared = rowCount_;
  std::vector<int> busyUntil;
  for (Step& step : varying_) {
    if (step.output) continue;
    const auto row = std::ranges::find_if(busyUntil, [&](int until) { return until < step.at; }) - busyUntil.begin();
    if (row == countOf(busyUntil)) busyUntil.emplace_back();
    busyUntil[row] = lastUse[step.at];
    step.row = firstShared + static_cast<int>(row);
  }
  rowCount_ += countOf(busyUntil);
}

void Interpreter::execute(const Step& step, int worker, int64_t first, int count) const {
  const Row** values = valuesOf(worker);
  Row* to = destinationOf(step, worker, first);
  values[step.at] = to;
  if (step.kind == Kind::Call)
    step.loop(to, values[step.arguments[0]], values[step.arguments[1]], values[step.arguments[2]], step.strides, count);
  else if (step.kind == Kind::Literal)
    std::fill_n(to, count, step.bits);
  else
    copyStrided_(to, step.source, step.offset, step.runs, first, count);
}

void Interpreter::execute(const Group& group, int worker, int64_t first, int count) const {
  const std::span steps(&varying_[group.begin], group.end - group.begin);
  if (!group.chain || count % Chain::stretch != 0) {
    for (const Step& step : steps) execute(step, worker, first, count);
    return;
  }
  for (const Step& step : steps) valuesOf(worker)[step.at] = destinationOf(step, worker, first);
  (*group.chain)(valuesOf(worker), count);
}

void Interpreter::begin(int worker) const {
  for (const Step& step : uniform_) {
    execute(step, worker, 0, 1);
    Row* row = rowOf(step, worker);
    std::fill_n(row, step.filled, Row{row[0]});
  }
  for (const Step& step : repeating_) execute(step, worker, 0, step.period + blockSize);
}

const Row* Interpreter::evaluate(int worker, int64_t first, int count) const {
  const Row** values = valuesOf(worker);
  for (const Step& step : direct_) values[step.at] = step.source + step.offset + first;
  for (const Step& step : repeating_) values[step.at] = rowOf(step, worker) + first % step.period;
  // Memory would lie idle while a block is worked on, so each group fetches a share of the block after next.
  const int64_t share = varying_.size() < 2 ? 0 : roundUp(ceilDiv(count, countOf(groups_)), lineElements);
  int64_t fetched = first + 2 * count;
  for (const Group& group : groups_) {
    for (const Row* stream : streams_) {
      for (int64_t at = fetched; at < fetched + share; at += lineElements) prefetch(stream + at);
    }
    fetched += share;
    execute(group, worker, first, count);
  }
  for (const Store& store : stores_) std::copy_n(values[store.at], count, store.output + first);
  return values[firstResult_];
}

}  // namespace kiln::cpu
