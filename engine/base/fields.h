#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "engine/base/error.h"

namespace kiln {

using FieldValue = std::variant<bool, int64_t, double, std::string, std::vector<int>>;

/// One setting, bound to a member of a settings struct. Files, `--set`, forms and the reference page are all loops
/// over lists of these.
struct Field {
  enum class Kind : uint8_t { Flag, Integer, Real, Choice, Text, File, Pixels, Integers };

  static constexpr size_t maxListLength = 256;

  struct About {
    std::string key;
    std::string label;
    std::string help;
  };

  Kind kind;
  About about;
  std::function<FieldValue()> get;
  std::function<void(const FieldValue&)> put;  ///< Unchecked: use `assign`.
  double low = 0;
  double high = 0;
  std::vector<std::string> choices{};
  bool isLive = false;  ///< Whether it can change in mid-run.
  bool applies = true;  ///< Whether it has any effect, given the other settings.
  /// If not empty, giving a value where it does not apply is a mistake, and this says what it needs.
  std::string needs{};
  bool isEssential = false;  ///< Whether it is one of the few that most users will set.
  std::string unit{};
  std::vector<std::string> words{};  ///< For people, in place of the choices.

  static Field flag(About about, bool& value);
  static Field integer(About about, int& value, int low, int high);
  static Field real(About about, double& value, double low, double high);
  static Field text(About about, std::string& value, Kind kind = Kind::Text);
  static Field integers(About about, std::vector<int>& values, int low, int high);

  /// The choices name the enumerators, in order.
  template <class Enum>
  static Field choice(About about, Enum& value, const std::vector<std::string>& choices) {
    const auto get = [&value, choices] { return FieldValue(choices.at(static_cast<size_t>(value))); };
    const auto put = [&value, choices](const FieldValue& given) {
      for (size_t i = 0; i < choices.size(); ++i) {
        if (given == FieldValue(choices[i])) value = static_cast<Enum>(i);
      }
    };
    return {.kind = Kind::Choice, .about = std::move(about), .get = get, .put = put, .choices = choices};
  }

  [[nodiscard]] Field live() &&;
  [[nodiscard]] Field essential() &&;
  [[nodiscard]] Field in(std::string itsUnit) &&;
  [[nodiscard]] Field worded(std::vector<std::string> itsWords) &&;
  [[nodiscard]] Field when(bool condition, std::string needed = {}) &&;

  /// Stores the value, or returns what is wrong with it.
  [[nodiscard]] std::optional<std::string> assign(FieldValue value) const;
  /// The same, from text as typed on a command line.
  [[nodiscard]] std::optional<std::string> assignText(std::string_view text) const;
  /// A value as people say it: a choice in its words, and anything else as it is.
  [[nodiscard]] std::string inWords(const std::string& value) const;
  /// Such as "a whole number from 1 to 64".
  [[nodiscard]] std::string expectation() const;
};

using Fields = std::vector<Field>;

/// Null if there is no such key.
const Field* findField(const Fields& fields, std::string_view key);

/// As a person would type it, without quotes around text.
std::string toString(const FieldValue& value);

}  // namespace kiln
