#pragma once

#include <QStringList>

#include "app/library/devices.h"

namespace kiln::test {

/// "cpu", and "vulkan" unless the build has none. A machine without a Vulkan driver fails the tests.
QStringList deviceNames();

/// A data column "device" with a row for each.
void addDeviceRows();

/// Vulkan runs under the validation layer, whose every message fails the program, unless KILN_TEST_VALIDATION is 0.
/// The CPU gets three threads, whatever the machine has.
Device newDevice(const QString& name, Kernels kernels = builtinKernels());
/// One that stays open, with its compiled shaders.
Device& sharedDevice(const QString& name);

/// Returns the number of validation messages so far.
int closeDevices();

}  // namespace kiln::test
