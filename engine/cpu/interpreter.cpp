#include "engine/cpu/interpreter.h"

#include <algorithm>

#include "engine/base/numbers.h"
#include "engine/cpu/scalar_loops.h"
#include "engine/cpu/vectorise.h"

namespace kiln::cpu {
namespace {

using Row = Interpreter::Row;
using Kind = Instruction::Kind;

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
        std::copy_n(source + start, n, to);
      } else {
        for (int i = 0; i < n; ++i) to[i] = source[start + i * stride];
      }
      to += n;
      first += n;
      count -= n;
    }
  }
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
    if (instruction.kind == Kind::Load) {
      step.source = context.input<Row>(instruction.operand);
      // A buffer that is also an output is copied first, since it may be overwritten before its last use.
      step.inPlace = step.runs.size() == 1 && step.runs[0].stride == 1 && std::ranges::count(outputs, step.source) == 0;
    }
    if (instruction.kind == Kind::Call) {
      step.loop = scalarLoop(instruction.function);
      step.arguments.fill(instruction.arguments[0]);
      std::ranges::copy(instruction.arguments, step.arguments.begin());
      std::ranges::transform(step.arguments, step.strides.begin(),
                             [&](int from) { return uniform[from] ? 0 : stretch; });
    }
    step.filled = static_cast<int>(std::min<int64_t>(
        std::ranges::count(expression.results, at) > 0 ? blockSize : stretch, elementCount(expression.shape)));
    (uniform[at] ? uniform_ : varying_).push_back(std::move(step));
  }
  for (size_t i = 0; i < outputs.size(); ++i) {
    const auto step = std::ranges::find(varying_, expression.results[i], &Step::at);
    const bool allLoadsDone = step != varying_.end() && std::none_of(step, varying_.end(), [&](const Step& later) {
                                return later.source == outputs[i];
                              });
    if (allLoadsDone && !step->inPlace && !step->output)
      step->output = outputs[i];
    else
      stores_.push_back({expression.results[i], outputs[i]});
  }
  constexpr int64_t cachedElements = 1 << 18;
  if (elementCount(expression.shape) > cachedElements) {
    streams_.assign(outputs.begin(), outputs.end());
    for (const Step& step : varying_) {
      if (step.inPlace) streams_.push_back(step.source + step.offset);
    }
  }
  assignRows(expression);
  rows_ = context.scratch<Row>(int64_t{context.pool().threads()} * rowCount_ * blockSize);
  values_ = context.scratch<const Row*>(context.pool().threads() * valueStride_);
}

/// Rows are reused as soon as their last reader has run, to keep the working set small.
void Interpreter::assignRows(const Expression& expression) {
  std::vector<int> lastUse(expression.code.size());
  for (int at = 0; at < countOf(expression.code); ++at) {
    for (const int argument : expression.code[at].arguments) lastUse[argument] = at;
  }
  for (const int result : expression.results) lastUse[result] = countOf(expression.code);
  for (Step& step : uniform_) step.row = rowCount_++;
  const int firstShared = rowCount_;
  std::vector<int> busyUntil;
  for (Step& step : varying_) {
    if (step.inPlace || step.output) continue;
    const auto row = std::ranges::find_if(busyUntil, [&](int until) { return until < step.at; }) - busyUntil.begin();
    if (row == countOf(busyUntil)) busyUntil.emplace_back();
    busyUntil[row] = lastUse[step.at];
    step.row = firstShared + static_cast<int>(row);
  }
  rowCount_ += countOf(busyUntil);
}

void Interpreter::execute(const Step& step, int worker, int64_t first, int count) const {
  const Row** values = valuesOf(worker);
  if (step.inPlace) {
    values[step.at] = step.source + step.offset + first;
    return;
  }
  Row* to = step.output ? step.output + first : rowOf(step, worker);
  values[step.at] = to;
  if (step.kind == Kind::Call)
    step.loop(to, values[step.arguments[0]], values[step.arguments[1]], values[step.arguments[2]], step.strides, count);
  else if (step.kind == Kind::Literal)
    std::fill_n(to, count, step.bits);
  else
    copyStrided_(to, step.source, step.offset, step.runs, first, count);
}

void Interpreter::begin(int worker) const {
  for (const Step& step : uniform_) {
    execute(step, worker, 0, 1);
    Row* row = rowOf(step, worker);
    std::fill_n(row, step.filled, Row{row[0]});
  }
}

const Row* Interpreter::evaluate(int worker, int64_t first, int count) const {
  // Memory would lie idle while a block is worked on, so each instruction fetches a share of the next block.
  constexpr int lineElements = 16;
  const int64_t share = varying_.size() < 3 ? 0 : roundUp(ceilDiv(count, countOf(varying_)), lineElements);
  int64_t fetched = first + count;
  for (const Step& step : varying_) {
    for (const Row* stream : streams_) {
      for (int64_t at = fetched; at < fetched + share; at += lineElements) __builtin_prefetch(stream + at);
    }
    fetched += share;
    execute(step, worker, first, count);
  }
  for (const Store& store : stores_) std::copy_n(valuesOf(worker)[store.at], count, store.output + first);
  return valuesOf(worker)[firstResult_];
}

}  // namespace kiln::cpu
