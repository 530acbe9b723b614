#include "engine/train/run.h"

#include <fmt/core.h>

#include <array>

namespace kiln {

std::string statusName(RunStatus status) {
  constexpr std::array names{"running", "solved", "finished", "interrupted", "diverged", "failed"};
  return names.at(static_cast<size_t>(status));
}

std::string ModelName::text() const {
  return fmt::format("{} model, iteration {}{}", choice == ModelChoice::Best ? "best" : "latest", iteration,
                     mending.gates > 0 ? ", mended" : "");
}

}  // namespace kiln
