#include "app/c_api/values.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/io/npy.h"

namespace kiln::c_api {

std::string bytesOf(std::span<const double> numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size_bytes()};
}

void Values::addEach(const std::string& name, const std::vector<std::string>& texts) {
  for (const std::string& text : texts) add(name, text);
}

void Values::addArray(std::string name, const Shape& shape, std::span<const double> numbers) {
  add(std::move(name), encodeNpy({"F64", shape, bytesOf(numbers)}));
}

bool Values::has(std::string_view name) const { return std::ranges::count(entries_, name, &Entry::first) > 0; }

std::string_view Values::bytes(std::string_view name) const {
  const auto found = std::ranges::find(entries_, name, &Entry::first);
  return found == entries_.end() ? std::string_view() : found->second;
}

std::string Values::text(std::string_view name) const { return has(name) ? texts(name).front() : ""; }

std::vector<std::string> Values::texts(std::string_view name) const {
  std::vector<std::string> found;
  for (const auto& [own, text] : entries_) {
    if (own != name) continue;
    if (const size_t zero = text.find('\0'); zero != std::string::npos)
      throw InputError("", fmt::format("there is a zero byte after \"{}\"", text.substr(0, zero)));
    found.push_back(text);
  }
  return found;
}

std::optional<int64_t> Values::integer(const std::string& name, int64_t low, int64_t high) const {
  if (!has(name)) return std::nullopt;
  const std::optional<int64_t> number = parseInteger(text(name));
  if (!number || *number < low || *number > high)
    throw InputError(name, fmt::format("must be a whole number from {} to {}, not {}", low, high, text(name)));
  return number;
}

std::optional<double> Values::positive(const std::string& name) const {
  if (!has(name)) return std::nullopt;
  const double number = parseReal(text(name)).value_or(0);
  if (!std::isfinite(number) || number <= 0) throw InputError(name, "must be a number above 0, not " + text(name));
  return number;
}

}  // namespace kiln::c_api
