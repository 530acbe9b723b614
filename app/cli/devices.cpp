#include "app/library/devices.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/cli/commands.h"
#include "engine/base/text.h"
#include "engine/runs/device_choice.h"

namespace kiln::cli {

DeviceArguments DeviceArguments::resolved() const {
  if (lowerCase(name) != "auto") return *this;
  const DeviceSurvey survey = surveyDevices(threads);
  fmt::print(stderr, "Device: {}, because {}.\n", survey.chosen().name, survey.reason);
  return {survey.chosen().id, threads};
}

Device DeviceArguments::open() const { return openDevice(resolved().name, {.threads = threads}); }

DeviceArguments DeviceArguments::resolvedFor(const std::function<bool()>& isSmall) const {
  if (lowerCase(name) != "auto" || !isSmall()) return resolved();
  fmt::print(stderr, "Device: CPU, because the work is too small for a GPU to win.\n");
  return {"cpu", threads};
}

Device DeviceArguments::openFor(const Experiment& experiment) const {
  return resolvedFor([&] { return isTooSmallForAGpu(experiment); }).open();
}

Device DeviceArguments::openFor(const RunFolder& resumed) const {
  if (lowerCase(name) != "auto" || !belongsOnTheCpu(resumed)) return open();
  fmt::print(stderr, "Device: CPU, because the run was there before.\n");
  return DeviceArguments{"cpu", threads}.open();
}

int devices(int threads) {
  const DeviceSurvey survey = surveyDevices(threads);
  for (const DeviceInfo& device : survey.devices) {
    fmt::print("{:<9} {}, {}{}\n", device.id, device.name, formatBytes(device.memoryBytes),
               device.kind == DeviceInfo::Kind::SoftwareGpu ? ", software" : "");
  }
  fmt::print("auto takes {}, because {}.\n", survey.chosen().id, survey.reason);
  return 0;
}

}  // namespace kiln::cli
