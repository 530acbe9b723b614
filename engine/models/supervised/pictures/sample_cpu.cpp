#include "engine/models/supervised/pictures/sample_cpu.h"

#include <algorithm>
#include <array>

#include "engine/cpu/vectorise.h"
#include "engine/models/supervised/pictures/sample.h"
#include "engine/models/supervised/tiles.h"

namespace kiln::supervised {
namespace {

/// One tile of pictures.
struct Sampling {
  data::PictureSize size;
  int channels;
  const uint8_t* table;
  const int32_t* numbers;
  const float* mesh;
  float* result;

  [[nodiscard]] int64_t bytes() const { return int64_t{size.pixels()} * channels; }
};

template <class T>
using CaseLanes = std::array<T, tileCases>;

void copyPictures(const Sampling& tile) {
  for (int64_t lane = 0; lane < tileCases; ++lane) {
    const uint8_t* picture = tile.table + tile.numbers[lane] * tile.bytes();
    for (int64_t at = 0; at < tile.bytes(); ++at) tile.result[at * tileCases + lane] = picture[at];
  }
}

/// The mesh's cell that a row or a column of pixels lies in, and how far into it.
struct MeshPlace {
  MeshPlace(int pixel, int pixels) {
    const float place = static_cast<float>(pixel * (meshSide - 1)) / static_cast<float>(std::max(pixels - 1, 1));
    cell = std::min(static_cast<int>(place), meshSide - 2);
    share = place - static_cast<float>(cell);
  }

  int64_t cell;
  float share;
};

float between(float from, float to, float share) { return from + share * (to - from); }

/// Where along one axis each case looks for a pixel.
struct Lookup {
  Lookup(const float* meshRow, MeshPlace column, int pixel, int pixels) {
    const float* points = meshRow + column.cell * tileCases;
    for (int64_t lane = 0; lane < tileCases; ++lane) {
      const float wanted = static_cast<float>(pixel) + between(points[lane], points[tileCases + lane], column.share);
      const float place = std::min(std::max(0.F, wanted), static_cast<float>(pixels - 1));
      first[lane] = std::min(static_cast<int32_t>(place), std::max(pixels - 2, 0));
      share[lane] = place - static_cast<float>(first[lane]);
    }
  }

  CaseLanes<int32_t> first;
  CaseLanes<float> share;
};

void warpPixel(const Sampling& tile, const Lookup& down, const Lookup& right, float* __restrict result) {
  const int toRight = tile.size.width > 1 ? tile.channels : 0;
  const int toBelow = tile.size.height > 1 ? tile.size.width * tile.channels : 0;
  CaseLanes<int32_t> offsets;
  for (int64_t lane = 0; lane < tileCases; ++lane) {
    offsets[lane] = tile.numbers[lane] * static_cast<int32_t>(tile.bytes()) +
                    (down.first[lane] * tile.size.width + right.first[lane]) * tile.channels;
  }
  for (int64_t channel = 0; channel < tile.channels; ++channel) {
    std::array<CaseLanes<uint8_t>, 4> corners;
    for (int64_t lane = 0; lane < tileCases; ++lane) {
      const uint8_t* first = tile.table + offsets[lane] + channel;
      corners[0][lane] = first[0];
      corners[1][lane] = first[toRight];
      corners[2][lane] = first[toBelow];
      corners[3][lane] = first[toBelow + toRight];
    }
    for (int64_t lane = 0; lane < tileCases; ++lane) {
      const float upper = between(corners[0][lane], corners[1][lane], right.share[lane]);
      const float lower = between(corners[2][lane], corners[3][lane], right.share[lane]);
      result[channel * tileCases + lane] = between(upper, lower, down.share[lane]);
    }
  }
}

void warpPictures(const Sampling& tile) {
  constexpr int64_t rowFloats = meshSide * tileCases;
  float* result = tile.result;
  for (int y = 0; y < tile.size.height; ++y) {
    const MeshPlace row(y, tile.size.height);
    std::array<std::array<float, rowFloats>, 2> meshRows;
    for (int64_t axis = 0; axis < 2; ++axis) {
      const float* above = tile.mesh + (axis * meshSide + row.cell) * rowFloats;
      for (int64_t at = 0; at < rowFloats; ++at)
        meshRows[axis][at] = between(above[at], above[rowFloats + at], row.share);
    }
    for (int x = 0; x < tile.size.width; ++x) {
      const MeshPlace column(x, tile.size.width);
      warpPixel(tile, Lookup(meshRows[0].data(), column, y, tile.size.height),
                Lookup(meshRows[1].data(), column, x, tile.size.width), result);
      result += tile.channels * tileCases;
    }
  }
}

}  // namespace

void addPictureKernels(CpuKernels& kernels) {
  kernels.add<SamplePictures>([](const SamplePictures& op, CpuContext& context) -> CpuKernel {
    const bool warps = context.inputCount() > 2;
    const Sampling first{op.size(),
                         op.channels(),
                         context.input<uint8_t>(0),
                         context.input<int32_t>(1),
                         warps ? context.input(2) : nullptr,
                         context.output()};
    const auto run = warps ? cpu::vectorised<warpPictures>() : cpu::vectorised<copyPictures>();
    return [first, run, tiles = context.outputType().shape[0], &pool = context.pool()] {
      pool.forEach(tiles, [&](int64_t index, int /*worker*/) {
        Sampling tile = first;
        tile.numbers += index * tileCases;
        if (tile.mesh) tile.mesh += index * 2 * meshSide * meshSide * tileCases;
        tile.result += index * tile.bytes() * tileCases;
        run(tile);
      });
    };
  });
}

}  // namespace kiln::supervised
