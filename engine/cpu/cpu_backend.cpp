#include "engine/cpu/cpu_backend.h"

#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "engine/base/memory.h"
#include "engine/base/numbers.h"
#include "engine/base/stopwatch.h"
#include "engine/base/text.h"
#include "engine/cpu/vectorise.h"

namespace kiln {
namespace {

class CpuBuffer final : public Buffer {
 public:
  explicit CpuBuffer(int64_t bytes) {
    constexpr int64_t hugePage = 2 << 20;
    const int64_t alignment = bytes >= 2 * hugePage ? hugePage : 64;
    const int64_t padded = roundUp(std::max<int64_t>(bytes, 1), alignment);
    if (bytes <= physicalMemoryBytes()) data_.reset(static_cast<std::byte*>(std::aligned_alloc(alignment, padded)));
    if (!data_) throw Error(fmt::format("out of memory: cannot allocate {}", formatBytes(bytes)));
    if (alignment == hugePage) madvise(data_.get(), padded, MADV_HUGEPAGE);
  }

  static std::byte* data(const Buffer& buffer) { return static_cast<const CpuBuffer&>(buffer).data_.get(); }

 private:
  struct Free {
    void operator()(std::byte* data) const { std::free(data); }
  };
  std::unique_ptr<std::byte, Free> data_;
};

class CpuBackend final : public Backend {
 public:
  CpuBackend(int threads, CpuKernels kernels)
      : info_(describeCpu(threads)), kernels_(std::move(kernels)), pool_(threads) {}

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }

  [[nodiscard]] Counters counters() const override {
    Counters counters = counters_;
    counters.helpedTasks = pool_.helpedTasks();
    return counters;
  }

  std::shared_ptr<Buffer> allocate(int64_t bytes) override {
    ++counters_.allocations;
    return std::make_shared<CpuBuffer>(bytes);
  }

  void write(Buffer& buffer, std::span<const std::byte> bytes) override {
    std::ranges::copy(bytes, CpuBuffer::data(buffer));
  }
  void read(const Buffer& buffer, std::span<std::byte> bytes) override {
    std::copy_n(CpuBuffer::data(buffer), bytes.size(), bytes.begin());
  }
  std::unique_ptr<Executable> prepare(const Plan& plan) override { return std::make_unique<Replay>(*this, plan); }

 private:
  class Replay final : public Executable {
   public:
    Replay(CpuBackend& backend, const Plan& plan)
        : backend_(backend), uploads_(plan.uploads), downloads_(plan.downloads) {
      for (const Plan::Step& step : plan.steps) {
        CpuContext context(step, backend.pool_, backend, scratch_);
        steps_.push_back(backend.kernels_.lower(*step.op, context, backend.info_));
      }
    }

    double run() override {
      const FlushDenormals flush;
      const Stopwatch stopwatch;
      for (const Plan::Transfer& upload : uploads_) backend_.write(*upload.buffer, upload.host);
      for (const CpuKernel& step : steps_) step();
      for (const Plan::Transfer& download : downloads_) backend_.read(*download.buffer, download.host);
      backend_.counters_.launches += countOf(steps_);
      return stopwatch.seconds();
    }

   private:
    CpuBackend& backend_;
    std::vector<Plan::Transfer> uploads_;
    std::vector<Plan::Transfer> downloads_;
    std::vector<std::shared_ptr<Buffer>> scratch_;
    std::vector<CpuKernel> steps_;
  };

  DeviceInfo info_;
  CpuKernels kernels_;
  ThreadPool pool_;
  Counters counters_;
};

}  // namespace

void* CpuContext::address(Buffer& buffer) { return CpuBuffer::data(buffer); }

void* CpuContext::allocateScratch(int64_t bytes) {
  return std::memset(address(*scratch_.emplace_back(backend_.allocate(bytes))), 0, bytes);
}

DeviceInfo describeCpu(int threads) {
  return {.id = "cpu",
          .name = fmt::format("CPU, {}, {}", counted(threads, "thread"), cpu::vectorTargetName()),
          .kind = DeviceInfo::Kind::Cpu,
          .memoryBytes = physicalMemoryBytes(),
          .maxKernelBuffers = 30};
}

std::shared_ptr<Backend> makeCpuBackend(int threads, CpuKernels kernels) {
  return std::make_shared<CpuBackend>(threads, std::move(kernels));
}

}  // namespace kiln
