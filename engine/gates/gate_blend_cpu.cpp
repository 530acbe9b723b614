#include "engine/gates/gate_blend_cpu.h"

#include <algorithm>

#include "engine/base/numbers.h"
#include "engine/cpu/vectorise.h"
#include "engine/gates/gate_blend.h"
#include "engine/tensor/float_math.h"

namespace kiln {
namespace {

constexpr int64_t blockGates = 64;
/// One value for each gate of a block, so that vector lanes are gates.
using Lanes = std::array<float, blockGates>;

struct Softmax {
  Softmax(const float* __restrict logits, int64_t gates) {
    for (int64_t gate = 0; gate < gates; ++gate) {
#pragma GCC unroll 16
      for (int k = 0; k < gateOperations; ++k) weights[k][gate] = logits[gate * gateOperations + k];
    }
    Lanes largest;
    for (int64_t gate = 0; gate < gates; ++gate) {
      float most = weights[0][gate];
      int32_t choice = 0;
#pragma GCC unroll 16
      for (int k = 1; k < gateOperations; ++k) {
        choice = weights[k][gate] > most ? k : choice;
        most = weights[k][gate] > most ? weights[k][gate] : most;
      }
      largest[gate] = most;
      choices[gate] = choice;
    }
    for (Lanes& row : weights) {
      for (int64_t gate = 0; gate < gates; ++gate) row[gate] = float_math::expOfNegative(row[gate] - largest[gate]);
    }
  }

  /// The mean of each coefficient, and the factor that turns weights into probabilities.
  [[nodiscard]] std::pair<std::array<float, 4>, float> meanOf(int64_t gate) const {
    std::array<float, 4> mean{};
    float total = 0;
#pragma GCC unroll 16
    for (int k = 0; k < gateOperations; ++k) {
      total += weights[k][gate];
      for (int i = 0; i < 4; ++i) {
        if (operationCoefficients[k][i] != 0) mean[i] += operationCoefficients[k][i] * weights[k][gate];
      }
    }
    const float scale = 1 / total;
    for (float& coefficient : mean) coefficient *= scale;
    return {mean, scale};
  }

  std::array<Lanes, gateOperations> weights;
  std::array<int32_t, blockGates> choices;
};

void blend(const float* logits, float hardness, float* __restrict coefficients, int64_t gates) {
  const Softmax softmax(logits, gates);
  for (int64_t gate = 0; gate < gates; ++gate) {
    const std::array<float, 4> mean = softmax.meanOf(gate).first;
    for (int i = 0; i < 4; ++i) coefficients[4 * gate + i] = mean[i];
  }
  for (int64_t gate = 0; hardness != 0 && gate < gates; ++gate) {
    for (int i = 0; i < 4; ++i)
      coefficients[4 * gate + i] +=
          hardness * (operationCoefficients[softmax.choices[gate]][i] - coefficients[4 * gate + i]);
  }
}

void blendGradient(const float* logits, const float* __restrict atCoefficients, float* __restrict atLogits,
                   int64_t gates) {
  const Softmax softmax(logits, gates);
  for (int64_t gate = 0; gate < gates; ++gate) {
    const float* g = atCoefficients + 4 * gate;
    const auto [mean, scale] = softmax.meanOf(gate);
    const float meanSlope = mean[0] * g[0] + mean[1] * g[1] + mean[2] * g[2] + mean[3] * g[3];
#pragma GCC unroll 16
    for (int k = 0; k < gateOperations; ++k) {
      float slope = 0;
      for (int i = 0; i < 4; ++i) {
        if (operationCoefficients[k][i] != 0) slope += operationCoefficients[k][i] * g[i];
      }
      atLogits[gate * gateOperations + k] = softmax.weights[k][gate] * scale * (slope - meanSlope);
    }
  }
}

/// Calls `body(first gate, gates)` on the pool, for blocks of gates.
template <class Body>
CpuKernel acrossGates(CpuContext& context, Body body) {
  return [body, gates = context.inputType(0).shape[0], &pool = context.pool()] {
    constexpr int64_t taskGates = 4 * blockGates;
    pool.forEach(ceilDiv(gates, taskGates), [&](int64_t task, int /*worker*/) {
      const int64_t end = std::min(gates, (task + 1) * taskGates);
      for (int64_t first = task * taskGates; first < end; first += blockGates)
        body(first, std::min(blockGates, end - first));
    });
  };
}

}  // namespace

void addGateBlendKernels(CpuKernels& kernels) {
  kernels.add<BlendGates>([](const BlendGates& /*op*/, CpuContext& context) {
    return acrossGates(context, [run = cpu::vectorised<blend>(), logits = context.input(0), hardness = context.input(1),
                                 result = context.output()](int64_t first, int64_t gates) {
      run(logits + first * gateOperations, *hardness, result + first * 4, gates);
    });
  });
  kernels.add<BlendGatesGradient>([](const BlendGatesGradient& /*op*/, CpuContext& context) {
    return acrossGates(context, [run = cpu::vectorised<blendGradient>(), logits = context.input(0),
                                 given = context.input(1), result = context.output()](int64_t first, int64_t gates) {
      run(logits + first * gateOperations, given + first * 4, result + first * gateOperations, gates);
    });
  });
}

}  // namespace kiln
