#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "engine/base/thread_pool.h"
#include "engine/compile/backend.h"

namespace kiln {

/// What a lowering function knows about its step. All pointers stay valid for as long as the kernel lives,
/// and are aligned to 64 bytes.
class CpuContext {
 public:
  CpuContext(const Plan::Step& step, ThreadPool& pool, Backend& backend, std::vector<std::shared_ptr<Buffer>>& scratch)
      : step_(step), pool_(pool), backend_(backend), scratch_(scratch) {}

  [[nodiscard]] int inputCount() const { return static_cast<int>(step_.inputs.size()); }
  [[nodiscard]] int outputCount() const { return static_cast<int>(step_.outputs.size()); }
  [[nodiscard]] const TensorType& inputType(int index) const { return step_.inputs.at(index).type; }
  [[nodiscard]] const TensorType& outputType(int index = 0) const { return step_.outputs.at(index).type; }

  template <class T = float>
  [[nodiscard]] const T* input(int index) const {
    return static_cast<const T*>(address(*step_.inputs.at(index).buffer));
  }
  /// An output's old content is arbitrary: the kernel must write all of it.
  template <class T = float>
  [[nodiscard]] T* output(int index = 0) const {
    return static_cast<T*>(address(*step_.outputs.at(index).buffer));
  }
  /// Memory for this kernel alone, zeroed once.
  template <class T = float>
  T* scratch(int64_t count) {
    return static_cast<T*>(allocateScratch(count * static_cast<int64_t>(sizeof(T))));
  }

  [[nodiscard]] ThreadPool& pool() const { return pool_; }

 private:
  static void* address(Buffer& buffer);
  void* allocateScratch(int64_t bytes);

  const Plan::Step& step_;
  ThreadPool& pool_;
  Backend& backend_;
  std::vector<std::shared_ptr<Buffer>>& scratch_;
};

/// Runs one step. It must not allocate.
using CpuKernel = std::function<void()>;
using CpuKernels = KernelTable<CpuContext, CpuKernel>;

}  // namespace kiln
