#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace kiln {

/// Misuse of the library, or a failure while running.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An exception's message, with words for those of the standard library that have none.
std::string messageOf(const std::exception& error);

/// One thing wrong with what a user gave us.
struct Problem {
  std::string key;  ///< The setting at fault, or empty.
  std::string message;
  std::string source{};  ///< The file or option it came from, or empty.
  int line = 0;          ///< Counted from 1; 0 when unknown.

  std::optional<int> item{};  ///< Which entry of a list is at fault.

  /// "source:line: key: message", without the parts that are unknown.
  [[nodiscard]] std::string text() const;
  bool operator==(const Problem&) const = default;
};

using Problems = std::vector<Problem>;

/// Bad input from a user: every problem found, one per line of `what()`.
class InputError : public Error {
 public:
  explicit InputError(Problems problems);
  InputError(const std::string& source, const std::string& message);

  [[nodiscard]] const Problems& problems() const { return problems_; }

 private:
  Problems problems_;
};

}  // namespace kiln
