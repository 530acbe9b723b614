#pragma once

#include "engine/base/fields.h"

namespace kiln::linoss {

enum class Method : uint8_t { Implicit, Imex, Damped };

struct Settings {
  Method method = Method::Implicit;
  int blocks = 2;
  int hidden = 32;
  int oscillators = 32;
  double dropout = 0.05;
  bool timeChannel = true;

  /// The weights of all blocks: B and C, which are complex, and the gated linear unit.
  [[nodiscard]] double blockParameters() const { return blocks * (4.0 * oscillators + 2.0 * hidden) * hidden; }
  bool operator==(const Settings&) const = default;
};

Fields describe(Settings& settings);
Problems check(const Settings& settings);

}  // namespace kiln::linoss
