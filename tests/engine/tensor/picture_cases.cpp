#include "engine/models/supervised/pictures/sample.h"
#include "engine/models/supervised/tiles.h"
#include "tests/engine/tensor/op_cases.h"

namespace kiln::test {
namespace {

void addConvolutionCase(std::vector<OpCase>& cases, const Shape& filter, int64_t padding, int64_t stride) {
  const Shape pictures{2, 7, 6, filter[2]};
  const auto side = [=](int axis) { return (pictures[axis + 1] + 2 * padding - filter[axis]) / stride + 1; };
  const auto plain = [=](Plains x, const Index& i) {
    double total = 0;
    for (int64_t within = 0; within < filter[0] * filter[1]; ++within) {
      const int64_t row = stride * i[1] + within / filter[1] - padding;
      const int64_t column = stride * i[2] + within % filter[1] - padding;
      if (row < 0 || row >= pictures[1] || column < 0 || column >= pictures[2]) continue;
      for (int64_t channel = 0; channel < filter[2]; ++channel)
        total += x[0][{i[0], row, column, channel}] * x[1][{within / filter[1], within % filter[1], channel, i[3]}];
    }
    return total;
  };
  cases.push_back(
      {"conv2d with " + toString(filter),
       {{pictures}, {filter}},
       [=](Tensors x) { return conv2d(x[0], x[1], padding, stride); },
       [=](Plains x) { return Plain({2, side(0), side(1), filter[3]}, [&](const Index& i) { return plain(x, i); }); }});
}

void addPoolingCase(std::vector<OpCase>& cases, bool takesLargest, int64_t size) {
  const auto plain = [=](Plains x, const Index& i) {
    double largest = -INFINITY;
    double total = 0;
    for (int64_t within = 0; within < size * size; ++within) {
      const double value = x[0][{i[0], size * i[1] + within / size, size * i[2] + within % size, i[3]}];
      largest = std::max(largest, value);
      total += value;
    }
    return takesLargest ? largest : total / static_cast<double>(size * size);
  };
  cases.push_back(
      {takesLargest ? "maxPool2d" : "meanPool2d",
       {{{2, 7, 6, 3}}},
       [=](Tensors x) { return takesLargest ? maxPool2d(x[0], size) : meanPool2d(x[0], size); },
       [=](Plains x) { return Plain({2, 7 / size, 6 / size, 3}, [&](const Index& i) { return plain(x, i); }); }});
}

/// The value of a grid at a place that may lie between its points, or beyond them.
double interpolated(int height, int width, double y, double x, const std::function<double(int, int)>& valueAt) {
  double total = 0;
  for (int row = 0; row < height; ++row) {
    for (int column = 0; column < width; ++column) {
      const double down = 1 - std::abs(std::clamp(y, 0.0, height - 1.0) - row);
      const double right = 1 - std::abs(std::clamp(x, 0.0, width - 1.0) - column);
      if (down > 0 && right > 0) total += down * right * valueAt(row, column);
    }
  }
  return total;
}

void addSamplingCase(std::vector<OpCase>& cases, data::PictureSize size, int channels, bool warps) {
  using supervised::meshSide;
  using supervised::tileCases;
  constexpr int pictures = 5;
  const int64_t each = int64_t{size.pixels()} * channels;
  Array table({DType::I32, {ceilDiv(pictures * each, 4)}});
  Random random(3);
  for (int32_t& word : table.ints()) word = static_cast<int32_t>(random.bits());
  const auto plain = [=](Plains x, const Index& i) {
    const auto row = static_cast<int>(i[1] / channels / size.width);
    const auto column = static_cast<int>(i[1] / channels % size.width);
    const auto moved = [&](int axis) {
      if (!warps) return 0.0;
      return interpolated(meshSide, meshSide, (meshSide - 1.0) * row / std::max(size.height - 1, 1),
                          (meshSide - 1.0) * column / std::max(size.width - 1, 1),
                          [&](int down, int right) { return x[1][{i[0], axis, down, right, i[2]}]; });
    };
    const int64_t first = std::lround(x[0][{i[0], i[2]}]) * each + i[1] % channels;
    return interpolated(size.height, size.width, row + moved(0), column + moved(1), [&](int down, int right) {
      return std::to_integer<int>(table.bytes()[first + (int64_t{down} * size.width + right) * channels]) / 255.0;
    });
  };
  std::vector operands{integers({2, tileCases}, 0, pictures)};
  if (warps) operands.push_back({{2, 2, meshSide, meshSide, tileCases}, -3, 3});
  cases.push_back({"samplePictures of " + toString({size.height, size.width, channels}), operands,
                   [=](Tensors x) {
                     std::vector inputs{constant(table)};
                     inputs.insert(inputs.end(), x.begin(), x.end());
                     return makeOp<supervised::SamplePictures>(inputs, size, channels) / 255;
                   },
                   [=](Plains x) { return Plain({2, each, tileCases}, [&](const Index& i) { return plain(x, i); }); },
                   false});
}

}  // namespace

void addPictureCases(std::vector<OpCase>& cases) {
  addConvolutionCase(cases, {3, 3, 2, 4}, 1, 1);
  addConvolutionCase(cases, {4, 2, 3, 1}, 0, 2);
  addPoolingCase(cases, true, 2);
  addPoolingCase(cases, false, 3);
  addSamplingCase(cases, {5, 7}, 3, false);
  addSamplingCase(cases, {6, 9}, 3, true);
  addSamplingCase(cases, {1, 3}, 1, true);
}

}  // namespace kiln::test
