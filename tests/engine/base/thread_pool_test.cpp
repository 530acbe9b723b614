#include "engine/base/thread_pool.h"

#include <algorithm>
#include <filesystem>
#include <latch>

#include "engine/tensor/ops.h"
#include "tests/support/devices.h"
#include "tests/support/experiments.h"
#include "tests/support/suite.h"

namespace kiln::test {

const auto threadsAtStart = std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});

class ThreadPoolTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void loadingTheLibraryStartsNoThread() { QCOMPARE(threadsAtStart, 1); }
  void everyTaskRunsOnce() {
    ThreadPool pool(4);
    for (int tasks = 0; tasks < 300; ++tasks) {
      std::vector<int> runs(tasks);
      pool.forEach(tasks, [&](int64_t task, int /*worker*/) { ++runs[task]; });
      QCOMPARE(std::ranges::count(runs, 1), tasks);
    }
  }

  void tasksRunAtTheSameTime() {
    ThreadPool pool(3);
    std::latch allStarted(3);
    pool.forEach(3, [&](int64_t /*task*/, int /*worker*/) { allStarted.arrive_and_wait(); });
    QCOMPARE(pool.helpedTasks(), 2);
  }

  void kernelsShareTheirWork() {
    Device cpu = newDevice("cpu");
    const Variable x(Array({DType::F32, {512, 512, 2}}));
    const Tensor flat = reshape(x, {-1});
    const Variable matrix(Array({DType::F32, {512, 512}}));
    for (const Tensor& y : {exp(x), sum(x), cumsum(flat, 0), cumprod(flat, 0), fft(x), matmul(matrix, matrix)}) {
      Program program = cpu.compile({y});
      QCOMPARE(program.kernels().size(), 1);
      const int64_t before = cpu.counters().helpedTasks;
      // A helper that the system is slow to wake may miss a run, but not all of them.
      for (int run = 0; run < 2000 && cpu.counters().helpedTasks == before; ++run) program.run();
      QVERIFY2(cpu.counters().helpedTasks > before, program.kernels()[0]->name().c_str());
    }
  }
};

KILN_SUITE(ThreadPoolTest);

}  // namespace kiln::test

#include "thread_pool_test.moc"
