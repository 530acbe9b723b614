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

/// With as many digits as the model's own precision, however far from 0 the value lies.
std::string numberCell(const data::Schema& schema, double value) {
  if (std::abs(value) <= 256 * schema.targetDeviation) return fmt::format("{}", static_cast<float>(value));
  const int digits = 7 + static_cast<int>(std::log10(std::abs(value) / schema.targetDeviation));
  return fmt::format("{:.{}g}", value, std::min(digits, 17));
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
    const int number = index + (forecasts ? schema.length : 1);
    if (!std::ranges::all_of(own, [](float output) { return std::isfinite(output); })) {
      throw InputError(source.name, fmt::format("the model overflows on {} {}, whose values lie far outside those that "
                                                "it was trained on",
                                                forecasts ? "the window up to row" : "case", number));
    }
    text += fmt::format("\n{}", number);
    if (schema.goal == data::Goal::Classify) text += "," + classCells(schema, own);
    for (const float output : schema.goal == data::Goal::Classify ? own.first(0) : own)
      text += "," + numberCell(schema, decode(schema, raw, index, output));
  }
  return text + "\n";
}

}  // namespace kiln::supervised
