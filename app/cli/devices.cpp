#include "app/setup/devices.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "app/cli/commands.h"
#include "engine/base/text.h"
#include "engine/experiment/benchmark.h"
#include "engine/experiment/device_choice.h"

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

int devices(int threads) {
  const DeviceSurvey survey = surveyDevices(threads);
  for (const DeviceInfo& device : survey.devices) {
    fmt::print("{:<9} {}, {}{}\n", device.id, device.name, formatBytes(device.memoryBytes),
               device.kind == DeviceInfo::Kind::SoftwareGpu ? ", software" : "");
  }
  fmt::print("auto takes {}, because {}.\n", survey.chosen().id, survey.reason);
  return 0;
}

int bench(std::vector<std::string> shapes, const BenchmarkSizes& sizes, bool json, const DeviceArguments& device) {
  if (shapes.empty()) shapes = benchmarkShapes();
  const DeviceArguments chosen = device.resolved();
  for (const std::string& shape : shapes) {
    Device opened = chosen.open();
    const std::string name = opened.info().name;
    const double milliseconds = std::round(1e7 * runBenchmark(shape, std::move(opened), sizes)) / 1e4;
    if (json)
      fmt::print("{}\n",
                 nlohmann::ordered_json{{"shape", shape}, {"device", name}, {"ms_per_step", milliseconds}}.dump());
    else
      fmt::print("{:<20} {:>10.4f} ms   {}\n", shape, milliseconds, name);
    std::fflush(stdout);
  }
  return 0;
}

}  // namespace kiln::cli
