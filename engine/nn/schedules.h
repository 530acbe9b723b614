#pragma once

#include "engine/tensor/ops.h"

/// Learning rates as functions of the number of steps taken, such as `Optimizer::stepCount()`. They are part of the
/// graph, so a replayed step follows them. A constant schedule is just a number.
namespace kiln {

/// `rate`, multiplied by `factor` after every `every` steps.
Tensor stepSchedule(const Tensor& steps, double rate, int every, double factor);

/// Half a cosine from `rate` down to `finalRate` at step `length`, where it stays.
Tensor cosineSchedule(const Tensor& steps, double rate, int length, double finalRate = 0);

/// Any rate, raised linearly from rate / length over the first `length` steps.
Tensor withWarmUp(const Tensor& steps, const Tensor& rate, int length);

}  // namespace kiln
