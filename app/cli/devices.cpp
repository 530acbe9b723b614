#include "app/library/devices.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/messages.h"
#include "engine/base/text.h"
#include "engine/runs/device_choice.h"

namespace kiln::cli {

namespace {

DeviceAccess accessWith(int threads) {
  return {[threads] { return surveyDevices(threads); },
          [](const std::string& name, int own) { return openDevice(name, {.threads = own}); }};
}

Device announced(DeviceChoice choice) {
  const DeviceInfo& info = choice.device.info();
  say("Device: {}, because {}.\n", info.kind == DeviceInfo::Kind::Cpu ? "CPU" : info.name, choice.reason);
  return std::move(choice.device);
}

}  // namespace

bool DeviceArguments::isAutomatic() const { return lowerCase(name) == "auto"; }

Device DeviceArguments::open() const {
  return openFor([] { return Workload(); });
}

Device DeviceArguments::openFor(const std::function<Workload()>& work) const {
  return isAutomatic() ? announced(chooseDevice(accessWith(threads), work(), threads))
                       : openDevice(name, {.threads = threads});
}

Device DeviceArguments::openFor(const Experiment& experiment) const {
  return openFor([&] { return workloadOf(experiment); });
}

Device DeviceArguments::openFor(const RunFolder& resumed) const {
  return isAutomatic() ? announced(chooseDevice(accessWith(threads), resumed, threads)) : open();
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
