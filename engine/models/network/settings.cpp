#include "engine/models/network/settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/base/numbers.h"
#include "engine/base/text.h"
#include "engine/models/network/gates/trees.h"

namespace kiln::network {
namespace {

using Kind = Layer::Kind;

/// Reads such as "5x5 padded" from the words that follow a layer's number.
void parseField(Layer& layer, std::span<const std::string> words, int index) {
  constexpr int widestField = 15;
  layer.isPadded = !words.empty() && words.back() == "padded";
  if (layer.isPadded) words = words.first(words.size() - 1);
  if (words.empty()) return;
  for (layer.field = 1; layer.field <= widestField && words.size() == 1; ++layer.field) {
    for (const char* spelling : {"{0}", "{0}x{0}", "{0}×{0}"}) {
      if (words[0] == fmt::format(fmt::runtime(spelling), layer.field)) return;
    }
  }
  throw InputError({faultOf(
      index, fmt::format("needs a square field of up to {0}x{0}, as in \"{1} 16 5x5\" or \"{1} 16 3x3 padded\"",
                         widestField, layer.form().word))});
}

Layer parseLayer(std::string_view text, int index) {
  std::vector<std::string> given;
  for (const std::string_view part : split(text, ' ')) {
    if (!trimmed(part).empty()) given.push_back(lowerCase(trimmed(part)));
  }
  const std::string& word = given.front();
  std::vector<std::string> words;
  for (const Layer::Form& form : Layer::forms()) words.emplace_back(form.word);
  const auto found = std::ranges::find(words, word);
  if (found == words.end())
    throw InputError({faultOf(index, fmt::format("is \"{}\", not one of {}", text, joined(words, ", ")))});
  Layer layer{static_cast<Kind>(found - words.begin())};
  const Layer::Form& form = layer.form();
  if (!form.number && given.size() > 1) throw InputError({faultOf(index, "takes no number")});
  if (!form.number) return layer;
  layer.number = given.size() == 1 ? form.usual : parseReal(given[1]).value_or(-1);
  const std::span<const std::string> rest = std::span(given).subspan(std::min<size_t>(given.size(), 2));
  if (!(layer.number >= form.low && layer.number <= form.high) || (form.whole && std::fmod(layer.number, 1) != 0) ||
      (!form.slides && !rest.empty()))
    throw InputError({faultOf(index, fmt::format("needs its {}, from {} to {}, as in \"{} {}\"", form.number, form.low,
                                                 form.high, word, form.usual))});
  if (form.slides) parseField(layer, rest, index);
  return layer;
}

}  // namespace

Problem faultOf(int index, const std::string& message) {
  return {.key = "model.layers", .message = fmt::format("layer {} {}", index + 1, message), .item = index};
}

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
                                     {"groupsum", "Group sum", "temperature", 10, 0.01, 10000},
                                     {"wired", "Learned wiring", "gates", 8000, 1, 1'000'000, true},
                                     {"forest", "Forest of gates", "trees", 2560, 1, 1'000'000, true},
                                     {"trees", "Convolutional trees", "trees", 16, 1, 16384, true, true},
                                     {"conv", "Convolution", "filters", 16, 1, 4096, true, true},
                                     {"maxpool", "Max pooling", "size", 2, 2, 256, true},
                                     {"meanpool", "Mean pooling", "size", 2, 2, 256, true}};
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

std::optional<std::vector<Layer>> readableLayers(const Settings& settings) {
  try {
    return parseLayers(settings.layers);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::string toString(const std::vector<Layer>& layers) {
  std::vector<std::string> parts;
  parts.reserve(layers.size());
  for (const Layer& layer : layers) {
    parts.push_back(layer.form().number ? fmt::format("{} {}", layer.form().word, layer.number) : layer.form().word);
    if (layer.form().slides) parts.back() += fmt::format(" {0}x{0}{1}", layer.field, layer.isPadded ? " padded" : "");
  }
  return joined(parts, ", ");
}

Fields describe(Settings& settings) {
  const std::vector<Layer> layers = readableLayers(settings).value_or(std::vector<Layer>());
  const bool learnsWires = std::ranges::count(layers, Kind::Wired, &Layer::kind) > 0;
  return {
      Field::text(
          {"model.layers", "Layers",
           "Any of linear WIDTH, relu, gelu, tanh, sigmoid, layernorm, batchnorm, dropout SHARE, logic GATES, "
           "wired GATES, forest TREES and groupsum TEMPERATURE, separated by commas; and for pictures trees COUNT "
           "FIELD, conv FILTERS FIELD, maxpool SIZE and meanpool SIZE, where a field is such as 5x5 or 3x3 padded. "
           "Unless the last is a group sum, a linear layer to the outputs follows."},
          settings.layers),
      Field::choice({"model.inputs", "Inputs",
                     "Numbers are standardised, or become bits: one for each threshold that they pass, or one for the "
                     "level that they lie in."},
                    settings.encoding, {"scaled", "thermometer", "onehot"})
          .worded({"Scaled", "Thermometer", "One-hot"}),
      Field::integer({"model.levels", "Levels", "The most levels that a number is cut into."}, settings.levels, 2, 256)
          .when(settings.encoding != data::Encoding::Scaled),
      Field::integer({"model.candidates", "Candidates",
                      "How many sources each input of a wired gate chooses among at a time; a multiple of 8."},
                     settings.candidates, 8, mostCandidates)
          .when(learnsWires),
      Field::integer({"model.redraw_every", "Redraw every",
                      "This often, the weaker half of the candidates give way to new ones. At 0 they never do."},
                     settings.redrawEvery, 0, 1'000'000)
          .in("iterations")
          .when(learnsWires),
      Field::real({"model.hardening", "Hardening",
                   "Over this last share of the iterations, gates and wires turn hard, so that the circuit is what "
                   "was trained."},
                  settings.hardening, 0, 1)
          .when(std::ranges::any_of(layers, &Layer::isOfGates)),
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
  if (settings.candidates % 8 != 0) problems.push_back({"model.candidates", "must be a multiple of 8"});
  for (int i = 0; i < countOf(layers); ++i) {
    const bool fedBits = i == 0 ? settings.encoding != data::Encoding::Scaled
                                : layers[i - 1].isOfGates() || layers[i - 1].kind == Kind::Sigmoid;
    const auto isTrees = [](const Layer& layer) { return layer.kind == Kind::Trees; };
    if (isTrees(layers[i]) && !std::ranges::all_of(std::span(layers).first(i), isTrees))
      problems.push_back(faultOf(i, "is of convolutional trees, which may only follow the picture or other trees"));
    else if (layers[i].isOfGates() && !fedBits)
      problems.push_back(faultOf(i,
                                 "is of logic gates, which need values from 0 to 1: thermometer or one-hot inputs, a "
                                 "sigmoid, or other gates"));
    if (layers[i].kind == Kind::GroupSum && i + 1 < countOf(layers))
      problems.push_back(faultOf(i, "is a group sum, which must come last"));
  }
  return problems;
}

}  // namespace kiln::network
