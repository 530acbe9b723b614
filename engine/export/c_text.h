#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace kiln {

/// A stretch of C source, and the bytes that it takes on a 32-bit microcontroller.
struct CText {
  /// The macro is KILN_ and the name.
  void define(std::string_view name, const auto& value) { text += fmt::format("#define KILN_{} {}\n", name, value); }
  /// A constant array, such as "static const int sizes", of items that take `bytesEach`.
  void addTable(std::string_view declaration, const std::vector<std::string>& items, int bytesEach);
  void addFloats(std::string_view name, std::span<const float> values);
  void addStrings(std::string_view declaration, const std::vector<std::string>& strings);
  /// A static array to work in.
  void addBuffer(std::string_view type, std::string_view name, int64_t count, int64_t bytesEach);
  /// Functions, with a bound on their size when compiled.
  void addCode(std::string_view code, int64_t bytes);

  std::string text;
  int64_t flashBytes = 0;
  int64_t ramBytes = 0;
  int64_t stackBytes = 0;
};

/// A literal of type double.
std::string cNumber(double value);

}  // namespace kiln
