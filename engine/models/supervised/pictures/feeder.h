#pragma once

#include "engine/compile/device.h"
#include "engine/data/schema.h"
#include "engine/tensor/ops.h"

namespace kiln::supervised {

/// Keeps pictures on a device as bytes, from which a program takes its batch. If they are too many for that, each
/// batch is uploaded.
class PictureFeeder {
 public:
  /// The cases must outlive it.
  PictureFeeder(const data::Cases& cases, int batch, int64_t residentBytes);

  /// [tiles, pixels × features, tileCases], changed at random as far as the augmentation allows.
  [[nodiscard]] Tensor features(const data::Schema& schema, const data::Augmentation& augmentation,
                                const RandomKey& key) const;
  /// With too few indices, the last is repeated.
  void put(Program& program, std::span<const int> indices);

 private:
  const data::Cases& cases_;
  Input numbers_;
  Array hostNumbers_;
  std::optional<Input> streamed_;  // The table, unless it is resident.
  Array hostStreamed_;
  Tensor table_;
};

}  // namespace kiln::supervised
