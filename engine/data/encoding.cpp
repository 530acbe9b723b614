#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "engine/base/numbers.h"
#include "engine/data/pictures/statistics.h"
#include "engine/data/schema.h"
#include "engine/io/recording.h"

namespace kiln::data {
namespace {

/// It is 1 for values that do not vary.
double deviationOf(double mean, double variance) {
  return std::sqrt(variance) > 1e-7 * std::abs(mean) ? std::sqrt(variance) : 1;
}

/// The mean and the deviation.
std::pair<double, double> momentsOf(const std::vector<float>& values) {
  const auto count = static_cast<double>(std::max<size_t>(values.size(), 1));
  double mean = 0;
  double squares = 0;
  for (const float value : values) mean += value / count;
  for (const float value : values) squares += (value - mean) * (value - mean) / count;
  return {mean, deviationOf(mean, squares)};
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

/// Every channel of a case in that way, as [steps, channels]. It lies in `room` if it differs from the case.
std::span<const float> preparedCase(const Cases& cases, const Schema& schema, int index, std::vector<float>& room) {
  const std::span<const float> series = cases.series(index);
  const auto isGap = [](float value) { return std::isnan(value); };
  if (schema.goal != Goal::Forecast && (cases.length(index) == 1 || std::ranges::none_of(series, isGap))) return series;
  room.resize(series.size());
  for (int channel = 0; channel < cases.channels; ++channel) {
    const std::vector<float> values = channelOf(cases, schema, index, channel);
    for (size_t step = 0; step < values.size(); ++step) room[step * cases.channels + channel] = values[step];
  }
  return room;
}

/// Calls `see(channel, value)` for each prepared value that is no gap, in order.
template <class See>
void forEachValue(const Cases& cases, const Schema& schema, const See& see) {
  std::vector<float> room;
  for (int index = 0; index < cases.count(); ++index) {
    const std::span<const float> values = preparedCase(cases, schema, index, room);
    for (size_t first = 0; first < values.size(); first += cases.channels) {
      for (int channel = 0; channel < cases.channels; ++channel) {
        if (!std::isnan(values[first + channel])) see(channel, values[first + channel]);
      }
    }
  }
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

void fitChannels(Schema& schema, const Cases& training, int levels) {
  std::vector<double> counts(training.channels);
  std::vector<double> means(training.channels);
  std::vector<double> variances(training.channels);
  std::vector<std::vector<float>> seen(training.channels);
  forEachValue(training, schema, [&](int channel, float /*value*/) { ++counts[channel]; });
  forEachValue(training, schema, [&](int channel, float value) { means[channel] += value / counts[channel]; });
  forEachValue(training, schema, [&](int channel, float value) {
    variances[channel] += (value - means[channel]) * (value - means[channel]) / counts[channel];
  });
  if (schema.encoding != Encoding::Scaled) {
    forEachValue(training, schema, [&](int channel, float value) {
      if (seen[channel].empty() || seen[channel].back() != value) seen[channel].push_back(value);
    });
  }
  for (int index = 0; index < training.channels; ++index) {
    Schema::Channel& channel = schema.channels[index];
    if (!channel.words.empty()) continue;
    const double origin = channelOrigin(training, schema, index);
    channel.mean = means[index] + origin;
    channel.deviation = deviationOf(means[index], variances[index]);
    channel.cuts = cutsOf(std::move(seen[index]), origin, levels);
  }
}

/// The classes' numbers, or the scaled targets.
std::vector<float> encodedTargets(const Cases& cases, const Schema& schema) {
  std::vector<float> targets;
  std::map<std::string, float> classOf;
  for (int index = 0; index < cases.count(); ++index) {
    const std::string& label = cases.labels[index];
    if (schema.goal == Goal::Classify && !classOf.contains(label)) {
      const auto found =
          std::ranges::find_if(schema.classes, [&](const std::string& name) { return tables::sameLabel(name, label); });
      classOf[label] = found == schema.classes.end() ? -1 : static_cast<float>(found - schema.classes.begin());
    }
    if (schema.goal == Goal::Classify) targets.push_back(classOf[label]);
    for (const float target : cases.targetsOf(index))
      targets.push_back(static_cast<float>((target - referenceOf(schema, cases, index)) / schema.targetDeviation));
  }
  return targets;
}

}  // namespace

void fit(Schema& schema, const Cases& training, int levels, double threshold) {
  schema.length = training.longest();
  if (training.arePictures())
    fitPictures(schema, training, levels, threshold);
  else
    fitChannels(schema, training, levels);
  if (schema.goal == Goal::Classify) {
    schema.classes = tables::sortedLabels(training.labels);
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
  if (cases.arePictures()) {
    return {.channels = cases.channels,
            .ends = cases.ends,
            .labels = cases.labels,
            .targets = encodedTargets(cases, schema),
            .picture = cases.picture,
            .pixels = cases.pixels};
  }
  Cases encoded{.channels = schema.features(), .targets = encodedTargets(cases, schema), .rate = cases.rate};
  std::vector<int> features;
  std::vector<double> origins;
  for (int channel = 0; channel < cases.channels; ++channel) {
    features.push_back(schema.featuresOf(schema.channels[channel]));
    origins.push_back(channelOrigin(cases, schema, channel));
  }
  encoded.values.reserve(std::min<size_t>(cases.values.size() / cases.channels * encoded.channels, mostValues));
  std::vector<float> room;
  std::vector<float> series;
  for (int index = 0; index < cases.count(); ++index) {
    const std::span<const float> values = preparedCase(cases, schema, index, room);
    series.resize(int64_t{cases.length(index)} * encoded.channels);
    auto next = series.begin();
    for (size_t first = 0; first < values.size(); first += cases.channels) {
      for (int channel = 0; channel < cases.channels; ++channel) {
        for (int feature = 0; feature < features[channel]; ++feature)
          *next++ = featureOf(schema, schema.channels[channel], feature, origins[channel] + values[first + channel]);
      }
    }
    encoded.add(series, cases.labels[index]);
  }
  return encoded;
}

double decode(const Schema& schema, const Cases& raw, int index, double output) {
  return raw.targetOrigin + referenceOf(schema, raw, index) + output * schema.targetDeviation;
}

}  // namespace kiln::data
