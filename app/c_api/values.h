#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/tensor/array.h"

namespace kiln::c_api {

/// The named bytes of a command's arguments or of a message, in order. Readers throw InputError.
class Values {
 public:
  using Entry = std::pair<std::string, std::string>;

  Values() = default;
  Values(std::initializer_list<Entry> entries) : entries_(entries) {}

  void add(std::string name, std::string bytes) { entries_.emplace_back(std::move(name), std::move(bytes)); }
  void addEach(const std::string& name, const std::vector<std::string>& texts);
  /// As a .npy file.
  void addArray(std::string name, const Shape& shape, std::span<const double> numbers);

  [[nodiscard]] const std::vector<Entry>& all() const { return entries_; }
  [[nodiscard]] bool has(std::string_view name) const;
  /// Empty if there are none of that name.
  [[nodiscard]] std::string_view bytes(std::string_view name) const;
  /// These refuse a zero byte, at which a file's name would silently end.
  [[nodiscard]] std::string text(std::string_view name) const;
  [[nodiscard]] std::vector<std::string> texts(std::string_view name) const;
  [[nodiscard]] std::optional<int64_t> integer(const std::string& name, int64_t low, int64_t high) const;
  [[nodiscard]] std::optional<double> positive(const std::string& name) const;

 private:
  std::vector<Entry> entries_;
};

/// As they lie in memory.
std::string bytesOf(std::span<const double> numbers);

}  // namespace kiln::c_api
