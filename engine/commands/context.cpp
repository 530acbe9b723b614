#include "engine/commands/context.h"

#include <fmt/format.h>

#include "engine/base/text.h"

namespace kiln::commands {
namespace {

Device announced(DeviceChoice choice, const Context& context) {
  const DeviceInfo& info = choice.device.info();
  context.say(
      Context::Remark::Device,
      fmt::format("Device: {}, because {}.", info.kind == DeviceInfo::Kind::Cpu ? "CPU" : info.name, choice.reason));
  return std::move(choice.device);
}

}  // namespace

bool Context::isAutomatic() const { return lowerCase(device) == "auto"; }

Device Context::open() const {
  return openFor([] { return Workload(); });
}

Device Context::openFor(const std::function<Workload()>& work) const {
  return isAutomatic() ? announced(chooseDevice(access, work(), threads), *this) : access.open(device, threads);
}

Device Context::openFor(const Experiment& experiment) const {
  return openFor([&] { return workloadOf(experiment); });
}

Device Context::openFor(const RunFolder& resumed) const {
  return isAutomatic() ? announced(chooseDevice(access, resumed, threads), *this) : open();
}

Context Context::settledFor(const std::function<Workload()>& work) const {
  Context settled = *this;
  if (isAutomatic()) settled.device = openFor(work).info().id;
  return settled;
}

void Context::requireGoing() const {
  if (stop.stop_requested()) throw Error("the command was stopped");
}

}  // namespace kiln::commands
