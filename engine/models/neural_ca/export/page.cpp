#include "engine/export/page.h"

#include <fmt/format.h>

#include "engine/models/neural_ca/export/exports.h"
#include "resources/web/files.h"

namespace kiln::neural_ca {

std::string toHtml(const Rule& rule, Device& device, const std::string& title) {
  std::string weights;
  for (const Array& tensor : rule.weights)
    weights.append(reinterpret_cast<const char*>(tensor.floats().data()), tensor.floats().size_bytes());
  nlohmann::json own{{"title", title},
                     {"about", fmt::format("A neural cellular automaton of {} weights", weights.size() / 4)},
                     {"runtime", base64(web::neuralWasm)},
                     {"weights", base64(weights)},
                     {"hidden", rule.hidden()},
                     {"filters", rule.dynamics().filters()},
                     {"rounds", rule.rounds}};
  if (rule.plantsSeeds()) {
    own["ground"] = *rule.palette.ground;
    own["start"] = "seed";
  } else if (!rule.drawsPattern()) {
    // A rule learned from examples has only ever started with its memory empty.
    own["drawn"] = rule.scoredChannels;
    own["noisy"] = rule.scoredChannels;
  }
  return automatonPage(std::make_shared<Rule>(rule), device, web::neuralJs, own);
}

}  // namespace kiln::neural_ca
