#pragma once

#include <string>
#include <vector>

#include "engine/base/fields.h"
#include "engine/data/settings.h"

namespace kiln::network {

struct Layer {
  enum class Kind : uint8_t { Linear, Relu, Gelu, Tanh, Sigmoid, LayerNorm, BatchNorm, Dropout, Logic, GroupSum };
  /// What a kind is called in `model.layers`, and the number that follows the word, if it takes one.
  struct Form {
    const char* word;
    const char* label;
    const char* number = nullptr;
    double usual = 0, low = 0, high = 0;
    bool whole = false;
  };
  static const std::vector<Form>& forms();

  Kind kind;
  double number = 0;

  [[nodiscard]] const Form& form() const { return forms().at(static_cast<size_t>(kind)); }
  bool operator==(const Layer&) const = default;
};

struct Settings {
  std::string layers = "linear 64, relu, linear 64, relu";
  data::Encoding encoding = data::Encoding::Scaled;
  int levels = 4;

  bool operator==(const Settings&) const = default;
};

/// Throws InputError, naming the layer that cannot be read.
std::vector<Layer> parseLayers(std::string_view text);
std::string toString(const std::vector<Layer>& layers);

Fields describe(Settings& settings);
Problems check(const Settings& settings);

}  // namespace kiln::network
