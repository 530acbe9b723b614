#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace kiln {

/// The CRC-32 of zlib, over all that has been added.
class Checksum {
 public:
  Checksum& add(std::string_view bytes);
  /// Eight hexadecimal digits.
  [[nodiscard]] std::string text() const;

 private:
  uint32_t value_ = 0;
};

inline std::string checksumOf(std::string_view bytes) { return Checksum().add(bytes).text(); }

}  // namespace kiln
