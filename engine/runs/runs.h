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

/// With a stored model or checkpoint, the task starts from its structure and parameters.
std::unique_ptr<Task> makeTask(const Experiment& experiment, Device device, const TensorFile* stored = nullptr);

/// Starts a run in a new or empty folder, with a copy of every input file, so that the folder can move.
std::unique_ptr<Trainer> startRun(const Experiment& experiment, Device device, const Path& folder);
/// Continues from the folder's checkpoint. The overrides may change only live settings.
std::unique_ptr<Trainer> resumeRun(const Path& folder, const std::vector<std::string>& overrides, Device device);
/// Starts a run in a new folder with another's checkpoint and history. Any setting may differ but those that decide
/// what the parameters are. The best model is chosen anew.
std::unique_ptr<Trainer> forkRun(const Path& from, const Experiment& experiment, Device device, const Path& folder);

std::unique_ptr<Run> followRun(const Path& folder, Device device);

/// What tells the run in a folder to take the live settings of `wanted`; nothing if it has them already.
std::optional<Reconfiguration> liveChange(Experiment& running, const Experiment& wanted, const Path& folder);

/// A folder under `parent` that is not there yet, named after the experiment and its seed.
Path freshRunFolder(const Path& parent, const Experiment& experiment);

}  // namespace kiln
