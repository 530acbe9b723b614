#include <fmt/format.h>

#include <algorithm>

#include "engine/base/text.h"
#include "engine/commands/apply.h"
#include "engine/io/recording.h"
#include "engine/runs/destination.h"
#include "engine/signal/spectra.h"

namespace kiln::commands {
namespace {

Window windowNamed(const std::string& name) {
  const auto found = std::ranges::find(windowNames(), lowerCase(name));
  if (found == windowNames().end())
    throw InputError("--window", fmt::format("must be one of {}, not '{}'", joined(windowNames(), ", "), name));
  return static_cast<Window>(found - windowNames().begin());
}

const Recording::Channel& channelNamed(const Recording& recording, const std::string& column, const Context& context) {
  std::vector<std::string> names;
  for (const Recording::Channel& channel : recording.channels) names.push_back(lowerCase(channel.name));
  const size_t index = column.empty() ? recording.usual : std::ranges::find(names, lowerCase(column)) - names.begin();
  if (index == names.size())
    throw InputError("--column", fmt::format("must be one of {}, not '{}'", joined(names, ", "), column));
  const Recording::Channel& channel = recording.channels[index];
  if (names.size() > 1 && column.empty())
    context.say(Context::Remark::Sentence,
                fmt::format("Using column {} of {}; --column chooses another.", channel.name, joined(names, ", ")));
  if (channel.filledGaps > 0)
    context.say(Context::Remark::Sentence, fmt::format("{} missing values were interpolated.", channel.filledGaps));
  return channel;
}

std::string tableOf(const AmplitudeSpectrum& spectrum) {
  std::string text = "frequency,amplitude\n";
  for (size_t bin = 0; bin < spectrum.amplitudes.size(); ++bin)
    text += fmt::format("{:.12g},{}\n", spectrum.frequencies[bin], spectrum.amplitudes[bin]);
  return text;
}

}  // namespace

AmplitudeSpectrum spectrum(const SpectrumRequest& request, const Context& context) {
  const std::optional<Destination> out = Destination::ifNamed(request.out, {request.file});
  const Window window = windowNamed(request.window);
  tables::Options options;
  tables::assignAll(describe(options), request.overrides);
  const Recording recording = readRecording(request.file, options);
  for (const std::string& note : recording.notes) context.note(note);
  const Recording::Channel& channel = channelNamed(recording, request.column, context);

  // One transform never repays the compiling of its shaders.
  Device device = context.openFor(Workload::small);
  const double spacing = request.rate.value_or(recording.rate) / static_cast<double>(channel.values.size());
  AmplitudeSpectrum result;
  for (const double amplitude : amplitudeSpectrum(device, channel.values, window, channel.origin)) {
    result.frequencies.push_back(spacing * static_cast<double>(result.frequencies.size()));
    result.amplitudes.push_back(static_cast<float>(amplitude));
  }
  context.requireGoing();
  if (out) out->write(tableOf(result));
  return result;
}

}  // namespace kiln::commands
