#include <algorithm>
#include <cmath>

#include "app/c_api/commands.h"
#include "engine/commands/apply.h"
#include "engine/io/npy.h"
#include "engine/models/model_file.h"
#include "engine/runs/destination.h"

namespace kiln::c_api {
namespace {

TensorFile modelOf(const Values& arguments) {
  return TensorFile::decode(arguments.bytes("content"), arguments.text("model"));
}

Values classesOf(const supervised::Predictions& predictions) {
  const int64_t classes = std::ssize(predictions.schema.classes);
  const int64_t cases = predictions.outputs.size() / classes;
  std::vector<double> places;
  std::vector<double> probabilities;
  for (int64_t index = 0; index < cases; ++index) {
    const std::span<const float> logits = predictions.outputs.floats().subspan(index * classes, classes);
    const auto largest = std::ranges::max_element(logits);
    places.push_back(static_cast<double>(largest - logits.begin()));
    double total = 0;
    for (const float logit : logits) total += std::exp(logit - *largest);
    for (const float logit : logits) probabilities.push_back(std::exp(logit - *largest) / total);
  }
  Values values;
  values.addEach("class", predictions.schema.classes);
  values.addArray("place", {cases}, places);
  values.addArray("probabilities", {cases, classes}, probabilities);
  return values;
}

Values numbersOf(const supervised::Predictions& predictions) {
  const data::Schema& schema = predictions.schema;
  const int64_t cases = predictions.cases.count();
  std::vector<double> numbers;
  for (const float output : predictions.outputs.floats()) {
    const auto index = static_cast<int>(std::ssize(numbers) / schema.horizon);
    numbers.push_back(decode(schema, predictions.cases, index, output));
  }
  Values values;
  values.addArray("values", schema.horizon > 1 ? Shape{cases, schema.horizon} : Shape{cases}, numbers);
  return values;
}

}  // namespace

Values load(const Call& call) {
  const TensorFile model = readModel(call.arguments.text("model"));
  const ModelFamily& family = familyOf(model);
  if (family.about().isAutomaton) automatonIn(model);  // It refuses one that is damaged.
  return {{"content", model.encode()}};
}

Values save(const Call& call) {
  Destination(call.arguments.text("out"), {}).write(call.arguments.bytes("content"));
  return {};
}

Values describeModel(const Call& call) {
  const TensorFile model = modelOf(call.arguments);
  const ModelFamily& family = familyOf(model);
  Values facts;
  if (family.about().isAutomaton) facts.add("channels", std::to_string(automatonIn(model)->channels()));
  for (const auto& [key, value] : model.metadata) {
    facts.add("key", key);
    facts.add("value", value);
  }
  for (const ModelFormat format : family.formats(model))
    facts.add("format", modelFormats.at(static_cast<size_t>(format)).name);
  return facts;
}

Values simulate(const Call& call) {
  const Values& given = call.arguments;
  const commands::SimulateRequest request{
      .model = given.text("model"),
      .start = given.text("start"),
      .out = given.text("out"),
      .steps = given.integer("steps", 0, 1'000'000'000),
      .soft = given.has("soft"),
      .size = given.text("size"),
      .seed = static_cast<uint32_t>(given.integer("seed", 0, UINT32_MAX).value_or(1))};
  return {{"state", encodeNpy(commands::simulate(modelOf(given), request, call.context))}};
}

Values picture(const Call& call) {
  const Values& given = call.arguments;
  return {{"picture", encodeNpy(commands::pictureOfStates(modelOf(given), given.text("state"), call.context))}};
}

Values predict(const Call& call) {
  const Values& given = call.arguments;
  const commands::PredictRequest request{given.text("model"), given.text("data"), given.text("out"),
                                         given.texts("set")};
  const supervised::Predictions predictions = commands::predict(modelOf(given), request, call.context);
  Values values = predictions.schema.goal == data::Goal::Classify ? classesOf(predictions) : numbersOf(predictions);
  if (given.has("table")) values.add("table", predictions.table());
  return values;
}

Values exportModel(const Call& call) {
  const Values& given = call.arguments;
  const commands::ExportModelRequest request{.model = given.text("model"),
                                             .out = given.text("out"),
                                             .format = given.text("format"),
                                             .neededOnly = given.has("needed"),
                                             .withExamples = given.has("examples"),
                                             .name = given.text("name")};
  return {{"text", commands::exportModel(modelOf(given), request, call.context).content}};
}

Values spectrum(const Call& call) {
  const Values& given = call.arguments;
  const commands::SpectrumRequest request{.file = given.text("data"),
                                          .out = given.text("out"),
                                          .window = given.text("window"),
                                          .column = given.text("column"),
                                          .rate = given.positive("rate"),
                                          .overrides = given.texts("set")};
  const auto [frequencies, amplitudes] = commands::spectrum(request, call.context);
  const Shape bins{std::ssize(frequencies)};
  Values values{{"amplitudes", encodeNpy(StoredTensor::of(Array(bins, amplitudes)))}};
  values.addArray("frequencies", bins, frequencies);
  return values;
}

}  // namespace kiln::c_api
