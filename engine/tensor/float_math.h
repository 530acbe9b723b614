#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

/// Float functions without branches or library calls, so that loops over them vectorise.
/// Each is within a few units in the last place, and treats NaN and infinity as the C library does.
namespace kiln::float_math {

inline constexpr float infinity = std::numeric_limits<float>::infinity();
inline constexpr float notANumber = std::numeric_limits<float>::quiet_NaN();

// ln 2 in two parts, the first short enough that its product with an exponent is exact.
inline constexpr float ln2High = 0.693359375F;
inline constexpr float ln2Low = -2.12194440e-4F;

/// e^x = 2^exponent * (1 + fraction)
struct SplitExp {
  int32_t exponent;
  float fraction;
};

/// For |x| up to about 100.
inline SplitExp splitExp(float x) {
  constexpr float rounder = 0x1.8p23F;  // Adding it leaves the nearest integer in the low bits.
  const float shifted = x * 1.44269504F + rounder;
  const float n = shifted - rounder;
  const float r = x - n * ln2High - n * ln2Low;
  const float tail = 1.F / 2 + r * (1.F / 6 + r * (1.F / 24 + r * (1.F / 120 + r * (1.F / 720 + r * (1.F / 5040)))));
  return {static_cast<int32_t>(std::bit_cast<uint32_t>(shifted) - std::bit_cast<uint32_t>(rounder)), r + r * r * tail};
}

inline float powerOfTwo(int32_t exponent) {
  return std::bit_cast<float>((static_cast<uint32_t>(exponent) + 127U) << 23);
}

/// Lets NaN through.
inline float limit(float x, float low, float high) {
  x = x < low ? low : x;
  return x > high ? high : x;
}

inline float exp(float x) {
  const SplitExp parts = splitExp(limit(x, -104.F, 89.F));
  const int32_t half = parts.exponent >> 1;  // Two factors reach both overflow and underflow.
  return (1 + parts.fraction) * powerOfTwo(half) * powerOfTwo(parts.exponent - half);
}

/// For x up to 0. It takes fewer operations than `exp`.
inline float expOfNegative(float x) {
  const SplitExp parts = splitExp(x < -88.F ? -88.F : x);  // There the exponent's field is 0, and so is the result.
  return (1 + parts.fraction) * powerOfTwo(parts.exponent);
}

/// For |x| up to 80.
inline float boundedExpm1(float x) {
  const SplitExp parts = splitExp(x);
  const float scale = powerOfTwo(parts.exponent);
  return scale * parts.fraction + (scale - 1);
}

inline float expm1(float x) { return x > 20 ? exp(x) : boundedExpm1(limit(x, -20.F, 20.F)); }

inline float tanh(float x) {
  const float grown = boundedExpm1(2 * limit(x, -10.F, 10.F));
  return grown / (grown + 2);
}

inline float log(float x) {
  // x = 2^n * m with m in [√½, √2), and ln m = 2 artanh((m - 1) / (m + 1)).
  constexpr uint32_t rootHalf = 0x3f3504f3;
  const uint32_t shifted = std::bit_cast<uint32_t>(x) - rootHalf;
  const auto n = static_cast<float>(static_cast<int32_t>(shifted) >> 23);
  const auto m = std::bit_cast<float>((shifted & 0x7fffffU) + rootHalf);
  const float s = (m - 1) / (m + 1);
  const float t = s * s;
  const float series = 2 * s + s * t * (2.F / 3 + t * (2.F / 5 + t * (2.F / 7 + t * (2.F / 9))));
  const float finite = n * ln2High + (series + n * ln2Low);
  const float special = x == 0 ? -infinity : x > 0 ? infinity : notANumber;
  return x > 0 && x < infinity ? finite : special;
}

inline float log1p(float x) {
  const float rounded = 1 + x;
  const float corrected = log(rounded) * (x / (rounded - 1));
  return rounded == 1 || x == infinity ? x : corrected;
}

}  // namespace kiln::float_math
