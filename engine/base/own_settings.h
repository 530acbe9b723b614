#pragma once

#include <any>
#include <utility>

namespace kiln {

/// The settings of one model family or one goal, whose type only their owner knows. They copy and compare as a value.
/// Assigning moves them, so fields that were bound to them must be described again.
class OwnSettings {
 public:
  template <class Settings>
  static OwnSettings of(Settings settings) {
    OwnSettings own;
    own.value_ = std::move(settings);
    own.equal_ = [](const OwnSettings& first, const OwnSettings& second) {
      return first.as<Settings>() == second.as<Settings>();
    };
    return own;
  }

  /// Throws std::bad_any_cast if they are of another type.
  template <class Settings>
  [[nodiscard]] Settings& as() {
    return std::any_cast<Settings&>(value_);
  }

  template <class Settings>
  [[nodiscard]] const Settings& as() const {
    return std::any_cast<const Settings&>(value_);
  }

  /// Null if they are of another type.
  template <class Settings>
  [[nodiscard]] const Settings* find() const {
    return std::any_cast<Settings>(&value_);
  }

  bool operator==(const OwnSettings& other) const {
    return value_.type() == other.value_.type() && (!value_.has_value() || equal_(*this, other));
  }

 private:
  std::any value_;
  bool (*equal_)(const OwnSettings&, const OwnSettings&) = nullptr;
};

}  // namespace kiln
