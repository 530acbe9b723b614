#include "engine/data/examples.h"

#include <array>
#include <cmath>
#include <numbers>

#include "engine/base/random.h"

namespace kiln::data {
namespace {

constexpr float turn = 2 * std::numbers::pi_v<float>;

float noise(Random& random) { return random.uniform(-1, 1) + random.uniform(-1, 1) + random.uniform(-1, 1); }

/// A faint tone in noise, at one of three pitches.
Cases tones(Random& random) {
  Cases cases;
  for (int index = 0; index < 600; ++index) {
    const float frequency = std::array{0.05F, 0.11F, 0.2F}.at(index % 3) * random.uniform(0.9F, 1.1F);
    const float phase = random.uniform();
    std::vector<float> series(96);
    for (size_t step = 0; step < series.size(); ++step)
      series[step] = std::sin(turn * (frequency * static_cast<float>(step) + phase)) + noise(random);
    cases.add(series, std::array{"low", "middle", "high"}.at(index % 3));
  }
  return cases;
}

template <class Row>
std::vector<Table> tableOf(int64_t rows, const std::vector<std::string>& names, const Row& row) {
  std::vector<double> values;
  for (int index = 0; index < rows; ++index) {
    for (const float value : row(index)) values.push_back(value);
  }
  Table table = Table::of(values, rows, "example", {.time = "none"});
  table.layout.headingRow = 1;
  table.layout.names = names;
  for (size_t i = 0; i < names.size(); ++i) {
    table.columns[i].name = names[i];
    table.columns[i].hasHeading = true;
  }
  return {table};
}

}  // namespace

Source exampleSource(Example example) {
  Random random(1);
  if (example == Example::Tones) return {"tones", tones(random)};
  if (example == Example::Beats) {
    return {
        "beats", tableOf(1200, {"level"}, [&](int index) {
          const auto time = static_cast<float>(index);
          return std::array{std::sin(turn * time / 12) + 0.8F * std::sin(turn * time / 14.3F) + 0.15F * noise(random)};
        })};
  }
  if (example == Example::Spirals) {
    return {"spirals", tableOf(900, {"x", "y", "arm"}, [&](int index) {
              const float radius = random.uniform(0.1F, 1);
              const auto arm = static_cast<float>(index % 3);
              const float angle = turn * (radius + arm / 3) + 0.25F * noise(random);
              return std::array{radius * std::cos(angle), radius * std::sin(angle), arm + 1};
            })};
  }
  // Three bits choose one of eight others.
  return {"multiplexer",
          tableOf(2048, {"s0", "s1", "s2", "d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7", "out"}, [](int index) {
            std::array<float, 12> bits{};
            for (int bit = 0; bit < 12; ++bit)
              bits.at(bit) = static_cast<float>(index >> (bit < 11 ? bit : 3 + index % 8) & 1);
            return bits;
          })};
}

}  // namespace kiln::data
