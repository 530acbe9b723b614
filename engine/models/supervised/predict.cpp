#include "engine/models/supervised/predict.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "engine/base/text.h"
#include "engine/models/supervised/feeder.h"

namespace kiln::supervised {
namespace {

/// With as many digits as the model's own precision, however far from 0 the value lies.
std::string numberCell(const data::Schema& schema, double value) {
  if (std::abs(value) <= 256 * schema.targetDeviation) return fmt::format("{}", static_cast<float>(value));
  const int digits = 7 + static_cast<int>(std::log10(std::abs(value) / schema.targetDeviation));
  return fmt::format("{:.{}g}", value, std::min(digits, 17));
}

std::span<const float> outputsOf(const Predictions& predictions, int index) {
  const auto count = static_cast<size_t>(predictions.schema.outputs());
  return predictions.outputs.floats().subspan(index * count, count);
}

struct PlaceColumn {
  std::string name;
  std::function<std::string(const data::Place&)> cell;
};

/// Those that say more than a case's number does.
std::vector<PlaceColumn> placeColumns(const data::Schema& schema, const data::Cases& cases) {
  using data::Place;
  std::vector<PlaceColumn> columns;
  if (schema.stride > 0) {
    columns.push_back({"start", [](const Place& place) { return fmt::format("{:.10g}", place.start); }});
    columns.push_back({"end", [](const Place& place) { return fmt::format("{:.10g}", place.end); }});
    columns.push_back({"first_line", [](const Place& place) { return std::to_string(place.firstLine); }});
    columns.push_back({"last_line", [](const Place& place) { return std::to_string(place.lastLine); }});
  }
  const auto isStamped = [&](const Place& place) {
    return !place.stamp.empty() && (schema.stride > 0 || !parseReal(place.stamp));
  };
  if (std::ranges::any_of(cases.places, isStamped))
    columns.push_back({schema.stride > 0 ? "time" : "after_time", [](const Place& place) { return place.stamp; }});
  const auto varies = [&](auto member) {
    return std::ranges::adjacent_find(cases.parts, std::not_equal_to(), member) != cases.parts.end();
  };
  if (varies(&data::Provenance::file))
    columns.push_back({"file", [&cases](const Place& place) { return cases.parts[place.part].file; }});
  if (varies(&data::Provenance::group))
    columns.push_back({"group", [&cases](const Place& place) { return cases.parts[place.part].group; }});
  return columns;
}

}  // namespace

std::string Predictions::answer(int index) const {
  const std::span<const float> own = outputsOf(*this, index);
  if (schema.goal == data::Goal::Classify) return schema.classes[std::ranges::max_element(own) - own.begin()];
  return numberCell(schema, decode(schema, cases, index, own[0]));
}

std::vector<double> Predictions::probabilities(int index) const {
  const std::span<const float> logits = outputsOf(*this, index);
  const float largest = std::ranges::max(logits);
  std::vector<double> shares;
  double total = 0;
  for (const float logit : logits) total += shares.emplace_back(std::exp(logit - largest));
  for (double& share : shares) share /= total;
  return shares;
}

std::string Predictions::table() const {
  const bool forecasts = schema.goal == data::Goal::Forecast;
  const std::vector<PlaceColumn> places = placeColumns(schema, cases);
  std::string text = forecasts ? "after_row,prediction" : "case,prediction";
  for (const std::string& name : schema.classes) text += "," + csvCell("p_" + name);
  for (int ahead = 2; ahead <= schema.horizon; ++ahead) text += fmt::format(",prediction_{}", ahead);
  for (const PlaceColumn& column : places) text += "," + column.name;
  for (int index = 0; index < cases.count(); ++index) {
    const std::span<const float> own = outputsOf(*this, index);
    text += fmt::format("\n{},{}", forecasts ? cases.places[index].number : index + 1, csvCell(answer(index)));
    if (schema.goal == data::Goal::Classify) text += fmt::format(",{:.6g}", fmt::join(probabilities(index), ","));
    for (int ahead = 1; ahead < schema.horizon; ++ahead)
      text += "," + numberCell(schema, decode(schema, cases, index, own[ahead]));
    for (const PlaceColumn& column : places) text += "," + csvCell(column.cell(cases.places[index]));
  }
  return text + "\n";
}

Predictions predictFrom(const Model& model, Device& device, const data::Source& source) {
  const data::Schema& schema = model.schema();
  data::Account account;
  if (source.tables().size() == 1) account.notes.push_back("the table has " + source.table()->layout.description());
  data::Cases cases = casesOf(source, schema, data::Purpose::Prediction, account);
  if (account.gaps > 0) account.notes.push_back("filled in " + counted(account.gaps, "gap"));
  const data::Cases encoded = encode(cases, schema);
  Predictions predictions{schema, std::move(cases), Predictor(device, model, encoded)(), std::move(account.notes)};
  const bool forecasts = schema.goal == data::Goal::Forecast;
  for (int index = 0; index < encoded.count(); ++index) {
    if (std::ranges::all_of(outputsOf(predictions, index), [](float output) { return std::isfinite(output); }))
      continue;
    source.refuse("",
                  fmt::format("the model overflows on {} {}, whose values lie far outside those that it was trained on",
                              forecasts ? "the window up to row" : "case",
                              forecasts ? predictions.cases.places[index].number : index + 1));
  }
  return predictions;
}

Predictions predict(const Model& model, Device& device, const Path& file, const std::vector<std::string>& overrides) {
  data::Reading reading = model.schema().readingOfOthers();
  tables::assignAll(describe(reading, file.string()), overrides);
  return predictFrom(model, device, data::readSource(file, {}, reading));
}

}  // namespace kiln::supervised
