#include "engine/tensor/fft.h"

#include <fftw3.h>

#include <complex>
#include <mutex>

#include "engine/base/memory.h"
#include "engine/base/numbers.h"
#include "engine/cpu/cpu_backend.h"
#include "engine/tensor/graph.h"

namespace kiln::cpu {
namespace {

using Complex = std::complex<float>;

/// Only FFTW's execute functions may run on several threads at once.
std::mutex& plannerMutex() {
  static std::mutex mutex;
  return mutex;
}

/// Copies a few lines at a time into aligned scratch, transforms them there and copies them back. That suits any
/// axis, and for a strided one it uses every byte of the cache lines that it touches.
class Transform {
 public:
  Transform(const Fft& op, CpuContext& context)
      : split_(Shape(context.outputType().shape.begin(), context.outputType().shape.end() - 1), op.axis()),
        // The extra cache line keeps power-of-two lines from sharing cache sets.
        pitch_(roundUp(split_.length, 8) + 8),
        together_(std::min(split_.lines(), std::max<int64_t>(4096 / split_.length,
                                                             split_.inner > 1 && split_.length <= 65536 ? 16 : 1))),
        scale_(op.inverse() ? 1 / static_cast<float>(split_.length) : 1),
        pool_(&context.pool()),
        source_(context.input<Complex>(0)),
        result_(context.output<Complex>()),
        scratch_(context.scratch<Complex>((together_ + 1) * pitch_ * (tasks() == 1 ? 1 : pool_->threads()))) {
    // FFTW aborts the program when it cannot allocate.
    if (const int64_t limit = memoryLimit(); fftPlanBytes(split_.length) > static_cast<double>(limit))
      throw Error(memoryShortage("fft: a plan of this length", fftPlanBytes(split_.length), limit));
    const std::scoped_lock lock(plannerMutex());
    // A measured plan would depend on timing, and with it the last bits of the result.
    plan_.reset(fftwf_plan_dft_1d(static_cast<int>(split_.length), raw(scratch_ + pitch_), raw(scratch_),
                                  op.inverse() ? FFTW_BACKWARD : FFTW_FORWARD, FFTW_ESTIMATE | FFTW_DESTROY_INPUT),
                [](fftwf_plan plan) {
                  const std::scoped_lock again(plannerMutex());
                  fftwf_destroy_plan(plan);
                });
    if (!plan_) throw Error("fft: FFTW cannot plan a transform of length " + std::to_string(split_.length));
  }

  void operator()() const {
    pool_->forEach(tasks(), [&](int64_t task, int worker) {
      // Line k goes in at row k + 1 and comes out at row k.
      Complex* rows = scratch_ + worker * (together_ + 1) * pitch_;
      const int64_t first = task * together_;
      const int64_t count = std::min(together_, split_.lines() - first);
      visit(first, count, source_, [&](const Complex& element, int64_t at) { rows[pitch_ + at] = element; });
      for (int64_t k = 0; k < count; ++k)
        fftwf_execute_dft(plan_.get(), raw(rows + (k + 1) * pitch_), raw(rows + k * pitch_));
      visit(first, count, result_, [&, scale = scale_](Complex& element, int64_t at) { element = rows[at] * scale; });
    });
  }

 private:
  static fftwf_complex* raw(Complex* values) { return reinterpret_cast<fftwf_complex*>(values); }
  [[nodiscard]] int64_t tasks() const { return ceilDiv(split_.lines(), together_); }

  /// Calls `move(element, position in scratch)` for `count` lines, in the order in which they lie in memory.
  template <class Element, class Move>
  void visit(int64_t first, int64_t count, Element* data, const Move& move) const {
    const int64_t length = split_.length;
    const int64_t inner = split_.inner;
    for (int64_t k = 0; k < count;) {
      const int64_t column = (first + k) % inner;
      const int64_t abreast = std::min(count - k, inner - column);
      Element* line = data + (first + k) / inner * length * inner + column;
      if (inner == 1) {
        for (int64_t i = 0; i < length; ++i) move(line[i], k * pitch_ + i);
      } else {
        constexpr int64_t ahead = 12;  // The hardware does not prefetch across pages.
        for (int64_t i = 0; i < length; ++i) {
          for (int64_t j = 0; i + ahead < length && j < abreast; j += 8)
            __builtin_prefetch(line + (i + ahead) * inner + j);
          for (int64_t j = 0; j < abreast; ++j) move(line[i * inner + j], (k + j) * pitch_ + i);
        }
      }
      k += abreast;
    }
  }

  AxisSplit split_;
  int64_t pitch_;
  int64_t together_;
  float scale_;
  ThreadPool* pool_;
  const Complex* source_;
  Complex* result_;
  Complex* scratch_;
  std::shared_ptr<fftwf_plan_s> plan_;
};

}  // namespace

void addFftKernels(CpuKernels& kernels) {
  kernels.add<Fft>([](const Fft& op, CpuContext& context) -> CpuKernel { return Transform(op, context); });
}

}  // namespace kiln::cpu
