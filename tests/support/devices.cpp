#include "tests/support/devices.h"

#include <QTest>

#include <atomic>

#include "gpu/vulkan_backend.h"

namespace kiln::test {
namespace {

std::atomic<int> validationMessages = 0;
std::map<QString, Device> openDevices;

}  // namespace

QStringList deviceNames() { return KILN_WITH_VULKAN ? QStringList{"cpu", "vulkan"} : QStringList{"cpu"}; }

void addDeviceRows() {
  QTest::addColumn<QString>("device");
  for (const QString& name : deviceNames()) QTest::newRow(qPrintable(name)) << name;
}

Device newDevice(const QString& name, Kernels kernels) {
  DeviceOptions options{.threads = 3, .kernels = std::move(kernels)};
  if (qEnvironmentVariable("KILN_TEST_VALIDATION") != "0") {
    options.onValidationMessage = [](std::string_view message) {
      ++validationMessages;
      qWarning("Vulkan validation: %s", std::string(message).c_str());
    };
  }
#if KILN_WITH_VULKAN
  if (name == "least vulkan")
    return Device(makeVulkanBackend(0, options.kernels.vulkan, {{}, options.onValidationMessage, true}));
#endif
  return openDevice(name.toStdString(), options);
}

Device& sharedDevice(const QString& name) {
  if (!openDevices.contains(name)) openDevices.emplace(name, newDevice(name));
  return openDevices.at(name);
}

int closeDevices() {
  openDevices.clear();
  return validationMessages;
}

}  // namespace kiln::test
