#include <fmt/core.h>

#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/messages.h"
#include "engine/base/text.h"
#include "engine/io/recording.h"
#include "engine/runs/destination.h"
#include "engine/signal/spectra.h"

namespace kiln::cli {

int spectrum(const SpectrumArguments& arguments, const DeviceArguments& device) {
  const Destination out(arguments.out, {arguments.file});
  tables::Options options;
  tables::assignAll(describe(options), arguments.overrides);
  const Recording recording = readRecording(arguments.file, options);
  for (const std::string& note : recording.notes) say("note: {}\n", note);
  if (arguments.rate) say("note: --rate makes the rate {}\n", *arguments.rate);
  std::vector<std::string> names;
  for (const Recording::Channel& channel : recording.channels) names.push_back(lowerCase(channel.name));
  const size_t index = arguments.column.empty() ? recording.usual
                                                : std::ranges::find(names, lowerCase(arguments.column)) - names.begin();
  if (index == names.size())
    throw InputError("--column", fmt::format("must be one of {}, not '{}'", joined(names, ", "), arguments.column));
  const Recording::Channel& channel = recording.channels[index];
  if (names.size() > 1 && arguments.column.empty())
    say("Using column {} of {}; --column chooses another.\n", channel.name, joined(names, ", "));
  if (channel.filledGaps > 0) say("{} missing values were interpolated.\n", channel.filledGaps);

  // One transform never repays the compiling of its shaders.
  Device opened = device.openFor(Workload::small);
  const auto window = static_cast<Window>(std::ranges::find(windowNames(), arguments.window) - windowNames().begin());
  const std::vector<double> amplitudes = amplitudeSpectrum(opened, channel.values, window, channel.origin);
  const double spacing = arguments.rate.value_or(recording.rate) / static_cast<double>(channel.values.size());
  std::string text = "frequency,amplitude\n";
  for (size_t bin = 0; bin < amplitudes.size(); ++bin)
    text += fmt::format("{:.12g},{}\n", spacing * static_cast<double>(bin), static_cast<float>(amplitudes[bin]));
  out.write(text);
  return 0;
}

}  // namespace kiln::cli
