#include "ui/workspaces/spectrum/spectrum_figures.h"

#include <cmath>
#include <numeric>

#include "ui/plots/chart.h"
#include "ui/plots/heat_map.h"
#include "ui/plots/text.h"

namespace kiln::ui {
namespace {

std::vector<double> evenly(double first, double spacing, size_t count) {
  std::vector<double> values(count);
  for (size_t i = 0; i < count; ++i) values[i] = first + spacing * static_cast<double>(i);
  return values;
}

/// The highest four cells that reach half of the highest, in cycles per grid.
std::vector<QPointF> peaksOf(const Array& spectrum) {
  const auto width = static_cast<int>(spectrum.shape()[1]);
  const QPoint origin(width / 2, static_cast<int>(spectrum.shape()[0] / 2));
  std::vector<float> values(spectrum.floats().begin(), spectrum.floats().end());
  const float least = std::max(std::ranges::max(values) / 2, 1e-6F);
  std::vector<QPointF> peaks;
  for (auto best = std::ranges::max_element(values); *best > least && peaks.size() < 4;
       best = std::ranges::max_element(values)) {
    const auto at = static_cast<int>(best - values.begin());
    const QPointF place = QPoint(at % width, at / width) - origin;
    *best = 0;
    if (std::ranges::none_of(peaks, [&](QPointF other) { return (other - place).manhattanLength() < width / 5.0; }))
      peaks.push_back(place);
  }
  return peaks;
}

/// Down to 100 dB below the highest. A mean that was taken out is left out, since its zero would flatten the rest.
void toDecibels(ChartData& chart, bool withoutMean) {
  double least = 1e-30;
  for (const Series& series : chart.series) least = std::max(least, 1e-5 * std::ranges::max(series.y));
  for (Series& series : chart.series) {
    for (double& value : series.y) value = 20 * std::log10(std::max(value, least));
    if (!withoutMean || series.y.size() < 2) continue;
    series.y.erase(series.y.begin());
    if (!series.x.empty()) series.x.erase(series.x.begin());
    chart.firstX = 1;
  }
  chart.yLabel = "dB";
  chart.fromZero = false;
}

Array spectraOf(Device& device, const Array& frames, bool withoutMean) {
  Array spectra = gridSpectrum(device, frames);
  const Shape& shape = spectra.shape();
  for (int64_t frame = 0; frame < shape[0] && withoutMean; ++frame)
    spectra.floats()[(frame * shape[1] + shape[1] / 2) * shape[2] + shape[2] / 2] = 0;
  return spectra;
}

}  // namespace

SpectrumFigures gridFigures(Device& device, const GridFilm& film, const SpectrumOptions& options) {
  const bool decibels = options.decibels;
  const Array spectra = spectraOf(device, film.frames, options.withoutMean);
  const int64_t frames = spectra.shape()[0];
  const int64_t height = spectra.shape()[1];
  const int64_t width = spectra.shape()[2];
  const auto frameOf = [&](int64_t frame) { return spectra.floats().subspan(frame * height * width, height * width); };
  const Array last({height, width}, {frameOf(frames - 1).begin(), frameOf(frames - 1).end()});
  const QString unit = QObject::tr("cycles per grid");

  ChartData profile{.title = QObject::tr("Radial profile"), .xLabel = unit, .yLabel = QObject::tr("RMS amplitude")};
  if (film.target.size() > 0)
    profile.series.push_back(
        {QObject::tr("target"), Hue::Orange,
         radialProfile(spectraOf(device, film.target, options.withoutMean).floats(), height, width)});
  profile.series.push_back({QObject::tr("automaton"), Hue::Blue, radialProfile(last.floats(), height, width)});
  const int64_t rings = std::ssize(profile.series.back().y);
  Array history({DType::F32, {rings, frames}});
  for (int64_t frame = 0; frame < frames; ++frame) {
    const std::vector<double> own = radialProfile(frameOf(frame), height, width);
    for (int64_t ring = 0; ring < rings; ++ring)
      history.floats()[ring * frames + frame] = static_cast<float>(own[ring]);
  }
  if (decibels) toDecibels(profile, options.withoutMean);
  const auto centred = [&](const QString& name, int64_t length) {
    return HeatMap::Axis{name + ", " + unit, -std::floor(static_cast<double>(length) / 2), 1};
  };
  return {std::make_shared<HeatMap>(HeatMap::Data{QObject::tr("Spectrum of the brightness"), last, centred("x", width),
                                                  centred("y", height), decibels, true, peaksOf(last)}),
          std::make_shared<Chart>(std::move(profile)),
          std::make_shared<HeatMap>(HeatMap::Data{QObject::tr("Radial profile over time"),
                                                  std::move(history),
                                                  {film.timeLabel, 0, 1},
                                                  {unit, 0, 1},
                                                  decibels})};
}

SpectrumFigures recordingFigures(Device& device, const Recording& recording, const SpectrumOptions& options) {
  const Recording::Channel& shown = recording.channels.at(options.channel);
  std::vector<float> values = shown.values;
  if (options.withoutMean) {
    const auto mean =
        static_cast<float>(std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size()));
    for (float& value : values) value -= mean;
  }
  const QString unit = QString::fromStdString(recording.unit);
  const bool sound = unit == "s";
  const QString frequency = sound ? QObject::tr("frequency (Hz)") : QObject::tr("cycles per %1").arg(unit);
  const QString time = sound ? QObject::tr("time (s)") : unit;
  const double spacing = recording.rate / static_cast<double>(shown.values.size());

  const std::vector<double> amplitudes =
      amplitudeSpectrum(device, values, options.window, options.withoutMean ? 0 : shown.origin);
  ChartData spectrum{
      .title = QObject::tr("Amplitude spectrum"),
      .xLabel = frequency,
      .yLabel = QObject::tr("amplitude"),
      .series = {{QObject::tr("amplitude"), Hue::Blue, amplitudes, evenly(0, spacing, amplitudes.size())}},
      .wholeX = false};
  if (options.decibels) toDecibels(spectrum, options.withoutMean);
  for (const size_t peak : findPeaks(amplitudes, 3)) {
    const double at = spacing * static_cast<double>(peak);
    spectrum.marks.push_back({at, sound ? shortNumber(at) + " Hz" : QObject::tr("period %1").arg(shortNumber(1 / at))});
  }
  ChartData waveform{.title = shown.filledGaps > 0
                                  ? QObject::tr("Waveform, with %1 gaps interpolated").arg(shown.filledGaps)
                                  : QObject::tr("Waveform"),
                     .xLabel = time,
                     .series = {{QString::fromStdString(shown.name),
                                 Hue::Blue,
                                 {shown.values.begin(), shown.values.end()},
                                 evenly(recording.start, 1 / recording.rate, shown.values.size())}},
                     .wholeX = false};
  for (double& value : waveform.series[0].y) value += shown.origin;
  waveform.fromZero = shown.origin == 0;
  Spectrogram sliding = spectrogram(device, values, options.window);
  const auto length = static_cast<double>(sliding.length);
  return {std::make_shared<Chart>(std::move(spectrum)), std::make_shared<Chart>(std::move(waveform)),
          std::make_shared<HeatMap>(HeatMap::Data{
              QObject::tr("Spectrogram"),
              std::move(sliding.amplitudes),
              {time, recording.start + length / 2 / recording.rate, static_cast<double>(sliding.hop) / recording.rate},
              {frequency, 0, recording.rate / length},
              options.decibels})};
}

}  // namespace kiln::ui
