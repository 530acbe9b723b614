#include "engine/export/page.h"

#include <fmt/format.h>

#include "engine/models/neural_ca/export/exports.h"
#include "resources/web/files.h"

namespace kiln::neural_ca {

std::string toHtml(const Rule& rule, const std::string& title) {
  std::string weights;
  for (const Array& tensor : rule.weights)
    weights.append(reinterpret_cast<const char*>(tensor.floats().data()), tensor.floats().size_bytes());
  const Rule::Scene scene = rule.scene.value_or(Rule::Scene{64, 64, ""});
  nlohmann::json model{{"title", title},
                       {"about", fmt::format("A neural cellular automaton of {} weights", weights.size() / 4)},
                       {"runtime", base64(web::neuralWasm)},
                       {"weights", base64(weights)},
                       {"channels", rule.channels()},
                       {"shown", rule.scoredChannels},
                       {"hidden", rule.hidden()},
                       {"filters", rule.dynamics().filters()},
                       {"periodic", rule.boundary == Boundary::Periodic},
                       {"rounds", rule.rounds},
                       {"fireRate", rule.fireRate},
                       {"width", scene.width},
                       {"height", scene.height},
                       {"start", rule.plantsSeeds() ? "seed" : scene.start}};
  if (rule.palette.ground) model["ground"] = *rule.palette.ground;
  return webPage(web::neuralHtml, web::neuralJs, std::move(model));
}

}  // namespace kiln::neural_ca
