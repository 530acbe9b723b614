#include "engine/models/family.h"

#include <fmt/format.h>

#include "engine/base/text.h"

namespace kiln {

bool Setup::learnsFromData() const { return !family->about().isAutomaton; }

bool Setup::hasGates() const { return family->hasGates(*this); }

std::shared_ptr<const automata::Automaton> ModelFamily::automatonIn(const TensorFile& model) const {
  throw InputError(model.source, fmt::format("holds a '{}' model, which learns from data and is no automaton; use "
                                             "predict, or open its run folder",
                                             about().name));
}

Circuit ModelFamily::circuitIn(const TensorFile& model, Device& /*device*/, bool neededOnly,
                               const Effort& effort) const {
  auto gates = about().isAutomaton ? std::dynamic_pointer_cast<const GateAutomaton>(automatonIn(model)) : nullptr;
  if (!gates) throw InputError(model.source, fmt::format("is a {} model, which has no gates", about().label));
  return Circuit::of(std::move(gates), neededOnly, effort);
}

Exported ModelFamily::exported(const TensorFile& model, Device& device, const ExportRequest& request) const {
  const bool neededOnly =
      request.neededOnly || request.format == ModelFormat::Golly || request.format == ModelFormat::Html;
  const Circuit circuit = circuitIn(model, device, neededOnly, request.effort);
  return {formatCircuit(circuit, device, request.format, request.name), circuit.counts()};
}

const ModelFamily* findFamily(std::string_view name) {
  for (const ModelFamily* family : modelFamilies()) {
    if (family->about().name == name) return family;
  }
  return nullptr;
}

const ModelFamily& familyOf(const TensorFile& model) {
  for (const ModelFamily* family : modelFamilies()) {
    if (family->owns(model)) return *family;
  }
  std::vector<std::string> names;
  for (const ModelFamily* family : modelFamilies()) names.push_back(family->about().name);
  throw InputError(model.source,
                   fmt::format("holds a '{}' model; this Kiln knows {}", model.text("model"), joined(names, ", ")));
}

}  // namespace kiln
