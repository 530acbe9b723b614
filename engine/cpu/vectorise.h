#pragma once

#include <cstdint>
#include <string>

/// Run-time choice of vector width for plain loops that the compiler can vectorise by itself.
namespace kiln::cpu {

enum class VectorWidth : uint8_t { Baseline, Avx2, Avx512 };

/// The widest that Highway finds usable, so that its kernels and these loops agree.
VectorWidth vectorWidth();
std::string vectorTargetName();

/// `Function`, with all that it calls inlined, compiled once for each width.
template <auto Function>
struct Builds;

template <class... Arguments, void (*Function)(Arguments...)>
struct Builds<Function> {
  [[gnu::flatten]] static void baseline(Arguments... arguments) { Function(arguments...); }
#ifdef __x86_64__
  [[gnu::flatten, gnu::target("avx2,fma,bmi2")]] static void avx2(Arguments... arguments) { Function(arguments...); }
  [[gnu::flatten, gnu::target("avx512f,avx512vl,avx512dq,avx512bw,fma,bmi2")]] static void avx512(
      Arguments... arguments) {
    Function(arguments...);
  }
#endif
};

/// The build of `Function` for this processor.
template <auto Function>
auto vectorised() {
#ifdef __x86_64__
  if (vectorWidth() == VectorWidth::Avx512) return &Builds<Function>::avx512;
  if (vectorWidth() == VectorWidth::Avx2) return &Builds<Function>::avx2;
#endif
  return &Builds<Function>::baseline;
}

}  // namespace kiln::cpu
