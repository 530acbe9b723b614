#include "engine/models/linoss/oscillator_cpu.h"

#include <algorithm>
#include <array>

#include "engine/base/numbers.h"
#include "engine/cpu/vectorise.h"
#include "engine/models/linoss/oscillator.h"

namespace kiln::linoss {
namespace {

/// A task takes neighbouring lanes through all of time, with their state in the first-level cache.
constexpr int64_t widestTask = 512;
using Lanes = std::array<float, widestTask>;

struct Sweep {
  int64_t steps;
  int64_t stride;
  int64_t lanes;
};

/// Takes the lanes through a few steps, during which their state stays in registers.
template <int Steps>
void advanceBy(Sweep sweep, const float* __restrict retention, const float* __restrict stiffness,
               const float* __restrict force, float* __restrict positions, float* __restrict v, float* __restrict y) {
#pragma GCC ivdep
  for (int64_t i = 0; i < sweep.lanes; ++i) {
    float velocity = v[i];
    float position = y[i];
#pragma GCC unroll 4
    for (int step = 0; step < Steps; ++step) {
      velocity = retention[i] * velocity + (force[step * sweep.stride + i] - stiffness[i] * position);
      position += velocity;
      positions[step * sweep.stride + i] = position;
    }
    v[i] = velocity;
    y[i] = position;
  }
}

void advance(Sweep sweep, const float* retention, const float* stiffness, const float* force, float* positions) {
  constexpr int together = 4;
  alignas(64) Lanes v{};
  alignas(64) Lanes y{};
  int64_t step = 0;
  for (; step + together <= sweep.steps; step += together)
    advanceBy<together>(sweep, retention, stiffness, force + step * sweep.stride, positions + step * sweep.stride,
                        v.data(), y.data());
  for (; step < sweep.steps; ++step)
    advanceBy<1>(sweep, retention, stiffness, force + step * sweep.stride, positions + step * sweep.stride, v.data(),
                 y.data());
}

void correlate(Sweep sweep, const float* __restrict positions, const float* __restrict atForce,
               float* __restrict sums) {
  constexpr int64_t stretch = 256;  // Partial sums keep a long total accurate.
  Lanes before{};
  std::fill_n(sums, sweep.lanes, 0.F);
  std::fill_n(sums + sweep.stride, sweep.lanes, 0.F);
  for (int64_t first = 1; first < sweep.steps; first += stretch) {
    Lanes byVelocity{};
    Lanes byPosition{};
    for (int64_t step = first; step < std::min(sweep.steps, first + stretch); ++step) {
      const int64_t row = step * sweep.stride;
      for (int64_t i = 0; i < sweep.lanes; ++i) {
        const float y = positions[row - sweep.stride + i];
        byVelocity[i] += atForce[row + i] * (y - before[i]);
        byPosition[i] += atForce[row + i] * y;
        before[i] = y;
      }
    }
    for (int64_t i = 0; i < sweep.lanes; ++i) sums[i] += byVelocity[i];
    for (int64_t i = 0; i < sweep.lanes; ++i) sums[sweep.stride + i] -= byPosition[i];
  }
}

/// Calls `body(first lane, lanes)` on the pool.
template <class Body>
CpuKernel acrossLanes(ThreadPool& pool, int64_t lanes, Body body) {
  const int64_t width = std::min(widestTask, roundUp(ceilDiv(lanes, pool.threads()), 16));
  return [=, &pool] {
    pool.forEach(ceilDiv(lanes, width),
                 [&](int64_t task, int /*worker*/) { body(task * width, std::min(width, lanes - task * width)); });
  };
}

CpuKernel lowerOscillate(const Oscillate& op, CpuContext& context) {
  const int64_t steps = context.outputType().shape[0];
  const int64_t lanes = context.outputType().shape[1];
  const int64_t start = op.backward() ? (steps - 1) * lanes : 0;
  return acrossLanes(context.pool(), lanes,
                     [steps, stride = op.backward() ? -lanes : lanes, run = cpu::vectorised<advance>(),
                      retention = context.input(0), stiffness = context.input(1), force = context.input(2) + start,
                      positions = context.output() + start](int64_t first, int64_t count) {
                       run({steps, stride, count}, retention + first, stiffness + first, force + first,
                           positions + first);
                     });
}

CpuKernel lowerGradient(const OscillateGradient& /*op*/, CpuContext& context) {
  const int64_t steps = context.inputType(0).shape[0];
  const int64_t lanes = context.inputType(0).shape[1];
  return acrossLanes(context.pool(), lanes,
                     [steps, lanes, run = cpu::vectorised<correlate>(), positions = context.input(0),
                      atForce = context.input(1), sums = context.output()](int64_t first, int64_t count) {
                       run({steps, lanes, count}, positions + first, atForce + first, sums + first);
                     });
}

}  // namespace

void addOscillatorKernels(CpuKernels& kernels) {
  kernels.add<Oscillate>(lowerOscillate);
  kernels.add<OscillateGradient>(lowerGradient);
}

}  // namespace kiln::linoss
