#include "engine/tensor/elementwise.h"

#include "engine/base/numbers.h"
#include "engine/cpu/cpu_backend.h"
#include "engine/cpu/interpreter.h"

namespace kiln::cpu {

void addElementwiseKernels(CpuKernels& kernels) {
  kernels.add<Elementwise>([](const Elementwise& op, CpuContext& context) -> CpuKernel {
    constexpr int64_t block = Interpreter::blockSize;
    const int64_t size = context.outputType().size();
    ThreadPool& pool = context.pool();
    const int64_t blocks = ceilDiv(size, block);
    int64_t tasks = ceilDiv(blocks, std::clamp<int64_t>(blocks / pool.threads() / 4, 16, 256));
    // With equal shares, a thread finds what it wrote in the kernel before in its own cache.
    if (tasks > pool.threads()) tasks = roundUp(tasks, pool.threads());
    const int64_t chunk = block * ceilDiv(blocks, tasks);
    return [interpreter = Interpreter(op.expression(), context, true), &pool, size, chunk] {
      pool.forEach(ceilDiv(size, chunk), [&](int64_t task, int worker) {
        interpreter.begin(worker);
        const int64_t end = std::min(size, (task + 1) * chunk);
        for (int64_t first = task * chunk; first < end; first += block) {
          interpreter.evaluate(worker, first, static_cast<int>(std::min(end - first, int64_t{block})));
        }
      });
    };
  });
}

}  // namespace kiln::cpu
