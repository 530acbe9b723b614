#include "engine/models/network/settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/base/numbers.h"
#include "engine/base/text.h"

namespace kiln::network {
namespace {

using Kind = Layer::Kind;

Problem faultOf(int index, const std::string& message) {
  return {.key = "model.layers", .message = fmt::format("layer {} {}", index + 1, message), .item = index};
}

Layer parseLayer(std::string_view text, int index) {
  const size_t space = text.find(' ');
  const std::string word = lowerCase(text.substr(0, space));
  std::vector<std::string> words;
  for (const Layer::Form& form : Layer::forms()) words.emplace_back(form.word);
  const auto found = std::ranges::find(words, word);
  if (found == words.end())
    throw InputError({faultOf(index, fmt::format("is \"{}\", not one of {}", text, joined(words, ", ")))});
  Layer layer{static_cast<Kind>(found - words.begin())};
  const Layer::Form& form = layer.form();
  if (!form.number && space != std::string_view::npos) throw InputError({faultOf(index, "takes no number")});
  if (!form.number) return layer;
  layer.number = space == std::string_view::npos ? form.usual : parseReal(text.substr(space)).value_or(-1);
  if (!(layer.number >= form.low && layer.number <= form.high) || (form.whole && std::fmod(layer.number, 1) != 0))
    throw InputError({faultOf(index, fmt::format("needs its {}, from {} to {}, as in \"{} {}\"", form.number, form.low,
                                                 form.high, word, form.usual))});
  return layer;
}

}  // namespace

const std::vector<Layer::Form>& Layer::forms() {
  static const std::vector<Form> all{{"linear", "Linear", "width", 64, 1, 16384, true},
                                     {"relu", "ReLU"},
                                     {"gelu", "GELU"},
                                     {"tanh", "Tanh"},
                                     {"sigmoid", "Sigmoid"},
                                     {"layernorm", "Layer norm"},
                                     {"batchnorm", "Batch norm"},
                                     {"dropout", "Dropout", "share", 0.1, 0, 0.9},
                                     {"logic", "Logic gates", "gates", 1000, 1, 1'000'000, true},
                                     {"groupsum", "Group sum", "temperature", 10, 0.01, 10000}};
  return all;
}

std::vector<Layer> parseLayers(std::string_view text) {
  std::vector<Layer> layers;
  for (const std::string_view part : split(text, ',')) {
    if (!trimmed(part).empty()) layers.push_back(parseLayer(trimmed(part), countOf(layers)));
  }
  if (layers.size() > Field::maxListLength) throw InputError({Problem{"model.layers", "has more than 256 layers"}});
  return layers;
}

std::string toString(const std::vector<Layer>& layers) {
  std::vector<std::string> parts;
  parts.reserve(layers.size());
  for (const Layer& layer : layers)
    parts.push_back(layer.form().number ? fmt::format("{} {}", layer.form().word, layer.number) : layer.form().word);
  return joined(parts, ", ");
}

Fields describe(Settings& settings) {
  return {
      Field::text(
          {"model.layers", "Layers",
           "Any of linear WIDTH, relu, gelu, tanh, sigmoid, layernorm, batchnorm, dropout SHARE, logic GATES "
           "and groupsum TEMPERATURE, separated by commas. Unless the last is a group sum, a linear layer to the "
           "outputs follows."},
          settings.layers),
      Field::choice({"model.inputs", "Inputs",
                     "Numbers are standardised, or become bits: one for each threshold that they pass, or one for the "
                     "level that they lie in."},
                    settings.encoding, {"scaled", "thermometer", "onehot"})
          .worded({"Scaled", "Thermometer", "One-hot"}),
      Field::integer({"model.levels", "Levels", "The most levels that a number is cut into."}, settings.levels, 2, 256)
          .when(settings.encoding != data::Encoding::Scaled),
  };
}

Problems check(const Settings& settings) {
  std::vector<Layer> layers;
  try {
    layers = parseLayers(settings.layers);
  } catch (const InputError& error) {
    return error.problems();
  }
  Problems problems;
  for (int i = 0; i < countOf(layers); ++i) {
    const bool fedBits = i == 0 ? settings.encoding != data::Encoding::Scaled
                                : layers[i - 1].kind == Kind::Logic || layers[i - 1].kind == Kind::Sigmoid;
    if (layers[i].kind == Kind::Logic && !fedBits)
      problems.push_back(faultOf(i,
                                 "is of logic gates, which need values from 0 to 1: thermometer or one-hot inputs, a "
                                 "sigmoid, or other gates"));
    if (layers[i].kind == Kind::GroupSum && i + 1 < countOf(layers))
      problems.push_back(faultOf(i, "is a group sum, which must come last"));
  }
  return problems;
}

}  // namespace kiln::network
