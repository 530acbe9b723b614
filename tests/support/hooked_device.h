#pragma once

#include "engine/compile/device.h"

namespace kiln::test {

/// The CPU, but each run of a program first calls a hook, which may throw or wait. With `info`, it poses as that.
Device hookedDevice(std::function<void()> hook, const std::optional<DeviceInfo>& info = std::nullopt);

}  // namespace kiln::test
