#include "ui/workspaces/spectrum/spectrum_figures.h"

#include <cmath>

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

/// The mean is left out: it would outshine everything, and says nothing of structure.
Array spectraOf(Device& device, const Array& frames) {
  Array spectra = gridSpectrum(device, frames);
  const Shape& shape = spectra.shape();
  for (int64_t frame = 0; frame < shape[0]; ++frame)
    spectra.floats()[(frame * shape[1] + shape[1] / 2) * shape[2] + shape[2] / 2] = 0;
  return spectra;
}

}  // namespace

SpectrumFigures gridFigures(Device& device, const GridFilm& film, bool decibels) {
  const Array spectra = spectraOf(device, film.frames);
  const int64_t frames = spectra.shape()[0];
  const int64_t height = spectra.shape()[1];
  const int64_t width = spectra.shape()[2];
  const auto frameOf = [&](int64_t frame) { return spectra.floats().subspan(frame * height * width, height * width); };
  const Array last({height, width}, {frameOf(frames - 1).begin(), frameOf(frames - 1).end()});
  const QString unit = QObject::tr("cycles per grid");

  ChartData profile{
      .title = QObject::tr("Radial profile"), .xLabel = unit, .yLabel = QObject::tr("RMS amplitude"), .logY = decibels};
  if (film.target.size() > 0)
    profile.series.push_back(
        {QObject::tr("target"), Hue::Orange, radialProfile(spectraOf(device, film.target).floats(), height, width)});
  profile.series.push_back({QObject::tr("automaton"), Hue::Blue, radialProfile(last.floats(), height, width)});
  const int64_t rings = std::ssize(profile.series.back().y);
  Array history({DType::F32, {rings, frames}});
  for (int64_t frame = 0; frame < frames; ++frame) {
    const std::vector<double> own = radialProfile(frameOf(frame), height, width);
    for (int64_t ring = 0; ring < rings; ++ring)
      history.floats()[ring * frames + frame] = static_cast<float>(own[ring]);
  }
  const auto centred = [&](const QString& name, int64_t length) {
    return HeatMap::Axis{name + ", " + unit, -std::floor(static_cast<double>(length) / 2), 1};
  };
  return {std::make_shared<HeatMap>(HeatMap::Data{QObject::tr("Spectrum of channel 0, without its mean"), last,
                                                  centred("x", width), centred("y", height), decibels, true,
                                                  peaksOf(last)}),
          std::make_shared<Chart>(std::move(profile)),
          std::make_shared<HeatMap>(HeatMap::Data{QObject::tr("Radial profile over time"),
                                                  std::move(history),
                                                  {film.timeLabel, 0, 1},
                                                  {unit, 0, 1},
                                                  decibels})};
}

SpectrumFigures recordingFigures(Device& device, const Recording& recording, size_t channel, Window window,
                                 bool decibels) {
  const Recording::Channel& shown = recording.channels.at(channel);
  const QString unit = QString::fromStdString(recording.unit);
  const bool sound = unit == "s";
  const QString frequency = sound ? QObject::tr("frequency (Hz)") : QObject::tr("cycles per %1").arg(unit);
  const QString time = sound ? QObject::tr("time (s)") : unit;
  const double spacing = recording.rate / static_cast<double>(shown.values.size());

  const std::vector<double> amplitudes = amplitudeSpectrum(device, shown.values, window, shown.origin);
  ChartData spectrum{
      .title = QObject::tr("Amplitude spectrum"),
      .xLabel = frequency,
      .yLabel = QObject::tr("amplitude"),
      .series = {{QObject::tr("amplitude"), Hue::Blue, amplitudes, evenly(0, spacing, amplitudes.size())}},
      .logY = decibels,
      .wholeX = false};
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
  Spectrogram sliding = spectrogram(device, shown.values, window);
  const auto length = static_cast<double>(sliding.length);
  return {std::make_shared<Chart>(std::move(spectrum)), std::make_shared<Chart>(std::move(waveform)),
          std::make_shared<HeatMap>(HeatMap::Data{
              QObject::tr("Spectrogram"),
              std::move(sliding.amplitudes),
              {time, recording.start + length / 2 / recording.rate, static_cast<double>(sliding.hop) / recording.rate},
              {frequency, 0, recording.rate / length},
              decibels})};
}

}  // namespace kiln::ui
