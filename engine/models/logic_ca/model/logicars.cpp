#include "engine/models/logic_ca/model/logicars.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "engine/base/error.h"
#include "engine/models/logic_ca/model/rule.h"

namespace kiln::logic_ca {
namespace {

using Json = nlohmann::json;

/// A layer of each of some circuits, which are a model's kernels or its one update circuit.
void addLayer(TensorFile& file, const std::string& name, const Json& circuits, size_t layer, bool perceives) {
  const auto width = static_cast<int64_t>(circuits.at(0).at("layers").at(layer).at("gates").size());
  const auto shaped = [&](Shape shape) {
    if (perceives) shape.insert(shape.begin(), static_cast<int64_t>(circuits.size()));
    return shape;
  };
  std::vector<float> logits;
  std::vector<int32_t> wires;
  for (const Json& circuit : circuits) {
    const Json& gates = circuit.at("layers").at(layer).at("gates");
    if (static_cast<int64_t>(gates.size()) != width || circuit.at("layers").size() != circuits[0].at("layers").size())
      throw InputError(file.source, "has kernels of different shapes");
    for (const char* side : {"wire_a", "wire_b"}) {
      for (const Json& gate : gates)
        wires.push_back(static_cast<int32_t>(std::clamp<double>(gate.at(side), -1, INT32_MAX)));
    }
    for (const Json& gate : gates) {
      const double operation = gate.at("op");
      if (!(operation >= 0 && operation < gateOperations))
        throw InputError(file.source, fmt::format("{} has the operation {}, not one from 0 to 15", name, operation));
      logits.resize(logits.size() + gateOperations);
      decideGate(std::span(logits).last(gateOperations), static_cast<int>(operation), 20.0);
    }
  }
  file.tensors[name + ".logits"] = StoredTensor::of(Array(shaped({width, gateOperations}), std::move(logits)));
  file.tensors[name + ".wires"] = StoredTensor::of(Array::ofInts(shaped({2, width}), std::move(wires)));
}

}  // namespace

TensorFile fromLogicars(const std::string& text, const std::string& source) {
  TensorFile file{
      .tensors = {}, .metadata = {{"model", "logic_ca"}, {"boundary", "zero"}, {"steps", "20"}}, .source = source};
  try {
    const Json json = Json::parse(text);
    const Json& kernels = json.at("perception").at("kernels");
    for (size_t layer = 0; layer < kernels.at(0).at("layers").size(); ++layer)
      addLayer(file, fmt::format("perceive.{}", layer), kernels, layer, true);
    const Json update = Json::array({json.at("update")});
    for (size_t layer = 0; layer < update[0].at("layers").size(); ++layer)
      addLayer(file, fmt::format("update.{}", layer), update, layer, false);
    if (Rule::fromFile(file).wiring->channels != json.at("channels"))
      throw InputError(source, "its last layer does not have a gate for each channel");
  } catch (const Json::exception& error) {
    throw InputError(source, std::string("is not a Logicars circuit: ") + error.what());
  }
  return file;
}

}  // namespace kiln::logic_ca
