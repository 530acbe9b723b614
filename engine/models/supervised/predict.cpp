#include "engine/models/supervised/predict.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/base/text.h"
#include "engine/models/supervised/feeder.h"

namespace kiln::supervised {
namespace {

std::string classCells(const data::Schema& schema, std::span<const float> logits) {
  const auto largest = std::ranges::max_element(logits);
  double total = 0;
  for (const float logit : logits) total += std::exp(logit - *largest);
  std::string cells = csvCell(schema.classes[largest - logits.begin()]);
  for (const float logit : logits) cells += fmt::format(",{:.6g}", std::exp(logit - *largest) / total);
  return cells;
}

}  // namespace

std::string predictionTable(const Model& model, Device& device, const data::Source& source) {
  const data::Schema& schema = model.schema();
  const data::Cases raw = casesOf(source, schema);
  const data::Cases encoded = encode(raw, schema);
  const Array outputs = Predictor(device, model, encoded)();
  const bool forecasts = schema.goal == data::Goal::Forecast;

  std::string text = forecasts ? "after_row,prediction" : "case,prediction";
  for (const std::string& name : schema.classes) text += "," + csvCell("p_" + name);
  for (int ahead = 2; ahead <= schema.horizon; ++ahead) text += fmt::format(",prediction_{}", ahead);
  for (int index = 0; index < raw.count(); ++index) {
    const auto own = outputs.floats().subspan(static_cast<size_t>(index) * schema.outputs(), schema.outputs());
    text += fmt::format("\n{}", index + (forecasts ? schema.length : 1));
    if (schema.goal == data::Goal::Classify) text += "," + classCells(schema, own);
    for (const float output : schema.goal == data::Goal::Classify ? own.first(0) : own)
      text += fmt::format(",{}", static_cast<float>(decode(schema, raw, index, output)));
  }
  return text + "\n";
}

}  // namespace kiln::supervised
