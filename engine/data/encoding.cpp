#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "engine/base/numbers.h"
#include "engine/data/schema.h"
#include "engine/io/text_rows.h"

namespace kiln::data {
namespace {

/// The mean and the deviation, which is 1 for values that do not vary.
std::pair<double, double> momentsOf(const std::vector<float>& values) {
  const auto count = static_cast<double>(std::max<size_t>(values.size(), 1));
  double mean = 0;
  double squares = 0;
  for (const float value : values) mean += value / count;
  for (const float value : values) squares += (value - mean) * (value - mean) / count;
  return {mean, std::sqrt(squares) > 1e-7 * std::abs(mean) ? std::sqrt(squares) : 1};
}

/// Between all distinct values if there are few, and otherwise at quantiles of the distinct ones.
std::vector<double> cutsOf(std::vector<float> values, double origin, int levels) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  const size_t parts = std::min<size_t>(levels, values.size());
  std::vector<double> cuts;
  for (size_t part = 1; part < parts; ++part) {
    const size_t above = part * values.size() / parts;
    cuts.push_back(origin + std::midpoint(values[above - 1], values[above]));
  }
  return cuts;
}

/// One channel of a case. A forecast sees its window less the window's mean, so that a trend leaves it in range.
std::vector<float> channelOf(const Cases& cases, const Schema& schema, int index, int channel) {
  std::vector<float> values(cases.length(index));
  for (size_t step = 0; step < values.size(); ++step)
    values[step] = cases.series(index)[step * cases.channels + channel];
  if (!schema.channels[channel].words.empty()) return values;
  fillGaps(values);
  if (schema.goal != Goal::Forecast) return values;
  const auto mean = static_cast<float>(momentsOf(values).first);
  for (float& value : values) value -= mean;
  return values;
}

/// What the values of `channelOf` are counted from.
double channelOrigin(const Cases& cases, const Schema& schema, int channel) {
  return schema.goal == Goal::Forecast ? 0 : cases.origin(channel);
}

/// What a model's output is added to, counted from the targets' origin. A forecast is of the change from the window's
/// last value.
double referenceOf(const Schema& schema, const Cases& raw, int index) {
  if (schema.goal != Goal::Forecast) return schema.targetMean - raw.targetOrigin;
  return raw.series(index).last(raw.channels)[schema.targetChannel()];
}

float featureOf(const Schema& schema, const Schema::Channel& channel, int feature, double value) {
  if (std::isnan(value)) return 0;
  if (!channel.words.empty()) return value == feature ? 1 : 0;
  if (schema.encoding == Encoding::Scaled) return static_cast<float>((value - channel.mean) / channel.deviation);
  const auto level = std::ranges::lower_bound(channel.cuts, value) - channel.cuts.begin();
  return (schema.encoding == Encoding::OneHot ? level == feature : level > feature) ? 1 : 0;
}

}  // namespace

void fit(Schema& schema, const Cases& training, int levels) {
  schema.length = training.longest();
  for (int index = 0; index < countOf(schema.channels); ++index) {
    Schema::Channel& channel = schema.channels[index];
    if (!channel.words.empty()) continue;
    std::vector<float> values;
    for (int item = 0; item < training.count(); ++item)
      std::ranges::copy_if(channelOf(training, schema, item, index), std::back_inserter(values),
                           [](float value) { return !std::isnan(value); });
    std::tie(channel.mean, channel.deviation) = momentsOf(values);
    const double origin = channelOrigin(training, schema, index);
    channel.mean += origin;
    if (schema.encoding != Encoding::Scaled) channel.cuts = cutsOf(std::move(values), origin, levels);
  }
  if (schema.goal == Goal::Classify) {
    schema.classes = sortedLabels(training.labels);
    return;
  }
  schema.targetMean = training.targetOrigin;
  std::vector<float> changes;
  for (int item = 0; item < training.count(); ++item) {
    for (const float target : training.targetsOf(item))
      changes.push_back(static_cast<float>(target - referenceOf(schema, training, item)));
  }
  const auto [mean, deviation] = momentsOf(changes);
  schema.targetMean = schema.goal == Goal::Forecast ? 0 : training.targetOrigin + mean;
  schema.targetDeviation = schema.goal == Goal::Forecast ? std::hypot(mean, deviation) : deviation;
}

Cases encode(const Cases& cases, const Schema& schema) {
  Cases encoded{.channels = schema.features(), .rate = cases.rate};
  std::map<std::string, float> classOf;
  for (int index = 0; index < cases.count(); ++index) {
    std::vector<float> series(int64_t{cases.length(index)} * encoded.channels);
    for (int channel = 0, first = 0; channel < cases.channels; first += schema.featuresOf(schema.channels[channel++])) {
      const std::vector<float> values = channelOf(cases, schema, index, channel);
      for (size_t step = 0; step < values.size(); ++step) {
        for (int feature = 0; feature < schema.featuresOf(schema.channels[channel]); ++feature)
          series[step * encoded.channels + first + feature] = featureOf(
              schema, schema.channels[channel], feature, channelOrigin(cases, schema, channel) + values[step]);
      }
    }
    std::vector<float> targets;
    const std::string& label = cases.labels[index];
    if (schema.goal == Goal::Classify && !classOf.contains(label)) {
      const auto found =
          std::ranges::find_if(schema.classes, [&](const std::string& name) { return sameLabel(name, label); });
      classOf[label] = found == schema.classes.end() ? -1 : static_cast<float>(found - schema.classes.begin());
    }
    if (schema.goal == Goal::Classify) targets.push_back(classOf[label]);
    for (const float target : cases.targetsOf(index))
      targets.push_back(static_cast<float>((target - referenceOf(schema, cases, index)) / schema.targetDeviation));
    encoded.add(series, label, targets);
  }
  return encoded;
}

double decode(const Schema& schema, const Cases& raw, int index, double output) {
  return raw.targetOrigin + referenceOf(schema, raw, index) + output * schema.targetDeviation;
}

}  // namespace kiln::data
