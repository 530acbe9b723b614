#include "engine/io/recording.h"

#include <sndfile.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "engine/base/error.h"
#include "engine/base/text.h"

namespace kiln {

Recording readRecording(const Path& path) {
  const std::string suffix = lowerCase(path.extension().string());
  if (suffix == ".csv" || suffix == ".tsv" || suffix == ".txt" || suffix == ".dat")
    return parseTable(readFile(path, 512 << 20), path.string());

  SF_INFO info{};
  const std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> file(sf_open(path.c_str(), SFM_READ, &info), sf_close);
  if (!file)
    throw InputError(path.string(),
                     std::string("is neither a table (.csv, .tsv) nor a readable sound: ") + sf_strerror(nullptr));
  constexpr int64_t mostSamples = 1 << 27;
  if (info.frames > mostSamples / info.channels)
    throw InputError(path.string(), "has more than the limit of 134 million samples");
  std::vector<float> samples(info.frames * info.channels);
  const int64_t frames = sf_readf_float(file.get(), samples.data(), info.frames);
  if (frames < 2) throw InputError(path.string(), "holds no sound");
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
