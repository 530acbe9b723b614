#include "engine/base/checksum.h"

#include <fmt/format.h>
#include <zlib.h>

namespace kiln {

Checksum& Checksum::add(std::string_view bytes) {
  // zlib takes a null pointer as the request to start again.
  if (!bytes.empty()) value_ = crc32_z(value_, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  return *this;
}

std::string Checksum::text() const { return fmt::format("{:08x}", value_); }

}  // namespace kiln
