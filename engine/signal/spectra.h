#pragma once

#include "engine/compile/device.h"

/// Amplitude spectra, through the engine's FFT. A wave of amplitude 1 reads 1, under every window.
namespace kiln {

enum class Window : uint8_t { None, Hann, Hamming, Blackman };

/// In the order of the enumerators.
const std::vector<std::string>& windowNames();

/// One-sided, of the values plus an origin. Bin k is at k / size cycles a sample. Throws InputError if it would not fit
/// in memory.
std::vector<double> amplitudeSpectrum(Device& device, std::span<const float> values, Window window, double origin = 0);

struct Spectrogram {
  Array amplitudes;  ///< [bins, frames]
  int64_t length;    ///< Of a frame, in samples.
  int64_t hop;
};

Spectrogram spectrogram(Device& device, std::span<const float> values, Window window);

/// From [..., height, width] to the two-sided magnitudes of the same shape, with the zero frequency at
/// (height / 2, width / 2).
Array gridSpectrum(Device& device, const Array& grids);

/// The root mean square of such a [height, width] spectrum on rings, in cycles per longer side.
std::vector<double> radialProfile(std::span<const float> spectrum, int64_t height, int64_t width);

/// The positions of the highest local maxima that stand well apart, highest first. The zero frequency is left aside.
std::vector<size_t> findPeaks(const std::vector<double>& spectrum, size_t most);

}  // namespace kiln
