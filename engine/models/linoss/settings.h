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

  bool operator==(const Settings&) const = default;
};

Fields describe(Settings& settings);

}  // namespace kiln::linoss
