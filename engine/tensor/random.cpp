#include "engine/base/random.h"

#include <numbers>

#include "engine/tensor/graph.h"
#include "engine/tensor/ops.h"
#include "engine/tensor/scalar_function.h"

namespace kiln {
namespace {

/// 31 bits for each element. `draw` tells apart several draws from one key.
Tensor drawBits(const Shape& shape, const RandomKey& key, uint32_t draw = 0) {
  if (key.step.dtype() != DType::I32 || key.step.rank() != 0)
    failOp("random", {key.step}, "the step must be a scalar integer");
  const auto stream = static_cast<int32_t>(streamKey(key.seed, key.stream) + draw);
  return callScalar("random", {stream, key.step, reshape(arange(elementCount(shape)), shape)});
}

Tensor unitInterval(const Tensor& bits) { return callScalar("unitInterval", {bits}); }

}  // namespace

Tensor randomUniform(const Shape& shape, const RandomKey& key) { return unitInterval(drawBits(shape, key)); }

Tensor randomNormal(const Shape& shape, const RandomKey& key) {
  const Tensor radius = sqrt(-2 * log(1 - randomUniform(shape, key)));
  return radius * cos(2 * std::numbers::pi * unitInterval(drawBits(shape, key, 1)));
}

Tensor randomBernoulli(const Shape& shape, const Tensor& probability, const RandomKey& key) {
  return cast(randomUniform(shape, key) < broadcastTo(probability, shape), DType::F32);
}

Tensor randomIntegers(const Shape& shape, int32_t count, const RandomKey& key) {
  if (count < 1) failOp("randomIntegers", {}, "the count must be at least 1");
  return remainder(drawBits(shape, key), count);
}

}  // namespace kiln
