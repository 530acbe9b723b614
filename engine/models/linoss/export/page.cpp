#include "engine/export/page.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/base/numbers.h"
#include "engine/base/text.h"
#include "engine/models/linoss/export/exports.h"
#include "engine/models/linoss/settings.h"
#include "resources/web/files.h"

namespace kiln::linoss {
namespace {

using Json = nlohmann::json;

constexpr int mostExamples = 12;
constexpr int64_t mostExampleValues = 200'000;
/// The lowest that a browser decodes sounds to.
constexpr double lowestSoundRate = 3000;

/// Each class in turn, or else evenly spread.
std::vector<int> chosenExamples(const data::Cases& cases, data::Goal goal) {
  const int64_t room = mostExampleValues / (int64_t{cases.longest()} * cases.channels);
  const int count = std::min(static_cast<int>(std::clamp<int64_t>(room, 1, mostExamples)), cases.count());
  std::vector<int> chosen;
  if (goal != data::Goal::Classify) {
    for (int64_t i = 0; i < count; ++i) chosen.push_back(static_cast<int>(i * cases.count() / count));
    return chosen;
  }
  std::map<std::string, int> seen;
  std::vector<int> turns;
  for (int index = 0; index < cases.count(); ++index) {
    chosen.push_back(index);
    turns.push_back(seen[cases.labels[index]]++);
  }
  std::ranges::stable_sort(chosen, {}, [&](int index) { return turns[index]; });
  chosen.resize(count);
  return chosen;
}

/// With no more digits than the float has. A gap becomes null.
Json exampleValue(float value, double origin) {
  return std::isnan(value) ? Json() : Json(origin + parseReal(fmt::format("{}", value)).value_or(value));
}

Json exampleOf(const data::Cases& cases, int index, data::Goal goal) {
  Json example;
  const std::span<const float> series = cases.series(index);
  for (size_t at = 0; at < series.size(); ++at) {
    const auto channel = static_cast<int>(at % cases.channels);
    example["signal"][channel].push_back(exampleValue(series[at], cases.origin(channel)));
  }
  if (goal != data::Goal::Forecast) {
    example["label"] = cases.labels[index];
    return example;
  }
  for (const float value : cases.targetsOf(index)) example["ahead"].push_back(exampleValue(value, cases.targetOrigin));
  return example;
}

/// From the part that training saw least of.
Json examplesOf(const data::Dataset& dataset, const data::Schema& schema) {
  if (!dataset.schema.hasLayoutOf(schema))
    throw InputError("", "the examples are not laid out as the data that the model was trained on");
  const data::Dataset::Part* part = &dataset.train;
  if (dataset.validation.count() > 0) part = &dataset.validation;
  if (dataset.test.count() > 0) part = &dataset.test;
  Json examples = Json::array();
  for (const int index : chosenExamples(part->raw, schema.goal)) {
    examples.push_back(exampleOf(part->raw, index, schema.goal));
    examples.back()["notes"] = Json::array({fmt::format("This case is from the {} part of the data.", part->name)});
  }
  return examples;
}

/// A column without a heading has a number for a name, which a row of values could be mistaken for.
std::string headingOf(const std::string& name) { return parseInteger(name) ? "column " + name : name; }

Json factsOf(const data::Schema& schema) {
  Json columns = Json::array();
  for (const std::string& name : schema.columns) columns.push_back(headingOf(name));
  Json channels = Json::array();
  for (const data::Schema::Channel& channel : schema.channels) {
    channels.push_back({{"name", headingOf(channel.name)},
                        {"words", channel.words},
                        {"mean", channel.mean},
                        {"deviation", channel.deviation}});
  }
  return {{"goal", data::goalNames().at(static_cast<size_t>(schema.goal))},
          {"channels", channels},
          {"columns", columns},
          {"rowsAreSeries", schema.rowsAreSeries},
          {"length", schema.length},
          {"rate", schema.rate},
          {"readsWindows", schema.stride > 0},
          {"hears", schema.rate >= lowestSoundRate && channels.size() == 1},
          {"classes", schema.classes},
          {"outputs", schema.outputs()},
          {"target", headingOf(schema.target)},
          {"targetChannel", schema.targetChannel()},
          {"targetMean", schema.targetMean},
          {"targetDeviation", schema.targetDeviation}};
}

}  // namespace

std::string toHtml(const supervised::Model& model, Device& device, const ExportRequest& request) {
  const auto& settings = model.architecture().settings.as<Settings>();
  const std::vector<float> weights = deployedWeights(model, device);
  Json page{{"title", request.name},
            {"about", fmt::format("A LinOSS network of oscillators, with {} parameters", model.parameterCount())},
            {"examples", request.examples ? examplesOf(*request.examples, model.schema()) : Json::array()},
            {"hidden", settings.hidden},
            {"lanes", 2 * settings.oscillators},
            {"blocks", settings.blocks},
            {"timeChannel", settings.timeChannel},
            {"weights", base64({reinterpret_cast<const char*>(weights.data()), weights.size() * sizeof(float)})}};
  page.update(factsOf(model.schema()));
  return webPage(web::linossHtml, {web::readerJs, web::predictorJs, web::answerJs, web::linossJs}, std::move(page));
}

}  // namespace kiln::linoss
