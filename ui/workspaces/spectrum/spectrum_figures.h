#pragma once

#include "engine/io/recording.h"
#include "engine/signal/spectra.h"
#include "ui/plots/figure.h"

/// The three figures of the Spectrum workspace. They are made off the UI thread.
namespace kiln::ui {

using SpectrumFigures = std::array<FigurePtr, 3>;

struct GridFilm {
  Array frames;  ///< [frames, height, width]; the last is the one shown.
  Array target;  ///< [1, height, width], or empty.
  QString timeLabel;
};

struct SpectrumOptions {
  bool decibels;
  bool withoutMean;  ///< It would outshine everything, and says nothing of structure.
  Window window;
  size_t channel;
};

/// The two-dimensional spectrum, the radial profile, and that profile over time.
SpectrumFigures gridFigures(Device& device, const GridFilm& film, const SpectrumOptions& options);

/// The amplitude spectrum, the waveform and the spectrogram.
SpectrumFigures recordingFigures(Device& device, const Recording& recording, const SpectrumOptions& options);

}  // namespace kiln::ui
