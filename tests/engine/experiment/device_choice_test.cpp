#include "engine/runs/device_choice.h"

#include <QTest>

#include <thread>

#include "engine/base/system.h"
#include "engine/experiment/presets.h"
#include "tests/support/devices.h"
#include "tests/support/experiments.h"
#include "tests/support/hooked_device.h"
#include "tests/support/suite.h"

namespace kiln::test {
namespace {

/// A machine with one GPU, on which the GPU or else the CPU is slowed down.
struct PosedMachine {
  DeviceInfo gpu;
  bool gpuIsSlow = false;
  bool gpuOpens = true;
  int gpuRuns = 0;

  DeviceAccess access() {
    const auto survey = [this] { return DeviceSurvey{{sharedDevice("cpu").info(), gpu}, 1, "it is a GPU"}; };
    const auto open = [this](const std::string& name, int /*threads*/) {
      const bool isGpu = name == gpu.id;
      if (isGpu && !gpuOpens) throw Error("the driver is broken");
      const auto hook = [this, isGpu] {
        gpuRuns += int{isGpu};
        if (isGpu == gpuIsSlow) std::this_thread::sleep_for(std::chrono::milliseconds(300));
      };
      return hookedDevice(hook, isGpu ? std::optional(gpu) : std::nullopt);
    };
    return {survey, open};
  }
};

PosedMachine machineWith(const std::string& name) {
  return {.gpu = {"vulkan:0", name, DeviceInfo::Kind::Gpu, int64_t{2} << 30}};
}

Workload workOf(const std::string& preset, const std::vector<std::string>& overrides = {}) {
  return workloadOf(loadExperiment(presetFile(preset), overrides));
}

}  // namespace

class DeviceChoiceTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void onlySmallWorkIsKeptFromAFastGpu() {
    PosedMachine machine = machineWith("Fast");
    const auto chosen = [&](const Workload& work) { return chooseDevice(machine.access(), work).device.info().id; };
    QCOMPARE(chosen(workloadOf(overridden(smallCheckerboard(), {"task.width=2", "task.height=2"}, ""))), "cpu");
    QCOMPARE(chosen(workOf("network")), "cpu");
    QCOMPARE(chosen(workOf("checkerboard", {"train.iterations=10"})), "cpu");
    QCOMPARE(machine.gpuRuns, 0);
    QCOMPARE(chosen(workOf("checkerboard")), "vulkan:0");
    QCOMPARE(chosen(workOf("linoss", {"model.hidden=256"})), "vulkan:0");
  }

  void aSlowGpuIsMeasuredOnceAndPassedOver() {
    PosedMachine machine = machineWith("Integrated");
    machine.gpuIsSlow = true;
    for (const bool first : {true, false}) {
      machine.gpuRuns = 0;
      const DeviceChoice choice = chooseDevice(machine.access(), workOf("checkerboard"));
      QCOMPARE(choice.device.info().id, "cpu");
      VERIFY_CONTAINS(choice.reason.c_str(), "Integrated was measured at only");
      QCOMPARE(machine.gpuRuns > 0, first);
    }
  }

  void aBrokenOrSmallGpuLeavesTheCpuAndAReason() {
    PosedMachine machine = machineWith("Old");
    const DeviceChoice large = chooseDevice(machine.access(), workOf("checkerboard", {"train.batch=9000"}));
    QCOMPARE(large.device.info().id, "cpu");
    VERIFY_CONTAINS(large.reason.c_str(), "Old has only 2");
    machine.gpuOpens = false;
    const DeviceChoice broken = chooseDevice(machine.access(), workOf("checkerboard"));
    QCOMPARE(broken.device.info().id, "cpu");
    QCOMPARE(broken.reason, "Old does not work: the driver is broken");
  }

  void aRunResumesOnItsOwnKindOfDevice() {
    PosedMachine machine = machineWith("Fast");
    for (const std::string name : {"cpu", "vulkan:0"}) {
      const RunFolder run(scratchFolder());
      startRun(loadExperiment(presetFile("checkerboard")), machine.access().open(name, 0), run.path());
      QCOMPARE(chooseDevice(machine.access(), run).device.info().id, name);
    }
  }
};

KILN_SUITE(DeviceChoiceTest);

}  // namespace kiln::test

#include "device_choice_test.moc"
