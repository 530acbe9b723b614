#include "engine/circuit/bit_planes.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "engine/base/numbers.h"
#include "engine/cpu/vectorise.h"

namespace kiln {
namespace {

void drawWords(Random& random, uint64_t* __restrict words, int count) {
  Random local = random;
  for (int i = 0; i < count; ++i) words[i] = local.word();
  random = local;
}

}  // namespace

BitPlanes::BitPlanes(int planes, int64_t cells)
    : planes_(planes), cells_(cells), words_(ceilDiv(cells, 64)), bits_(planes * words_) {}

BitPlanes::BitPlanes(const Array& values)
    : BitPlanes(static_cast<int>(values.shape().at(0)), values.size() / values.shape().at(0)) {
  const std::span<const float> floats = values.floats();
  for (int index = 0; index < planes_; ++index) {
    for (int64_t cell = 0; cell < cells_; ++cell) {
      if (floats[index * cells_ + cell] > 0.5F) set(index, cell);
    }
  }
}

BitPlanes::BitPlanes(const Array& packed, int64_t cells) : BitPlanes(static_cast<int>(packed.shape().at(0)), cells) {
  std::copy_n(packed.bytes().begin(), std::min(packed.bytes().size(), 8 * bits_.size()),
              std::as_writable_bytes(std::span(bits_)).begin());
}

Array BitPlanes::packed() const {
  Array words({DType::I32, {planes_, 2 * words_}});
  std::ranges::copy(std::as_bytes(std::span(bits_)), words.bytes().begin());
  return words;
}

BitPlanes BitPlanes::random(int planes, int64_t cells, double probability, Random& random) {
  constexpr int places = 16;
  const auto fraction = static_cast<uint32_t>(std::lround(probability * (1 << places)));
  BitPlanes result(planes, cells);
  constexpr size_t together = 64;
  std::array<uint64_t, together * places> coins{};
  const auto draw = cpu::vectorised<drawWords>();
  const int lowest = std::min(std::countr_zero(fraction), places);
  for (size_t first = 0; first < result.bits_.size(); first += together) {
    const auto words = std::span(result.bits_).subspan(first, std::min(together, result.bits_.size() - first));
    draw(random, coins.data(), countOf(words) * (places - lowest));
    const uint64_t* coin = coins.data();
    for (uint64_t& word : words) {
      uint64_t bits = fraction >> places != 0 ? ~uint64_t{0} : 0;
      // From the last binary place up: OR with a fair coin takes p to (1 + p) / 2, and AND takes it to p / 2.
      for (int place = lowest; place < places; ++place, ++coin)
        bits = (fraction >> place & 1U) != 0 ? bits | *coin : bits & *coin;
      word = bits;
    }
  }
  result.clearPadding();
  return result;
}

void BitPlanes::clearPadding() {
  if (cells_ % 64 == 0) return;
  for (int index = 0; index < planes_; ++index) plane(index).back() &= (uint64_t{1} << cells_ % 64) - 1;
}

std::vector<float> BitPlanes::toFloats(int count) const {
  std::vector<float> floats(count * cells_);
  for (int index = 0; index < count; ++index) {
    for (int64_t cell = 0; cell < cells_; ++cell) floats[index * cells_ + cell] = get(index, cell) ? 1 : 0;
  }
  return floats;
}

int64_t BitPlanes::differences(const BitPlanes& other) const {
  int64_t count = 0;
  for (size_t word = 0; word < other.bits_.size(); ++word) count += std::popcount(bits_[word] ^ other.bits_[word]);
  return count;
}

}  // namespace kiln
