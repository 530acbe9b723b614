#include "engine/models/linoss/oscillator_probe.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace kiln::linoss {
namespace {

constexpr double turn = 2 * std::numbers::pi;

/// Averages stretches of some cases, each under a Hann window and without its mean.
OscillatorProbe spectrumOf(Device& device, const data::Cases& cases) {
  const int length = std::clamp(cases.longest(), 4, 512);
  const int channels = std::min(cases.channels, 64);
  std::vector<float> stretches;
  for (int index = 0; index < cases.count(); index += 1 + cases.count() / 64) {
    const int first = std::max(0, cases.length(index) - length) / 2;
    for (int at = 0; at < channels * length; ++at)
      stretches.push_back(cases.series(
          index)[int64_t{std::min(first + at % length, cases.length(index) - 1)} * cases.channels + at / length]);
  }
  const Shape shape{std::ssize(stretches) / length, length};
  const Tensor x = constant(Array(shape, std::move(stretches)));
  const Tensor window = (1 - cos(arange(length) * (turn / length))) * (2.0 / length);
  const Array amplitude = device.eval(sqrt(mean(sum(square(rfft((x - mean(x, 1, true)) * window)), -1), 0)));
  OscillatorProbe probe;
  probe.rate = cases.rate;
  for (int bin = 1; bin < amplitude.size(); ++bin) {
    probe.frequencies.push_back(static_cast<double>(bin) / length);
    probe.dataAmplitude.push_back(amplitude.at(bin));
  }
  return probe;
}

/// An oscillator answers with 1 / (1 - trace z⁻¹ + retention z⁻²). The squared norm of Σ answer · in outᵀ needs only
/// the inner products of the maps.
Tensor responseOf(const Layer::Discrete& system, const std::vector<double>& frequencies) {
  const Tensor angle = turn * constant(Array({std::ssize(frequencies), 1}, {frequencies.begin(), frequencies.end()}));
  const Tensor trace = 1 + system.retention - system.stiffness;
  const Tensor real = 1 - trace * cos(angle) + system.retention * cos(2 * angle);
  const Tensor imaginary = trace * sin(angle) - system.retention * sin(2 * angle);
  const Tensor answer = stack({real, imaginary}) / maximum(square(real) + square(imaginary), 1e-12);
  const Tensor overlap = matmul(transpose(system.in), system.in) * matmul(system.out, transpose(system.out));
  return sqrt(relu(sum(matmul(answer, overlap) * answer, {0, 2})) / system.in.size(0));
}

std::vector<Tensor> outputsOf(const Net& net, const std::vector<double>& frequencies) {
  std::vector<Tensor> outputs;
  for (const Layer::Discrete& system : net.systems())
    outputs.insert(outputs.end(), {system.retention, system.stiffness, responseOf(system, frequencies)});
  return outputs;
}

std::vector<PlotProbe::Plot> plotsOf(const OscillatorProbe& probe) {
  using Plot = PlotProbe::Plot;
  constexpr double longest = 1e6;  // One that never fades is drawn at the top, so that its frequency still shows.
  const bool timed = probe.rate > 0;
  const double rate = timed ? probe.rate : 1;
  const std::string frequency = timed ? "frequency (Hz)" : "frequency (cycles a step)";
  std::vector<double> frequencies = probe.frequencies;
  for (double& value : frequencies) value *= rate;

  Plot disc{Plot::Kind::PointsOnUnitDisc, "Eigenvalues on the unit disc", "real", "imaginary"};
  Plot lives{Plot::Kind::Points, "Frequency and half-life", frequency, timed ? "half-life (s)" : "half-life (steps)",
             true};
  Plot response{Plot::Kind::Lines, "Frequency response, over the data's spectrum", frequency, "gain, or amplitude",
                true};
  int lasting = 0;
  for (const OscillatorProbe::Block& block : probe.blocks) {
    const std::string name = fmt::format("block {}", disc.series.size() + 1);
    PlotProbe::Series roots{name};
    PlotProbe::Series life{name};
    for (const std::complex<double> root : block.eigenvalues) {
      roots.x.insert(roots.x.end(), 2, root.real());
      roots.y.insert(roots.y.end(), {root.imag(), -root.imag()});
      life.x.push_back(frequencyOf(root) * rate);
      life.y.push_back(std::min(halfLifeOf(root), longest) / rate);
      if (halfLifeOf(root) >= longest) ++lasting;
    }
    disc.series.push_back(std::move(roots));
    lives.series.push_back(std::move(life));
    response.series.push_back({name, frequencies, block.response});
  }
  if (lasting > 0) lives.title += fmt::format(" ({} at the top never fade)", lasting);
  response.series.push_back({"data", frequencies, probe.dataAmplitude});
  return {disc, lives, response};
}

}  // namespace

double frequencyOf(std::complex<double> eigenvalue) { return std::abs(std::arg(eigenvalue)) / turn; }

double halfLifeOf(std::complex<double> eigenvalue) {
  return std::abs(eigenvalue) > 1 - 1e-7 ? HUGE_VAL : std::log(0.5) / std::log(std::abs(eigenvalue));
}

OscillatorWatch::OscillatorWatch(Device& device, const Net& net, const data::Cases& encoded)
    : fixed_(spectrumOf(device, encoded)),
      program_(device.compile(outputsOf(net, fixed_.frequencies))),
      blocks_(net.systems().size()) {}

std::shared_ptr<const OscillatorProbe> OscillatorWatch::operator()() {
  program_.run();
  auto probe = std::make_shared<OscillatorProbe>(fixed_);
  for (size_t block = 0; block < blocks_; ++block) {
    const Array& retention = program_.output(3 * block);
    const std::span<const float> response = program_.output(3 * block + 2).floats();
    OscillatorProbe::Block& own = probe->blocks.emplace_back();
    own.response.assign(response.begin(), response.end());
    for (int64_t i = 0; i < retention.size() / 2; ++i) {
      const double half = (1 + retention.at(i) - program_.output(3 * block + 1).at(i)) / 2;
      const std::complex<double> root = std::sqrt(std::complex(half * half - retention.at(i), 0.0));
      own.eigenvalues.push_back(half < 0 && root.imag() == 0 ? half - root : half + root);
    }
  }
  probe->plots = plotsOf(*probe);
  return probe;
}

}  // namespace kiln::linoss
