#include "engine/signal/spectra.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

#include "engine/base/memory.h"
#include "engine/base/numbers.h"
#include "engine/tensor/fft.h"
#include "engine/tensor/ops.h"

namespace kiln {
namespace {

/// Each window is a constant, less a cosine of one period, plus one of two.
constexpr std::array<std::array<double, 3>, 4> windowTerms{
    {{1, 0, 0}, {0.5, 0.5, 0}, {0.54, 0.46, 0}, {0.42, 0.5, 0.08}}};

/// The periodic form, whose own spectrum ends within two bins.
Tensor windowOf(Window window, int64_t length) {
  const auto [constant, first, second] = windowTerms.at(static_cast<size_t>(window));
  const Tensor angle = arange(length) * (2 * std::numbers::pi / static_cast<double>(length));
  return constant - first * cos(angle) + second * cos(2 * angle);
}

Tensor magnitude(const Tensor& z) { return sqrt(square(realPart(z)) + square(imaginaryPart(z))); }

/// Along the last axis.
Tensor amplitudes(const Tensor& x, Window window) {
  const int64_t length = x.size(-1);
  const Tensor weights = windowOf(window, length);
  const Tensor bin = arange(length / 2 + 1);
  // Every bin but the zero and the Nyquist frequency has a mirror image, which holds the other half.
  return magnitude(rfft(x * weights)) * where(logicalAnd(bin > 0, 2 * bin < length), 2, 1) / sum(weights);
}

Tensor tensorOf(std::span<const float> values) {
  return constant(Array({std::ssize(values)}, {values.begin(), values.end()}));
}

/// One of the lowest bins of values plus an origin, summed in double precision.
double lowAmplitude(std::span<const float> values, double origin, Window window, size_t bin) {
  const auto [constant, first, second] = windowTerms.at(static_cast<size_t>(window));
  const auto length = static_cast<double>(values.size());
  double real = 0;
  double imaginary = 0;
  for (size_t at = 0; at < values.size(); ++at) {
    const double angle = 2 * std::numbers::pi * static_cast<double>(at) / length;
    const double weighted = (origin + values[at]) * (constant - first * std::cos(angle) + second * std::cos(2 * angle));
    real += weighted * std::cos(angle * static_cast<double>(bin));
    imaginary += weighted * std::sin(angle * static_cast<double>(bin));
  }
  return std::hypot(real, imaginary) * (bin > 0 && 2 * bin < values.size() ? 2 : 1) / (constant * length);
}

}  // namespace

const std::vector<std::string>& windowNames() {
  static const std::vector<std::string> names{"none", "hann", "hamming", "blackman"};
  return names;
}

std::vector<double> amplitudeSpectrum(Device& device, std::span<const float> values, Window window, double origin) {
  constexpr double bytesPerSample = 56;  // The window, and the samples in each of their forms.
  const double bytes = bytesPerSample * static_cast<double>(values.size()) + fftPlanBytes(std::ssize(values));
  if (const int64_t limit = memoryLimit(); bytes > static_cast<double>(limit)) {
    const std::string work = "the spectrum of " + std::to_string(values.size()) + " samples";
    throw InputError("", memoryShortage(work, bytes, limit) + "; use a shorter stretch");
  }
  const Array result = device.eval(amplitudes(tensorOf(values), window));
  std::vector<double> spectrum(result.floats().begin(), result.floats().end());
  // A constant reaches no further than the window's own spectrum.
  for (size_t bin = 0; origin != 0 && bin < std::min<size_t>(3, spectrum.size()); ++bin)
    spectrum[bin] = lowAmplitude(values, origin, window, bin);
  return spectrum;
}

Spectrogram spectrogram(Device& device, std::span<const float> values, Window window) {
  constexpr int64_t mostFrames = 1024;
  const int64_t size = std::ssize(values);
  const auto balanced = static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(2 * std::sqrt(size))));
  const int64_t length = std::min({size, balanced, int64_t{2048}});
  const int64_t hop = std::max({length / 8, ceilDiv(size - length, mostFrames), int64_t{1}});
  const Tensor starts = expandDims(arange((size - length) / hop + 1) * hop, 1);
  return {device.eval(transpose(amplitudes(gather(tensorOf(values), starts + arange(length)), window))), length, hop};
}

Array gridSpectrum(Device& device, const Array& grids) {
  const Tensor x = constant(grids);
  return device.eval(roll(roll(magnitude(fft2(toComplex(x))), x.size(-2) / 2, -2), x.size(-1) / 2, -1) /
                     (x.size(-2) * x.size(-1)));
}

std::vector<double> radialProfile(std::span<const float> spectrum, int64_t height, int64_t width) {
  const auto side = static_cast<double>(std::max(height, width));
  std::vector<double> squares(std::lround(side / std::numbers::sqrt2) + 1);
  std::vector<double> counts(squares.size());
  const auto frequency = [&](int64_t at, int64_t length) {
    const int64_t cycles = at - length / 2;
    return static_cast<double>(cycles) * side / static_cast<double>(length);
  };
  for (int64_t at = 0; at < height * width; ++at) {
    const size_t ring = std::min<size_t>(
        std::lround(std::hypot(frequency(at / width, height), frequency(at % width, width))), squares.size() - 1);
    squares[ring] += double{spectrum[at]} * spectrum[at];
    ++counts[ring];
  }
  std::ranges::transform(squares, counts, squares.begin(),
                         [](double total, double count) { return count > 0 ? std::sqrt(total / count) : 0; });
  return squares;
}

std::vector<size_t> findPeaks(const std::vector<double>& spectrum, size_t most) {
  std::vector<size_t> peaks;
  const int64_t apart = std::max<int64_t>(2, std::ssize(spectrum) / 25);
  while (peaks.size() < most) {
    std::optional<size_t> best;
    for (size_t i = 1; i < spectrum.size(); ++i) {
      if (spectrum[i] <= (best ? spectrum[*best] : 1e-6) || (i > 1 && spectrum[i] < spectrum[i - 1]) ||
          (i + 1 < spectrum.size() && spectrum[i] < spectrum[i + 1]))
        continue;
      if (std::ranges::none_of(peaks, [&](size_t peak) { return std::abs(static_cast<int64_t>(peak - i)) < apart; }))
        best = i;
    }
    if (!best || (!peaks.empty() && spectrum[*best] < 0.15 * spectrum[peaks[0]])) break;
    peaks.push_back(*best);
  }
  return peaks;
}

}  // namespace kiln
