#include "engine/train/mending.h"

#include <fmt/format.h>

#include <limits>

#include "engine/base/text.h"

namespace kiln {

bool Mending::isStatedIn(const TensorFile& model) { return model.metadata.contains("mended_gates"); }

Mending Mending::of(const TensorFile& model) {
  if (!isStatedIn(model)) return {};
  const int gates = model.integer("mended_gates", 0, std::numeric_limits<int>::max());
  return {gates, gates > 0 ? model.number("unmended_score") : 0};
}

void Mending::storeIn(TensorFile& model) const {
  model.metadata["mended_gates"] = std::to_string(gates);
  if (gates > 0) model.metadata["unmended_score"] = fmt::format("{}", unmendedScore);
}

std::string Mending::text() const {
  if (gates == 0) return {};
  return fmt::format("mended with {}; as trained, {:.3g} wrong", counted(gates, "gate"), unmendedScore);
}

}  // namespace kiln
