#include "gpu/kernel.h"

#include <fmt/format.h>

namespace kiln {

std::string defines(std::initializer_list<std::pair<std::string_view, int64_t>> values) {
  std::string text;
  for (const auto& [name, value] : values) text += fmt::format("#define {} {}\n", name, value);
  return text;
}

}  // namespace kiln
