#include <algorithm>

#include "engine/cpu/vectorise.h"
#include "engine/models/network/gates/cpu/kernels.h"
#include "engine/models/network/gates/cpu/rows.h"
#include "engine/models/network/gates/trees.h"
#include "engine/tensor/float_math.h"

namespace kiln::network {
namespace {

/// A block of leaves. For a gradient, `given` is that at the weights; otherwise it is the hardness.
struct LeafBlock {
  const float* logits;
  const float* given;
  float* result;
  int64_t leaves;
  int64_t candidates;
};

/// Leaves the combination of all lanes in each of them.
template <class Combine>
void spread(Eight& lanes, const Combine& combine) {
  combine(lanes, __builtin_shufflevector(lanes, lanes, 4, 5, 6, 7, 0, 1, 2, 3));
  combine(lanes, __builtin_shufflevector(lanes, lanes, 2, 3, 0, 1, 6, 7, 4, 5));
  combine(lanes, __builtin_shufflevector(lanes, lanes, 1, 0, 3, 2, 5, 4, 7, 6));
}

void keepLarger(Eight& kept, const Eight& other) { kept = other > kept ? other : kept; }
void keepSum(Eight& kept, const Eight& other) { kept += other; }

void writeSoftmax(const LeafBlock& block) {
  const int64_t parts = block.candidates / 8;
  const auto* logits = reinterpret_cast<const Eight*>(block.logits);
  auto* result = reinterpret_cast<Eight*>(block.result);
  for (int64_t first = 0; first < block.leaves * parts; first += parts) {
    Eight largest = logits[first];
    for (int64_t at = first + 1; at < first + parts; ++at) keepLarger(largest, logits[at]);
    spread(largest, keepLarger);
    for (int64_t at = first; at < first + parts; ++at) result[at] = logits[at] - largest;
  }
  for (float& value : std::span(block.result, block.leaves * block.candidates))
    value = float_math::expOfNegative(value);
  for (int64_t first = 0; first < block.leaves * parts; first += parts) {
    Eight total = result[first];
    for (int64_t at = first + 1; at < first + parts; ++at) total += result[at];
    spread(total, keepSum);
    const Eight scale = 1 / total;
    for (int64_t at = first; at < first + parts; ++at) result[at] *= scale;
  }
}

void blendLeaves(const LeafBlock& block) {
  writeSoftmax(block);
  const float hardness = *block.given;
  if (hardness == 0) return;
  for (float& weight : std::span(block.result, block.leaves * block.candidates)) weight *= 1 - hardness;
  for (int64_t leaf = 0; leaf < block.leaves; ++leaf) {
    const float* logits = block.logits + leaf * block.candidates;
    int64_t choice = 0;
    float largest = logits[0];
    for (int64_t candidate = 1; candidate < block.candidates; ++candidate) {
      choice = logits[candidate] > largest ? candidate : choice;
      largest = std::max(largest, logits[candidate]);
    }
    block.result[leaf * block.candidates + choice] += hardness;
  }
}

void reverseLeaves(const LeafBlock& block) {
  writeSoftmax(block);
  const int64_t parts = block.candidates / 8;
  const auto* given = reinterpret_cast<const Eight*>(block.given);
  auto* result = reinterpret_cast<Eight*>(block.result);
  for (int64_t first = 0; first < block.leaves * parts; first += parts) {
    Eight mean{};
    for (int64_t at = first; at < first + parts; ++at) mean += result[at] * given[at];
    spread(mean, keepSum);
    for (int64_t at = first; at < first + parts; ++at) result[at] *= given[at] - mean;
  }
}

CpuKernel lowerWireBlend(CpuContext& context, bool isGradient) {
  constexpr int64_t blockLeaves = 128;
  const int64_t candidates = context.outputType().shape.back();
  const LeafBlock all{context.input(0), context.input(1), context.output(), context.outputType().size() / candidates,
                      candidates};
  const auto run = isGradient ? cpu::vectorised<reverseLeaves>() : cpu::vectorised<blendLeaves>();
  return [=, &pool = context.pool()] {
    pool.forEach(ceilDiv(all.leaves, blockLeaves), [&](int64_t task, int /*worker*/) {
      const int64_t offset = task * blockLeaves * candidates;
      run({all.logits + offset, all.given + (isGradient ? offset : 0), all.result + offset,
           std::min(blockLeaves, all.leaves - task * blockLeaves), candidates});
    });
  };
}

}  // namespace

void addWireBlendKernels(CpuKernels& kernels) {
  kernels.add<BlendWires>([](const BlendWires& /*op*/, CpuContext& context) { return lowerWireBlend(context, false); });
  kernels.add<BlendWiresGradient>(
      [](const BlendWiresGradient& /*op*/, CpuContext& context) { return lowerWireBlend(context, true); });
}

}  // namespace kiln::network
