#include "engine/nn/schedules.h"

#include <numbers>

#include "engine/base/error.h"

namespace kiln {

Tensor stepSchedule(const Tensor& steps, double rate, int every, double factor) {
  if (every < 1) throw Error("stepSchedule: the interval must be at least 1");
  return rate * pow(factor, floorDivide(steps, every));
}

Tensor cosineSchedule(const Tensor& steps, double rate, int length, double finalRate) {
  if (length < 1) throw Error("cosineSchedule: the length must be at least 1");
  return finalRate + (rate - finalRate) / 2 * (1 + cos(std::numbers::pi * minimum(steps / length, 1)));
}

Tensor withWarmUp(const Tensor& steps, const Tensor& rate, int length) {
  return length <= 1 ? rate : rate * minimum((steps + 1) / length, 1);
}

}  // namespace kiln
