#include "engine/models/logic_ca/model/rule.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/base/error.h"
#include "engine/base/numbers.h"

namespace kiln::logic_ca {
namespace {

constexpr int plainFormat = 1;
constexpr int paletteFormat = 2;  // A reader of the plain one would show the wrong colours.

std::string layerName(bool perceives, size_t index) {
  return fmt::format("{}.{}", perceives ? "perceive" : "update", index);
}

/// Calls `visit(name, layer, shape)`, where the shape is that of the layer's gates in a file.
template <class Visit>
void forEachLayer(const Wiring& wiring, const Visit& visit) {
  for (size_t i = 0; i < wiring.perceive.size(); ++i)
    visit(layerName(true, i), wiring.perceive[i], Shape{wiring.kernels, wiring.perceive[i].width});
  for (size_t i = 0; i < wiring.update.size(); ++i)
    visit(layerName(false, i), wiring.update[i], Shape{wiring.update[i].width});
}

Shape withLogitAxis(Shape shape) {
  shape.push_back(gateOperations);
  return shape;
}

/// The shapes of a kind of layer's logits, in order.
std::vector<Shape> layerShapes(const TensorFile& file, bool perceives) {
  std::vector<Shape> shapes;
  while (shapes.empty() || file.tensors.contains(layerName(perceives, shapes.size()) + ".logits") ||
         file.tensors.contains(layerName(perceives, shapes.size()) + ".wires")) {
    const std::string name = layerName(perceives, shapes.size()) + ".logits";
    const Array logits = file.array(name, DType::F32);
    if (logits.shape().size() != (perceives ? 3 : 2) || logits.shape().back() != gateOperations || logits.size() == 0) {
      throw InputError(file.source, fmt::format("the tensor {} has the shape {}, not [{}gates, 16]", name,
                                                toString(logits.shape()), perceives ? "kernels, " : ""));
    }
    shapes.push_back(logits.shape());
  }
  return shapes;
}

std::vector<Wire> readWires(const TensorFile& file, const std::string& layer, int64_t kernels, int64_t width,
                            int64_t inputs) {
  const std::string name = layer + ".wires";
  const bool own = file.array(name, DType::I32).shape().size() == 3;
  const Array stored = file.array(name, {DType::I32, own ? Shape{kernels, 2, width} : Shape{2, width}});
  for (const int32_t input : stored.ints()) {
    if (input < 0 || input >= inputs)
      throw InputError(file.source,
                       fmt::format("the tensor {} names input {}, but the layer has {}", name, input, inputs));
  }
  std::vector<Wire> wires;
  for (int64_t gate = 0; gate < kernels * width; ++gate) {
    const int64_t at = (own ? gate / width * 2 * width : 0) + gate % width;
    wires.push_back({stored.ints()[at], stored.ints()[at + width]});
  }
  return wires;
}

Wiring readWiring(const TensorFile& file) {
  const std::vector<Shape> perceive = layerShapes(file, true);
  const std::vector<Shape> update = layerShapes(file, false);
  if (static_cast<double>(update.back()[0]) * static_cast<double>(perceive[0][0] * perceive.back()[1]) > 1e8)
    throw InputError(file.source, "has too many channels and kernels");
  Wiring wiring{.channels = static_cast<int>(update.back()[0]),
                .kernels = static_cast<int>(perceive[0][0]),
                .perceive = {},
                .update = {}};
  for (size_t i = 0; i < perceive.size(); ++i) {
    wiring.addPerceiveLayer(readWires(file, layerName(true, i), wiring.kernels, perceive[i][1],
                                      i == 0 ? neighbourhood : perceive[i - 1][1]));
  }
  for (size_t i = 0; i < update.size(); ++i) {
    wiring.addUpdateLayer(
        readWires(file, layerName(false, i), 1, update[i][0], i == 0 ? wiring.updateInputs() : update[i - 1][0]));
  }
  return wiring;
}

Array wireTensor(const Wiring::Layer& layer) {
  const int64_t width = layer.width;
  const bool shared = std::equal(layer.wires.begin() + width, layer.wires.end(), layer.wires.begin());
  Array stored({DType::I32, shared ? Shape{2, width} : Shape{countOf(layer.wires) / width, 2, width}});
  for (int64_t gate = 0; gate < stored.size() / 2; ++gate) {
    const int64_t at = gate / width * 2 * width + gate % width;
    stored.ints()[at] = layer.wires[gate].a;
    stored.ints()[at + width] = layer.wires[gate].b;
  }
  return stored;
}

}  // namespace

Rule Rule::fromFile(const TensorFile& file) {
  if (file.text("model") != "logic_ca")
    throw InputError(file.source, fmt::format("holds a '{}' model, not a logic_ca one", file.text("model")));
  file.requireFormat("format", paletteFormat);
  Rule rule;
  rule.wiring = std::make_shared<Wiring>(readWiring(file));
  rule.readMetadata(file);

  std::vector<float> logits;
  forEachLayer(*rule.wiring, [&](const std::string& name, const Wiring::Layer& /*layer*/, const Shape& shape) {
    const Array own = file.array(name + ".logits", {DType::F32, withLogitAxis(shape)});
    if (!std::ranges::all_of(own.floats(), [](float value) { return std::isfinite(value); })) {
      throw InputError(file.source, fmt::format("the tensor {}.logits holds NaN or infinity", name));
    }
    logits.insert(logits.end(), own.floats().begin(), own.floats().end());
  });
  rule.setLogits(Array({rule.wiring->gateCount(), gateOperations}, std::move(logits)));
  forEachLayer(*rule.wiring, [&](const std::string& name, const Wiring::Layer& layer, const Shape& shape) {
    if (!file.tensors.contains(name + ".ops")) return;
    const Array own = file.array(name + ".ops", {DType::I32, shape});
    if (std::ranges::min(own.ints()) < 0 || std::ranges::max(own.ints()) >= gateOperations) {
      throw InputError(file.source, fmt::format("the tensor {}.ops holds a value outside 0 to 15", name));
    }
    std::ranges::copy(own.ints(), rule.operations.begin() + layer.firstGate);
  });
  return rule;
}

TensorFile Rule::toFile() const {
  TensorFile file;
  file.metadata = {{"model", "logic_ca"}, {"format", std::to_string(palette.empty() ? plainFormat : paletteFormat)}};
  writeMetadata(file);
  if (form != GateForm::Softmax) file.metadata["gate_form"] = gateFormNames().at(static_cast<size_t>(form));
  forEachLayer(*wiring, [&](const std::string& name, const Wiring::Layer& layer, const Shape& shape) {
    const auto own = logits.floats().subspan(static_cast<size_t>(layer.firstGate) * gateOperations,
                                             layer.wires.size() * gateOperations);
    const auto hard = std::span(operations).subspan(layer.firstGate, layer.wires.size());
    file.tensors[name + ".logits"] = StoredTensor::of(Array(withLogitAxis(shape), {own.begin(), own.end()}));
    if (form != GateForm::Softmax) {
      StoredTensor& rows = file.tensors[name + ".parameters"] =
          StoredTensor::of(gateParameters(form, file.array(name + ".logits", DType::F32)));
      rows.shape.insert(rows.shape.erase(rows.shape.begin()), shape.begin(), shape.end());
    }
    file.tensors[name + ".wires"] = StoredTensor::of(wireTensor(layer));
    file.tensors[name + ".ops"] = {"U8", shape, std::string(hard.begin(), hard.end())};
  });
  return file;
}

void Rule::setLogits(Array values) {
  logits = std::move(values);
  operations = hardOperations(logits);
}

void Rule::decide(int gate, int operation, double strength) {
  decideGate(logits.floats().subspan(static_cast<size_t>(gate) * gateOperations, gateOperations), operation, strength);
  operations[gate] = static_cast<uint8_t>(operation);
}

Netlist Rule::wiredNetlist(int wanted) const {
  NetlistBuilder builder(wiring->channels);
  const auto through = [&](const Wiring::Layer& layer, int first, const std::vector<Signal>& inputs) {
    std::vector<Signal> outputs;
    outputs.reserve(layer.width);
    for (int gate = first; gate < first + layer.width; ++gate) {
      outputs.push_back(
          builder.add(operations[layer.firstGate + gate], inputs[layer.wires[gate].a], inputs[layer.wires[gate].b]));
    }
    return outputs;
  };
  std::vector<Signal> signals(wiring->updateInputs());
  for (int channel = 0; channel < wiring->channels; ++channel) {
    signals[channel] = Netlist::input(channel, centre);
    for (int kernel = 0; kernel < wiring->kernels; ++kernel) {
      std::vector<Signal> seen(neighbourhood);
      for (int j = 0; j < neighbourhood; ++j) seen[j] = Netlist::input(channel, j);
      for (const Wiring::Layer& layer : wiring->perceive) seen = through(layer, kernel * layer.width, seen);
      for (int s = 0; s < countOf(seen); ++s) signals[wiring->updateInput(channel, kernel, s)] = seen[s];
    }
  }
  for (const Wiring::Layer& layer : wiring->update) signals = through(layer, 0, signals);
  return builder.finish(std::move(signals), wanted);
}

}  // namespace kiln::logic_ca
