#include "engine/export/page.h"
#include "engine/models/network/export/classifier.h"
#include "resources/web/files.h"

namespace kiln::network {
namespace {

template <class T>
std::string base64Of(std::span<const T> values) {
  return base64({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
}

}  // namespace

Exported classifierPage(const Classifier& classifier, const ExportRequest& request) {
  constexpr int mostExamples = 20;
  const data::Schema& schema = classifier.schema;
  nlohmann::json model{{"title", request.name},
                       {"about", classifier.about()},
                       {"width", schema.picture.width},
                       {"height", schema.picture.height},
                       {"channels", schema.channels.size()},
                       {"classes", schema.classes},
                       {"temperature", classifier.temperature},
                       {"gates", classifier.circuit.netlist.gates.size()},
                       {"netlist", base64Of<Signal>(classifier.table())},
                       {"examples", nlohmann::json::array()}};
  for (const auto& [low, high] : classifier.ranges) model["ranges"].push_back({low, high});
  if (schema.drawing) model["drawing"] = {{"ground", schema.drawing->ground}, {"extent", schema.drawing->extent}};
  const data::Cases examples = request.examples ? exampleCases(*request.examples, schema, mostExamples) : data::Cases();
  for (int index = 0; index < examples.count(); ++index)
    model["examples"].push_back({{"label", examples.labels[index]}, {"pixels", base64Of(examples.pixelsOf(index))}});
  return {webPage(web::classifierHtml, {web::padJs, web::classifierJs}, std::move(model)), classifier.about()};
}

}  // namespace kiln::network
