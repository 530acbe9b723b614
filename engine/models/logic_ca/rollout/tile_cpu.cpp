#include "engine/models/logic_ca/rollout/tile_cpu.h"

#include <algorithm>

// Rows are arrays of vectors, which targets without a fixed vector size cannot declare.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/models/logic_ca/rollout/tile_cpu.cpp"
#include <hwy/foreach_target.h>  // Includes this file again for each target.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace kiln::logic_ca::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, maxTileCells / maxTileVectors>;
using Vector = hn::Vec<Tag>;
constexpr ptrdiff_t lanes = hn::MaxLanes(Tag());

#if HWY_TARGET != HWY_SCALAR
template <class Part>
HWY_INLINE void addQuads(float* sums, Part part, hn::Vec<Part> quads) {
  if constexpr (hn::MaxLanes(Part()) == 4) {
    hn::Store(hn::Add(hn::Load(part, sums), quads), part, sums);
  } else {
    const hn::Half<Part> half;
    addQuads(sums, half, hn::Add(hn::LowerHalf(half, quads), hn::UpperHalf(half, quads)));
  }
}
#endif

/// Adds four vectors' totals to a gate's sums.
HWY_INLINE void accumulate(float* sums, Vector s0, Vector s1, Vector s2, Vector s3) {
#if HWY_TARGET == HWY_SCALAR
  for (const Vector sum : {s0, s1, s2, s3}) *sums++ += hn::GetLane(sum);
#else
  const Tag tag;
  const hn::Repartition<uint64_t, Tag> pairs;
  const auto low = hn::BitCast(pairs, hn::Add(hn::InterleaveLower(tag, s0, s1), hn::InterleaveUpper(tag, s0, s1)));
  const auto high = hn::BitCast(pairs, hn::Add(hn::InterleaveLower(tag, s2, s3), hn::InterleaveUpper(tag, s2, s3)));
  const Vector quads = hn::Add(hn::BitCast(tag, hn::InterleaveLower(pairs, low, high)),
                               hn::BitCast(tag, hn::InterleaveUpper(pairs, low, high)));
  addQuads(sums, tag, quads);
#endif
}

/// Has a value computed here. GCC would put off a chain of additions until its end, and spill all their terms.
HWY_INLINE void settle([[maybe_unused]] Vector& value) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSSE3
  asm volatile("" : "+v"(value.raw));
#endif
}

/// The passes over rows of `Vectors` vectors.
template <int Vectors>
struct Passes {
  static constexpr ptrdiff_t row = Vectors * lanes;
  using Row = std::array<Vector, Vectors>;

  static HWY_INLINE Row load(const float* from) {
    Row values;
    for (int i = 0; i < Vectors; ++i) values[i] = hn::Load(Tag(), from + i * lanes);
    return values;
  }

  static HWY_INLINE void store(const Row& values, float* to, bool add) {
    if (add) {
      for (int i = 0; i < Vectors; ++i)
        hn::Store(hn::Add(values[i], hn::Load(Tag(), to + i * lanes)), Tag(), to + i * lanes);
    } else {
      for (int i = 0; i < Vectors; ++i) hn::Store(values[i], Tag(), to + i * lanes);
    }
  }

  static HWY_INLINE Row zeros() {
    Row values;
    for (int i = 0; i < Vectors; ++i) values[i] = hn::Zero(Tag());
    return values;
  }

  static HWY_INLINE void forwardLayer(const Tile& tile, const std::vector<TileProgram::Gate>& gates,
                                      const TileProgram::Layer& layer, const float* in, float* out) {
    const TileProgram::Gate* gate = gates.data() + layer.begin;
    const TileProgram::Gate* end = gate + layer.width;
    const float* c = tile.coefficients + 4 * ptrdiff_t{layer.begin};
    for (Row a = zeros(); gate != end; ++gate, c += 4) {
      if (gate->startsTrail) a = load(in + gate->a * row);
      const Row b = load(in + gate->b * row);
      const Vector c0 = hn::Set(Tag(), c[0]), c1 = hn::Set(Tag(), c[1]), c2 = hn::Set(Tag(), c[2]),
                   c3 = hn::Set(Tag(), c[3]);
      Row result;
      for (int i = 0; i < Vectors; ++i) {
        result[i] = hn::MulAdd(hn::MulAdd(c3, b[i], c1), a[i], hn::MulAdd(c2, b[i], c0));
        a[i] = b[i];
      }
      store(result, out + gate->out * row, false);
    }
  }

  template <bool Magnitudes>
  static HWY_INLINE void backwardLayer(const Tile& tile, const TileProgram::Layer& layer, const float* in,
                                       const float* outGradient, float* inGradient) {
    for (const int input : layer.unread) store(zeros(), inGradient + input * row, false);
    const TileProgram::Gate* values = tile.program->gates.data() + layer.begin;
    const TileProgram::Gate* gate = tile.program->gradientGates.data() + layer.begin;
    const TileProgram::Gate* end = gate + layer.width;
    const float* c = tile.coefficients + 4 * ptrdiff_t{layer.begin};
    float* sums = tile.sums + 4 * ptrdiff_t{layer.begin};
    // With AVX2's 16 registers, there is room for the carried gradient but not for the shared input too.
    for (Row carried = zeros(); gate != end; ++gate, ++values, c += 4, sums += 4) {
      const float* aRow = in + values->a * row;
      const float* bRow = in + values->b * row;
      const float* gRow = outGradient + gate->out * row;
      float* toA = inGradient + gate->a * row;
      if (gate->startsTrail) carried = zeros();
      if (gate->addsToA) {
        for (int i = 0; i < Vectors; ++i) carried[i] = hn::Add(carried[i], hn::Load(Tag(), toA + i * lanes));
      }
      const Vector c1 = hn::Set(Tag(), c[1]), c2 = hn::Set(Tag(), c[2]), c3 = hn::Set(Tag(), c[3]);
      Vector s0 = hn::Zero(Tag()), s1 = s0, s2 = s0, s3 = s0;
      for (int i = 0; i < Vectors; ++i) {
        const Vector b = hn::Load(Tag(), bRow + i * lanes);
        const Vector g = hn::Load(Tag(), gRow + i * lanes);
        const Vector ga = hn::Mul(g, hn::Load(Tag(), aRow + i * lanes));
        const Vector gb = hn::Mul(g, b);
        hn::Store(hn::MulAdd(c3, gb, hn::MulAdd(c1, g, carried[i])), Tag(), toA + i * lanes);
        carried[i] = hn::MulAdd(c3, ga, hn::Mul(c2, g));
        s0 = i == 0 ? term<Magnitudes>(g) : hn::Add(s0, term<Magnitudes>(g));
        s1 = i == 0 ? term<Magnitudes>(ga) : hn::Add(s1, term<Magnitudes>(ga));
        s2 = i == 0 ? term<Magnitudes>(gb) : hn::Add(s2, term<Magnitudes>(gb));
        s3 = hn::MulAdd(term<Magnitudes>(ga), term<Magnitudes>(b), s3);
        settle(s1);
        settle(s2);
      }
      if (gate->endsTrail) store(carried, inGradient + gate->b * row, gate->addsToB);
      accumulate(sums, s0, s1, s2, s3);
    }
  }

  template <bool Magnitudes>
  static HWY_INLINE Vector term(Vector value) {
    return Magnitudes ? hn::Abs(value) : value;
  }

  /// Runs all of a kernel but its last layer, and returns that layer's inputs.
  static HWY_INLINE const float* hiddenLayers(const Tile& tile, const TileProgram::Layer* layers, const float* in) {
    float* out = tile.kernelValues;
    for (int depth = 0; depth + 1 < tile.program->perceiveDepth; ++depth) {
      forwardLayer(tile, tile.program->gates, layers[depth], in, out);
      in = out;
      out += layers[depth].width * row;
    }
    return in;
  }

  static void perceive(const Tile& tile) {
    const TileProgram& program = *tile.program;
    const ptrdiff_t perChannel = program.updateInputs / program.channels - 1;
    for (ptrdiff_t channel = 0; channel < program.channels; ++channel) {
      const float* neighbours = tile.neighbours + channel * neighbourhood * row;
      store(load(neighbours + centre * row), tile.updateValues + channel * row, false);
      float* out = tile.updateValues + (program.channels + channel * perChannel) * row;
      for (ptrdiff_t kernel = 0; kernel < program.kernels; ++kernel) {
        const TileProgram::Layer* layers = &program.perceive[kernel * program.perceiveDepth];
        forwardLayer(tile, tile.program->gates, layers[program.perceiveDepth - 1],
                     hiddenLayers(tile, layers, neighbours), out);
      }
    }
  }

  static void forward(const Tile& tile) {
    perceive(tile);
    const TileProgram& program = *tile.program;
    for (const TileProgram::Layer& layer : program.update) {
      forwardLayer(tile, program.valueGates, layer, tile.updateValues,
                   &layer == &program.update.back() ? tile.result : tile.updateValues);
    }
  }

  template <bool Magnitudes>
  static void perceiveBackward(const Tile& tile, const float* gradient, float* spare) {
    const TileProgram& program = *tile.program;
    const ptrdiff_t perChannel = program.updateInputs / program.channels - 1;
    const ptrdiff_t stretch = program.widest * row;
    float* third = tile.exchange + 2 * stretch;
    float* gathered = third + stretch;
    for (ptrdiff_t channel = 0; channel < program.channels; ++channel) {
      float* neighbours = tile.neighbours + channel * neighbourhood * row;
      for (ptrdiff_t j = 0; j < neighbourhood; ++j)
        store(j == centre ? load(gradient + channel * row) : zeros(), gathered + j * row, false);
      for (ptrdiff_t kernel = 0; kernel < program.kernels; ++kernel) {
        const TileProgram::Layer* layers = &program.perceive[kernel * program.perceiveDepth];
        const float* in = hiddenLayers(tile, layers, neighbours);
        const float* outGradient = gradient + (program.channels + channel * perChannel) * row;
        for (int depth = program.perceiveDepth - 1; depth >= 0; --depth) {
          float* inGradient = depth == 0 ? gathered : depth % 2 == 0 ? spare : third;
          backwardLayer<Magnitudes>(tile, layers[depth], in, outGradient, inGradient);
          outGradient = inGradient;
          in = depth >= 2 ? in - layers[depth - 2].width * row : neighbours;
        }
      }
      for (ptrdiff_t j = 0; j < neighbourhood; ++j) store(load(gathered + j * row), neighbours + j * row, false);
    }
  }

  template <bool Magnitudes>
  static void backward(const Tile& tile) {
    perceive(tile);
    const TileProgram& program = *tile.program;
    const auto inputsOf = [&](size_t index) {
      return index == 0 ? program.updateInputs : program.update[index - 1].width;
    };
    float* in = tile.updateValues;
    for (size_t index = 0; index + 1 < program.update.size(); ++index) {
      forwardLayer(tile, program.gates, program.update[index], in, in + inputsOf(index) * row);
      in += inputsOf(index) * row;
    }
    const float* outGradient = tile.result;
    float* between = tile.exchange + (3 * program.widest + neighbourhood) * row;
    for (size_t index = program.update.size(); index-- > 0;) {
      float* inGradient = index == 0 ? tile.exchange : between;
      backwardLayer<Magnitudes>(tile, program.update[index], in, outGradient, inGradient);
      outGradient = inGradient;
      if (index > 0) in -= inputsOf(index - 1) * row;
    }
    perceiveBackward<Magnitudes>(tile, outGradient, tile.exchange + program.widest * row);
  }
};

TileKernels kernelsOfTarget() {
  return {
      hwy::TargetName(HWY_TARGET),
      lanes,
      {Passes<1>::forward, Passes<2>::forward, Passes<3>::forward, Passes<4>::forward},
      {Passes<1>::backward<false>, Passes<2>::backward<false>, Passes<3>::backward<false>, Passes<4>::backward<false>},
      {Passes<1>::backward<true>, Passes<2>::backward<true>, Passes<3>::backward<true>, Passes<4>::backward<true>}};
}

}  // namespace kiln::logic_ca::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kiln::logic_ca {

HWY_EXPORT(kernelsOfTarget);

TileKernels tileKernels() { return HWY_DYNAMIC_DISPATCH(kernelsOfTarget)(); }

}  // namespace kiln::logic_ca
#endif
