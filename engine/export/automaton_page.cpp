#include "engine/automata/showing.h"
#include "engine/export/formats.h"
#include "engine/export/page.h"
#include "resources/web/files.h"

namespace kiln {
namespace {

const char* behaviourName(std::optional<automata::Behaviour> behaviour) {
  constexpr std::array names{"grow", "stay", "heal"};
  return behaviour ? names.at(static_cast<size_t>(*behaviour)) : "rule";
}

}  // namespace

std::string automatonPage(const std::shared_ptr<const automata::Automaton>& rule, Device& device,
                          std::string_view cells, const nlohmann::json& own) {
  const automata::PlaySetup setup = playSetupOf(*rule);
  nlohmann::json model{{"behaviour", behaviourName(observedBehaviour(rule, device))},
                       {"width", setup.grid.width},
                       {"height", setup.grid.height},
                       {"start", automata::startNames().at(static_cast<size_t>(setup.start))},
                       {"periodic", rule->boundary == Boundary::Periodic},
                       {"fireRate", rule->fireRate},
                       {"steps", rule->steps},
                       {"channels", rule->channels()},
                       {"shown", rule->scoredChannels},
                       {"drawn", rule->drawnChannels()},
                       {"noisy", rule->channels()},
                       {"seed", rule->seed},
                       {"plants", rule->plantsSeeds()},
                       {"turns", rule->canTurn()}};
  model.update(own);
  return webPage(web::automatonHtml, {web::worldJs, cells, web::playerJs, web::brushJs, web::automatonJs},
                 std::move(model));
}

std::string toHtml(const Circuit& circuit, Device& device, const std::string& title) {
  if (!circuit.rule) throw InputError("", "a logic network has no page");
  std::vector<uint32_t> gates;
  for (const Netlist::Gate& gate : circuit.netlist.gates)
    gates.insert(gates.end(), {gate.isXor ? 1U : 0U, gate.a, gate.b});
  return automatonPage(circuit.rule, device, web::logicJs,
                       {{"title", title},
                        {"about", "A logic cellular automaton of " + circuit.counts()},
                        {"mended", circuit.rule->mending.gates},
                        {"gates", gates},
                        {"outputs", circuit.netlist.outputs},
                        {"palette", circuit.rule->palette.entries}});
}

}  // namespace kiln
