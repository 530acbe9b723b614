#include "app/library/devices.h"

#include <fmt/format.h>

#include "app/cli/commands.h"
#include "engine/base/text.h"

namespace kiln::cli {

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
