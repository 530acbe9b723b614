#include "engine/export/formats.h"
#include "engine/export/page.h"
#include "resources/web/files.h"

namespace kiln {

std::string toHtml(const Circuit& circuit, const std::string& title) {
  if (!circuit.rule) throw InputError("", "a logic network has no page; it exports as c, verilog, blif or dot");
  const GateAutomaton& rule = *circuit.rule;
  std::vector<uint32_t> gates;
  for (const Netlist::Gate& gate : circuit.netlist.gates)
    gates.insert(gates.end(), {gate.isXor ? 1U : 0U, gate.a, gate.b});
  const int side = rule.steps == 1 ? 64 : 16;
  const auto scene =
      rule.scene && !rule.scene->start.empty() ? *rule.scene : GateAutomaton::Scene{side, side, "random"};
  return webPage(web::automatonHtml, web::automatonJs,
                 {{"title", title},
                  {"about", circuit.counts()},
                  {"gates", gates},
                  {"outputs", circuit.netlist.outputs},
                  {"shown", rule.palette.empty() ? std::min(rule.scoredChannels, 3) : rule.scoredChannels},
                  {"palette", rule.palette.entries},
                  {"seed", rule.seed},
                  {"drawn", rule.drawnChannels()},
                  {"periodic", rule.boundary == Boundary::Periodic},
                  {"fireRate", rule.fireRate},
                  {"steps", rule.steps},
                  {"width", scene.width},
                  {"height", scene.height},
                  {"start", scene.start}});
}

}  // namespace kiln
