#include "engine/gates/gate_blend_cpu.h"

#include <algorithm>

#include "engine/base/numbers.h"
#include "engine/gates/gate_blend.h"
#include "engine/tensor/float_math.h"

// It has arrays of vectors, which targets without a fixed vector size cannot declare.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/gates/gate_blend_cpu.cpp"
#include <hwy/foreach_target.h>  // Includes this file again for each target.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace kiln::gate_blend::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Tag>;
constexpr ptrdiff_t lanes = hn::MaxLanes(Tag());
/// Four neighbouring numbers of each gate of a group. Lanes are gates, though not in their order.
using Four = std::array<Vector, 4>;

#if HWY_TARGET == HWY_SCALAR

template <int Stride>
HWY_INLINE Four loadFour(const float* from) {
  return {hn::Set(Tag(), from[0]), hn::Set(Tag(), from[1]), hn::Set(Tag(), from[2]), hn::Set(Tag(), from[3])};
}

template <int Stride>
HWY_INLINE void storeFour(const Four& values, float* to) {
  for (const Vector value : values) *to++ = hn::GetLane(value);
}

#else

template <int Stride, class Part>
HWY_INLINE hn::Vec<Part> loadQuads(Part part, const float* from) {
  constexpr ptrdiff_t quads = hn::MaxLanes(Part()) / 4;
  if constexpr (quads == 1 || Stride == 4) {
    return hn::LoadU(part, from);
  } else {
    const hn::Half<Part> half;
    return hn::Combine(part, loadQuads<Stride>(half, from + quads / 2 * Stride), loadQuads<Stride>(half, from));
  }
}

template <int Stride, class Part>
HWY_INLINE void storeQuads(hn::Vec<Part> value, Part part, float* to) {
  constexpr ptrdiff_t quads = hn::MaxLanes(Part()) / 4;
  if constexpr (quads == 1 || Stride == 4) {
    hn::StoreU(value, part, to);
  } else {
    const hn::Half<Part> half;
    storeQuads<Stride>(hn::LowerHalf(half, value), half, to);
    storeQuads<Stride>(hn::UpperHalf(half, value), half, to + quads / 2 * Stride);
  }
}

/// Transposes each 4×4 square.
HWY_INLINE Four transposed(const Four& rows) {
  const Tag tag;
  const Vector evenLower = hn::InterleaveLower(tag, rows[0], rows[2]);
  const Vector oddLower = hn::InterleaveLower(tag, rows[1], rows[3]);
  const Vector evenUpper = hn::InterleaveUpper(tag, rows[0], rows[2]);
  const Vector oddUpper = hn::InterleaveUpper(tag, rows[1], rows[3]);
  return {hn::InterleaveLower(tag, evenLower, oddLower), hn::InterleaveUpper(tag, evenLower, oddLower),
          hn::InterleaveLower(tag, evenUpper, oddUpper), hn::InterleaveUpper(tag, evenUpper, oddUpper)};
}

/// From gates that lie `Stride` floats apart.
template <int Stride>
HWY_INLINE Four loadFour(const float* from) {
  Four rows;
  for (int i = 0; i < 4; ++i) rows[i] = loadQuads<Stride>(Tag(), from + i * (lanes / 4) * Stride);
  return transposed(rows);
}

template <int Stride>
HWY_INLINE void storeFour(const Four& values, float* to) {
  const Four rows = transposed(values);
  for (int i = 0; i < 4; ++i) storeQuads<Stride>(rows[i], Tag(), to + i * (lanes / 4) * Stride);
}

#endif

/// For a factor that is known when this is compiled, and is often 0.
HWY_INLINE Vector plusTimes(Vector sum, float factor, Vector value) {
  return factor == 0 ? sum : hn::Add(sum, hn::Mul(hn::Set(Tag(), factor), value));
}

/// The softmax of each gate of a group.
class Softmax {
 public:
  HWY_INLINE explicit Softmax(const float* logits) {
    std::array<Vector, gateOperations> rows;
    for (int k = 0; k < gateOperations; k += 4) {
      const Four four = loadFour<gateOperations>(logits + k);
      for (int i = 0; i < 4; ++i) rows[k + i] = four[i];
    }
    Vector largest = rows[0];
    for (int k = 1; k < gateOperations; ++k) largest = hn::Max(largest, rows[k]);
    for (int k = 0; k < gateOperations; ++k) hn::Store(hn::Sub(rows[k], largest), Tag(), &belowLargest_[k * lanes]);
    for (int i = 0; i < gateOperations * lanes; ++i) weights_[i] = float_math::expOfNegative(belowLargest_[i]);
    Vector total = weight(0);
    for (int k = 1; k < gateOperations; ++k) total = hn::Add(total, weight(k));
    scale_ = hn::Div(hn::Set(Tag(), 1), total);
  }

  [[nodiscard]] HWY_INLINE Vector probability(int k) const { return hn::Mul(weight(k), scale_); }

  [[nodiscard]] HWY_INLINE Four meanCoefficients() const {
    Four mean;
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) {
      Vector sum = hn::Zero(Tag());
#pragma GCC unroll 16
      for (int k = 0; k < gateOperations; ++k) sum = plusTimes(sum, operationCoefficients[k][i], weight(k));
      mean[i] = hn::Mul(sum, scale_);
    }
    return mean;
  }

  /// Of the first of the likeliest operations.
  [[nodiscard]] HWY_INLINE Four hardCoefficients() const {
    Four hard{hn::Zero(Tag()), hn::Zero(Tag()), hn::Zero(Tag()), hn::Zero(Tag())};
    for (int k = gateOperations - 1; k >= 0; --k) {
      const auto isLargest = hn::Eq(hn::Load(Tag(), &belowLargest_[k * lanes]), hn::Zero(Tag()));
      for (int i = 0; i < 4; ++i)
        hard[i] = hn::IfThenElse(isLargest, hn::Set(Tag(), operationCoefficients[k][i]), hard[i]);
    }
    return hard;
  }

 private:
  [[nodiscard]] HWY_INLINE Vector weight(int k) const { return hn::Load(Tag(), &weights_[k * lanes]); }

  alignas(64) std::array<float, gateOperations * lanes> belowLargest_;
  alignas(64) std::array<float, gateOperations * lanes> weights_;
  Vector scale_;
};

void blend(const float* logits, float hardness, float* coefficients, int64_t gates) {
  for (int64_t gate = 0; gate < gates; gate += lanes) {
    const Softmax softmax(logits + gate * gateOperations);
    Four blended = softmax.meanCoefficients();
    if (hardness != 0) {
      const Four hard = softmax.hardCoefficients();
      for (int i = 0; i < 4; ++i)
        blended[i] = hn::MulAdd(hn::Set(Tag(), hardness), hn::Sub(hard[i], blended[i]), blended[i]);
    }
    storeFour<4>(blended, coefficients + 4 * gate);
  }
}

void blendGradient(const float* logits, const float* atCoefficients, float* atLogits, int64_t gates) {
  for (int64_t gate = 0; gate < gates; gate += lanes) {
    const Softmax softmax(logits + gate * gateOperations);
    const Four mean = softmax.meanCoefficients();
    const Four given = loadFour<4>(atCoefficients + 4 * gate);
    Vector meanSlope = hn::Mul(mean[0], given[0]);
    for (int i = 1; i < 4; ++i) meanSlope = hn::MulAdd(mean[i], given[i], meanSlope);
#pragma GCC unroll 4
    for (int first = 0; first < gateOperations; first += 4) {
      Four found;
#pragma GCC unroll 4
      for (int k = first; k < first + 4; ++k) {
        Vector slope = hn::Zero(Tag());
        for (int i = 0; i < 4; ++i) slope = plusTimes(slope, operationCoefficients[k][i], given[i]);
        found[k - first] = hn::Mul(softmax.probability(k), hn::Sub(slope, meanSlope));
      }
      storeFour<gateOperations>(found, atLogits + gate * gateOperations + first);
    }
  }
}

}  // namespace kiln::gate_blend::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kiln::gate_blend {
namespace {

HWY_EXPORT(blend);
HWY_EXPORT(blendGradient);

/// The loops take gates in whole groups of up to this many.
constexpr int64_t groupGates = 16;

/// A copy of the last gates' values, with room for a whole group.
template <int Width>
struct Padded {
  Padded() = default;
  Padded(const float* from, int64_t gates) { std::copy_n(from, gates * Width, values.begin()); }
  void copyTo(float* to, int64_t gates) const { std::copy_n(values.begin(), gates * Width, to); }

  std::array<float, groupGates * Width> values{};
};

/// Calls `body(first gate, gates)` on the pool: for whole groups, and once for any gates that are left.
template <class Body>
CpuKernel acrossGates(CpuContext& context, Body body) {
  return [body, gates = context.inputType(0).shape[0], &pool = context.pool()] {
    constexpr int64_t taskGates = 16 * groupGates;
    pool.forEach(ceilDiv(gates, taskGates), [&](int64_t task, int /*worker*/) {
      const int64_t first = task * taskGates;
      const int64_t count = std::min(taskGates, gates - first);
      const int64_t whole = count / groupGates * groupGates;
      if (whole > 0) body(first, whole);
      if (whole < count) body(first + whole, count - whole);
    });
  };
}

CpuKernel lowerBlend(const BlendGates& /*op*/, CpuContext& context) {
  return acrossGates(context, [logits = context.input(0), hardness = context.input(1), result = context.output()](
                                  int64_t first, int64_t gates) {
    const auto run = HWY_DYNAMIC_DISPATCH(blend);
    if (gates >= groupGates) return run(logits + first * gateOperations, *hardness, result + first * 4, gates);
    Padded<4> found;
    run(Padded<gateOperations>(logits + first * gateOperations, gates).values.data(), *hardness, found.values.data(),
        gates);
    found.copyTo(result + first * 4, gates);
  });
}

CpuKernel lowerGradient(const BlendGatesGradient& /*op*/, CpuContext& context) {
  return acrossGates(context, [logits = context.input(0), given = context.input(1), result = context.output()](
                                  int64_t first, int64_t gates) {
    const auto run = HWY_DYNAMIC_DISPATCH(blendGradient);
    if (gates >= groupGates)
      return run(logits + first * gateOperations, given + first * 4, result + first * gateOperations, gates);
    Padded<gateOperations> found;
    run(Padded<gateOperations>(logits + first * gateOperations, gates).values.data(),
        Padded<4>(given + first * 4, gates).values.data(), found.values.data(), gates);
    found.copyTo(result + first * gateOperations, gates);
  });
}

}  // namespace
}  // namespace kiln::gate_blend

void kiln::addGateBlendKernels(CpuKernels& kernels) {
  kernels.add<BlendGates>(gate_blend::lowerBlend);
  kernels.add<BlendGatesGradient>(gate_blend::lowerGradient);
}
#endif
