#include "engine/io/recording.h"

#include <sndfile.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "engine/base/error.h"
#include "engine/io/folder_files.h"
#include "engine/io/tables/table.h"

namespace kiln {

namespace {

/// To its end, since a sound that was written to a pipe states no length.
std::vector<float> samplesOf(SNDFILE* file, const SF_INFO& info, const Path& path) {
  constexpr int64_t mostSamples = 1 << 27;
  const auto requireRoom = [&](int64_t frames) {
    if (frames > mostSamples / info.channels)
      throw InputError(path.string(), "has more than the limit of 134 million samples");
  };
  std::vector<float> samples;
  if (info.frames != SF_COUNT_MAX) {
    requireRoom(info.frames);
    samples.reserve(info.frames * info.channels);
  }
  constexpr int64_t blockFrames = 4096;
  std::vector<float> block(blockFrames * info.channels);
  while (const int64_t frames = sf_readf_float(file, block.data(), blockFrames)) {
    requireRoom(std::ssize(samples) / info.channels + frames);
    samples.insert(samples.end(), block.begin(), block.begin() + frames * info.channels);
  }
  return samples;
}

}  // namespace

int fillGaps(std::span<float> values) {
  const auto known = [&](int64_t at) { return at >= 0 && at < std::ssize(values); };
  int filled = 0;
  for (int64_t before = -1, after = 0; after <= std::ssize(values); ++after) {
    if (known(after) && std::isnan(values[after])) continue;
    for (int64_t at = before + 1; at < after && (known(before) || known(after)); ++at, ++filled) {
      const float share = static_cast<float>(at - before) / static_cast<float>(after - before);
      values[at] = std::lerp(values[known(before) ? before : after], values[known(after) ? after : before], share);
    }
    before = after;
  }
  return filled;
}

Recording readRecording(const Path& path, const tables::Options& options) {
  if (hasSuffix(path, tableSuffixes())) return recordingOf(tables::Table::read(path, options));
  SF_INFO info{};
  const std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> file(sf_open(path.c_str(), SFM_READ, &info), sf_close);
  if (!file && !hasSuffix(path, soundSuffixes())) return recordingOf(tables::Table::read(path, options));
  if (!file) throw InputError(path.string(), std::string("is not a readable sound: ") + sf_strerror(nullptr));
  const std::vector<float> samples = samplesOf(file.get(), info, path);
  const int64_t frames = std::ssize(samples) / info.channels;
  if (frames < 2)
    throw InputError(path.string(), "holds no sound, or its recorder never wrote the sizes into its header");
  if (!std::ranges::all_of(samples, [](float sample) { return std::isfinite(sample); }))
    throw InputError(path.string(), "holds NaN or infinity");

  Recording sound{.channels = {}, .rate = static_cast<double>(info.samplerate), .unit = "s"};
  for (int channel = 0; channel < info.channels; ++channel) {
    std::vector<float> values(frames);
    for (int64_t frame = 0; frame < frames; ++frame) values[frame] = samples[frame * info.channels + channel];
    sound.channels.push_back({std::to_string(channel + 1), std::move(values)});
  }
  return sound;
}

}  // namespace kiln
