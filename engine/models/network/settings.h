#pragma once

#include <string>
#include <vector>

#include "engine/base/fields.h"
#include "engine/data/settings.h"

namespace kiln::network {

struct Layer {
  enum class Kind : uint8_t {
    Linear,
    Relu,
    Gelu,
    Tanh,
    Sigmoid,
    LayerNorm,
    BatchNorm,
    Dropout,
    Logic,
    GroupSum,
    Wired,
    Forest,
    Trees,
    Conv,
    MaxPool,
    MeanPool
  };
  /// What a kind is called in `model.layers`, and the number that follows the word, if it takes one.
  struct Form {
    const char* word;
    const char* label;
    const char* number = nullptr;
    double usual = 0, low = 0, high = 0;
    bool whole = false;
    bool slides = false;  ///< Whether a field follows the number, and perhaps the word "padded".
  };
  static const std::vector<Form>& forms();

  Kind kind;
  double number = 0;
  int field = 3;
  bool isPadded = false;

  [[nodiscard]] int count() const { return static_cast<int>(number); }
  [[nodiscard]] int padding() const { return isPadded ? field / 2 : 0; }
  [[nodiscard]] bool isOfGates() const {
    return kind == Kind::Logic || kind == Kind::Wired || kind == Kind::Forest || kind == Kind::Trees;
  }
  [[nodiscard]] bool isPooling() const { return kind == Kind::MaxPool || kind == Kind::MeanPool; }

  [[nodiscard]] const Form& form() const { return forms().at(static_cast<size_t>(kind)); }
  bool operator==(const Layer&) const = default;
};

struct Settings {
  std::string layers = "linear 64, relu, linear 64, relu";
  data::Encoding encoding = data::Encoding::Scaled;
  int levels = 4;
  int candidates = 16;
  int redrawEvery = 50;
  double hardening = 0;

  bool operator==(const Settings&) const = default;
};

/// Throws InputError, naming the layer that cannot be read.
std::vector<Layer> parseLayers(std::string_view text);
/// None if the text cannot be read, which `check` reports.
std::optional<std::vector<Layer>> readableLayers(const Settings& settings);
std::string toString(const std::vector<Layer>& layers);
/// A problem with a layer, counted from 0.
Problem faultOf(int index, const std::string& message);

Fields describe(Settings& settings);
Problems check(const Settings& settings);

}  // namespace kiln::network
