#pragma once

#include "engine/compile/device.h"
#include "engine/experiment/experiment.h"
#include "engine/train/trainer.h"

namespace kiln {

/// The machine's devices, for layers that must not name a back end.
struct DeviceAccess {
  std::function<DeviceSurvey()> survey;
  /// 0 threads are every core.
  std::function<Device(const std::string& name, int threads)> open;
};

/// What is wrong if training takes this much, and the machine or the device has less. Whether an experiment fits is
/// asked only when training starts, so that its run opens anywhere.
Problems checkMemory(const Experiment& experiment, double bytes,
                     const std::optional<DeviceInfo>& device = std::nullopt);

/// With a stored model or checkpoint, the task starts from its structure and parameters.
std::unique_ptr<Task> makeTask(const Experiment& experiment, Device device, const TensorFile* stored = nullptr);

/// Starts a run in a new or empty folder, with a copy of every input file, so that the folder can move.
std::unique_ptr<Trainer> startRun(const Experiment& experiment, Device device, const Path& folder);
/// The same in a folder that is open already.
std::unique_ptr<Trainer> startRun(const Experiment& experiment, Device device, RunWriter writer);
/// Continues from the folder's checkpoint. The overrides may change live settings, and say where an input has moved to.
/// `scratch` is as in an Experiment.
std::unique_ptr<Trainer> resumeRun(RunWriter writer, const std::vector<std::string>& overrides, Device device,
                                   const Path& scratch = {});
std::unique_ptr<Trainer> resumeRun(const Path& folder, const std::vector<std::string>& overrides, Device device,
                                   const Path& scratch = {});
/// Starts a run in a new folder with another's checkpoint and history. Any setting may differ but those that decide
/// what the parameters are. The best model is chosen anew.
std::unique_ptr<Trainer> forkRun(const Path& from, const Experiment& experiment, Device device, const Path& folder);

/// The overrides say where inputs have moved to.
std::unique_ptr<Run> followRun(const Path& folder, Device device, const std::vector<std::string>& overrides = {});

/// What tells a run to take the live settings of `wanted`; nothing if it has them already.
std::optional<Reconfiguration> liveChange(Experiment& running, const Experiment& wanted);

/// A folder under `parent` that is not there yet, named after the experiment and its seed.
Path freshRunFolder(const Path& parent, const Experiment& experiment);

}  // namespace kiln
