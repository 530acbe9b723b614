#include <QTest>

#include "gpu/vulkan/allocation.h"
#include "tests/support/experiments.h"
#include "tests/support/process.h"
#include "tests/support/suite.h"

namespace kiln::test {

/// Against stand-ins that behave as the manuals of Slurm and NFS say.
class ClusterTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void aFailedRunIsRetriedWithoutRemovingItsOpenLock() {
    const Path sweep = scratchFolder();
    const QStringList command{"sweep", smallFile({"train.iterations=2"}), "--seeds", "1", "--out", sweep.c_str()};
    QCOMPARE(Cli(command + QStringList{"--device", "vulkan:99", "--jobs", "1"}).status(), 1);
    const Path lock = sweep / "small/seed-1" / Folder::lockName;
    const Path sameFile = scratchFolder() / "lock";
    std::filesystem::create_hard_link(lock, sameFile);
    QCOMPARE(Cli(command).status(), 0);
    QVERIFY(std::filesystem::equivalent(lock, sameFile));
  }

  void aJobUsesTheCoresThatItWasGiven() {
    Cli devices({"devices"}, {{"SLURM_JOB_ID", "7"}, {"SLURM_CPUS_PER_TASK", "1"}});
    QCOMPARE(devices.status(), 0);
    VERIFY_CONTAINS(devices.out, "CPU, 1 thread,");
  }

#if KILN_WITH_VULKAN
  void aJobUsesTheGpusThatItWasGiven() {
    const std::vector<gpu::GpuIdentity> gpus{{0x10de, 0x81, "bb11"}, {0x1002, 0x05, "cc22"}, {0x10de, 0x17, "aa00"}};
    const auto allowed = [&](std::map<std::string, std::string> variables) {
      return gpu::allocatedGpus(gpus, [&](const char* name) { return variables[name]; });
    };
    using Flags = std::vector<bool>;
    QCOMPARE(allowed({{"CUDA_VISIBLE_DEVICES", "1"}}), (Flags{true, true, true}));
    QCOMPARE(allowed({{"SLURM_JOB_ID", "7"}}), (Flags{true, true, true}));
    QCOMPARE(allowed({{"SLURM_JOB_ID", "7"}, {"CUDA_VISIBLE_DEVICES", "1"}}), (Flags{true, true, false}));
    QCOMPARE(allowed({{"SLURM_JOB_ID", "7"}, {"CUDA_VISIBLE_DEVICES", "GPU-AA-00"}}), (Flags{false, true, true}));
    QCOMPARE(allowed({{"SLURM_JOB_ID", "7"}, {"ROCR_VISIBLE_DEVICES", "1"}}), (Flags{true, false, true}));
  }
#endif

  void jobArraysKeepToTheClustersLimitAndTheUsersThrottle() {
    const Path tools = scratchFolder();
    for (const auto& [name, script] :
         {std::pair{"sbatch", "echo \"$@\""}, {"scontrol", "echo 'MaxArraySize    = 4'"}}) {
      replaceFile(tools / name, std::string("#!/bin/sh\n") + script + "\n");
      std::filesystem::permissions(tools / name, std::filesystem::perms::owner_all);
    }
    Cli submit(
        {"sweep", smallFile(), "--seeds", "1..6", "--out", scratchFolder().c_str(), "--slurm", "--", "--array=%2"},
        {{"PATH", tools.c_str() + (":" + qEnvironmentVariable("PATH"))}});
    QCOMPARE(submit.status(), 0);
    QCOMPARE(submit.out.count("--array"), 2);
    VERIFY_CONTAINS(submit.out, "--array=0-3%2 ");
    VERIFY_CONTAINS(submit.out, "--array=0-1%2 ");
  }
};

KILN_SUITE(ClusterTest);

}  // namespace kiln::test

#include "cluster_test.moc"
