#include "engine/train/run.h"

#include <fmt/format.h>

#include <array>

namespace kiln {

std::string statusName(RunStatus status) {
  constexpr std::array names{"running", "solved", "finished", "interrupted", "diverged", "failed"};
  return names.at(static_cast<size_t>(status));
}

std::string ModelName::text() const {
  return fmt::format("{} model, iteration {}{}", std::array{"best", "latest", "kept"}.at(static_cast<size_t>(choice)),
                     iteration, mending.gates > 0 ? ", mended" : "");
}

}  // namespace kiln
