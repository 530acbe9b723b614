#include <nlohmann/json.hpp>

#include <algorithm>

#include "engine/export/formats.h"
#include "engine/models/linoss/net.h"
#include "resources/web/files.h"

namespace kiln {
namespace {

using Json = nlohmann::json;

std::string base64(std::string_view bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (size_t at = 0; at < bytes.size(); at += 3) {
    uint32_t group = 0;
    for (size_t i = 0; i < 3; ++i)
      group = group << 8 | (at + i < bytes.size() ? static_cast<uint8_t>(bytes[at + i]) : 0U);
    for (size_t i = 0; i < 4; ++i) text += at + i <= bytes.size() ? digits[group >> (18 - 6 * i) & 63] : '=';
  }
  return text;
}

/// All that comes from the user is in the JSON, which the script only ever shows as text.
std::string page(std::string_view body, std::string_view script, Json model) {
  model["runtime"] = base64(web::runtimeWasm);
  std::string text = std::string(web::headHtml).append(body).append(R"(<script id="model" type="application/json">)");
  for (const char letter : model.dump(-1, ' ', false, Json::error_handler_t::replace))
    text += letter == '<' ? "\\u003c" : std::string(1, letter);
  return text.append("</script>\n<script>\n").append(web::commonJs).append(script).append("</script>\n</html>\n");
}

}  // namespace

std::string toHtml(const Circuit& circuit, const std::string& title) {
  if (!circuit.rule) throw InputError("", "a page runs an automaton or a LinOSS model");
  const logic_ca::Rule& rule = *circuit.rule;
  std::vector<uint32_t> gates;
  for (const Netlist::Gate& gate : circuit.netlist.gates)
    gates.insert(gates.end(), {gate.isXor ? 1U : 0U, gate.a, gate.b});
  const int side = rule.steps == 1 ? 64 : 16;
  const auto scene =
      rule.scene && !rule.scene->start.empty() ? *rule.scene : logic_ca::Rule::Scene{side, side, "random"};
  return page(web::automatonHtml, web::automatonJs,
              {{"title", title},
               {"about", circuit.counts()},
               {"gates", gates},
               {"outputs", circuit.netlist.outputs},
               {"shown", rule.shownChannels},
               {"periodic", rule.boundary == Boundary::Periodic},
               {"fireRate", rule.fireRate},
               {"steps", rule.steps},
               {"width", scene.width},
               {"height", scene.height},
               {"start", scene.start}});
}

std::string toHtml(const supervised::Model& model, Device& device, const std::string& title) {
  const auto* settings = std::get_if<linoss::Settings>(&model.architecture());
  if (!settings)
    throw InputError("",
                     "a page runs an automaton or a LinOSS model; a logic network exports as c, verilog, blif or dot");
  if (std::ranges::any_of(model.schema().channels,
                          [](const data::Schema::Channel& channel) { return !channel.words.empty(); }))
    throw InputError("", "a page takes signals of numbers, but this model also reads a column of words");
  // In the order in which resources/web/runtime.cpp reads them.
  const TensorFile file = model.toFile(device);
  std::string weights;
  const auto stored = [&](const std::string& prefix, std::initializer_list<const char*> names) {
    for (const char* name : names) weights += file.tensors.at(prefix + name).bytes;
  };
  stored("encoder.", {"weight", "bias"});
  for (int block = 0; const linoss::Layer::Discrete& system : dynamic_cast<const linoss::Net&>(model.net()).systems()) {
    const std::string prefix = "blocks." + std::to_string(block++) + ".";
    stored(prefix, {"mean", "variance"});
    for (const Tensor& part : {system.in, system.retention, system.stiffness, system.out})
      weights += StoredTensor::of(device.eval(part)).bytes;
    stored(prefix, {"D", "value.weight", "value.bias", "gate.weight", "gate.bias"});
  }
  stored("head.", {"weight", "bias"});
  return page(web::linossHtml, web::linossJs,
              {{"title", title},
               {"about", "LinOSS, " + std::to_string(model.parameterCount()) + " parameters"},
               {"schema", Json::parse(model.schema().toJson())},
               {"hidden", settings->hidden},
               {"lanes", 2 * settings->oscillators},
               {"blocks", settings->blocks},
               {"timeChannel", settings->timeChannel},
               {"weights", base64(weights)}});
}

}  // namespace kiln
