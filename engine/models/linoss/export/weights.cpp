#include <cmath>

#include "engine/models/linoss/export/exports.h"
#include "engine/models/linoss/net.h"

namespace kiln::linoss {

std::vector<float> deployedWeights(const supervised::Model& model, Device& device) {
  const std::map<std::string, Variable> variables = model.variables();
  std::vector<float> weights;
  const auto add = [&](const Tensor& part) {
    const Array values = device.eval(part);
    weights.insert(weights.end(), values.floats().begin(), values.floats().end());
  };
  const auto addNamed = [&](const std::string& prefix, std::initializer_list<const char*> names) {
    for (const char* name : names) add(variables.at(prefix + name));
  };
  addNamed("encoder.", {"weight", "bias"});
  const std::vector<Layer::Discrete> systems = dynamic_cast<const Net&>(model.net()).systems();
  for (size_t block = 0; block < systems.size(); ++block) {
    const Layer::Discrete& system = systems[block];
    const std::string prefix = "blocks." + std::to_string(block) + ".";
    add(variables.at(prefix + "mean"));
    add(rsqrt(variables.at(prefix + "variance") + normEpsilon));
    for (const Tensor& part : {system.in, system.retention, system.stiffness, system.out}) add(part);
    addNamed(prefix, {"D", "value.weight", "value.bias", "gate.weight", "gate.bias"});
  }
  addNamed("head.", {"weight", "bias"});
  return weights;
}

}  // namespace kiln::linoss
