#include <algorithm>
#include <cmath>
#include <numbers>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/data/source.h"
#include "engine/io/folder_files.h"
#include "engine/io/recording.h"

namespace kiln::data {
namespace {

/// With a Lanczos kernel, widened when the rate falls so that nothing aliases.
std::vector<float> resampled(const std::vector<float>& samples, double ratio) {
  if (ratio == 1) return samples;
  constexpr double lobes = 8;
  const auto sinc = [](double x) { return x == 0 ? 1 : std::sin(std::numbers::pi * x) / (std::numbers::pi * x); };
  const double cutoff = std::min(1.0, ratio);
  const double length = std::max(1.0, std::round(static_cast<double>(samples.size()) * ratio));
  if (length > mostValues)
    throw InputError("data.sample_rate", "makes a sound longer than the limit of 536 million samples");
  std::vector<float> result(static_cast<size_t>(length));
  for (size_t i = 0; i < result.size(); ++i) {
    const double centre = static_cast<double>(i) / ratio;
    const auto last = std::min<int64_t>(std::ssize(samples) - 1, std::llround(centre + lobes / cutoff));
    double total = 0;
    for (auto at = std::max<int64_t>(0, std::llround(centre - lobes / cutoff)); at <= last; ++at) {
      const double x = (static_cast<double>(at) - centre) * cutoff;
      total += samples[at] * cutoff * sinc(x) * sinc(x / lobes);
    }
    result[i] = static_cast<float>(total);
  }
  return result;
}

std::vector<Path> soundFiles(const Path& path) {
  std::vector<Path> files = filesBelow(path, {".wav", ".flac"});
  if (files.empty()) throw InputError(path.string(), "holds no WAV files; each class needs a folder of them");
  return files;
}

}  // namespace

bool isSoundFile(const Path& path) {
  const std::string suffix = lowerCase(path.extension().string());
  return suffix == ".wav" || suffix == ".flac";
}

Cases readSounds(const Path& path, double rate) {
  Cases own;
  std::vector<double> rates;
  for (const Path& file : soundFiles(path)) {
    const Recording sound = readRecording(file);
    std::vector<float> mixed(sound.channels[0].values.size());
    for (const Recording::Channel& channel : sound.channels) {
      for (size_t i = 0; i < mixed.size(); ++i)
        mixed[i] += channel.values[i] / static_cast<float>(sound.channels.size());
    }
    const Path below = file.lexically_relative(path);
    own.add(mixed, below.has_parent_path() ? below.begin()->string() : "");
    rates.push_back(sound.rate);
  }
  Cases cases{.rate = rate > 0 ? rate : std::ranges::min(rates)};
  for (int index = 0; index < own.count(); ++index)
    cases.add(resampled({own.series(index).begin(), own.series(index).end()}, cases.rate / rates[index]),
              own.labels[index]);
  return cases;
}

}  // namespace kiln::data
