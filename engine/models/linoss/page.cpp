#include "engine/models/linoss/page.h"

#include <algorithm>

#include "engine/export/page.h"
#include "engine/models/linoss/net.h"
#include "resources/web/files.h"

namespace kiln::linoss {
namespace {

/// In the order in which resources/web/runtime.cpp reads them.
std::string weightsOf(const supervised::Model& model, Device& device) {
  const TensorFile file = model.toFile(device);
  std::string weights;
  const auto addStored = [&](const std::string& prefix, std::initializer_list<const char*> names) {
    for (const char* name : names) weights += file.tensors.at(prefix + name).bytes;
  };
  addStored("encoder.", {"weight", "bias"});
  const std::vector<Layer::Discrete> systems = dynamic_cast<const Net&>(model.net()).systems();
  for (size_t block = 0; block < systems.size(); ++block) {
    const Layer::Discrete& system = systems[block];
    const std::string prefix = "blocks." + std::to_string(block) + ".";
    addStored(prefix, {"mean", "variance"});
    for (const Tensor& part : {system.in, system.retention, system.stiffness, system.out})
      weights += StoredTensor::of(device.eval(part)).bytes;
    addStored(prefix, {"D", "value.weight", "value.bias", "gate.weight", "gate.bias"});
  }
  addStored("head.", {"weight", "bias"});
  return weights;
}

}  // namespace

std::string toHtml(const supervised::Model& model, Device& device, const std::string& title) {
  const auto readsWords = [](const data::Schema::Channel& channel) { return !channel.words.empty(); };
  if (std::ranges::any_of(model.schema().channels, readsWords))
    throw InputError("", "a page takes signals of numbers, but this model also reads a column of words");
  const auto& settings = model.architecture().settings.as<Settings>();
  return webPage(web::linossHtml, web::linossJs,
                 {{"title", title},
                  {"about", "LinOSS, " + std::to_string(model.parameterCount()) + " parameters"},
                  {"schema", nlohmann::json::parse(model.schema().toJson())},
                  {"hidden", settings.hidden},
                  {"lanes", 2 * settings.oscillators},
                  {"blocks", settings.blocks},
                  {"timeChannel", settings.timeChannel},
                  {"weights", base64(weightsOf(model, device))}});
}

}  // namespace kiln::linoss
