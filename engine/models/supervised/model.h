#pragma once

#include <map>
#include <variant>

#include "engine/compile/device.h"
#include "engine/data/schema.h"
#include "engine/io/safetensors.h"
#include "engine/models/supervised/family.h"
#include "engine/models/supervised/net.h"
#include "engine/nn/optimizers.h"

namespace kiln::supervised {

/// Throws InputError, naming what is wrong, unless the file states a sound one.
Architecture architectureOf(const TensorFile& file);

/// A net and the schema of its data. The values of its variables live on a device.
class Model {
 public:
  /// Throws InputError if the two do not suit each other.
  Model(Architecture architecture, data::Schema schema, uint32_t seed);
  /// Also loads its values. Throws InputError, naming what is wrong, unless the file holds a sound model.
  static Model fromFile(const TensorFile& file, Device& device);

  [[nodiscard]] const Architecture& architecture() const { return architecture_; }
  [[nodiscard]] const data::Schema& schema() const { return schema_; }
  [[nodiscard]] const Net& net() const { return *net_; }
  [[nodiscard]] const std::vector<Optimizer::Named>& parameters() const { return parameters_; }
  [[nodiscard]] int64_t parameterCount() const;
  /// The parameters and all other state, by their names in a model file.
  [[nodiscard]] std::map<std::string, Variable> variables() const;
  [[nodiscard]] bool hasGates() const { return net_->hasGates(); }

  [[nodiscard]] TensorFile toFile(Device& device) const;
  void load(const TensorFile& file, Device& device) const;

 private:
  Architecture architecture_;
  data::Schema schema_;
  std::shared_ptr<const Net> net_;
  std::vector<Optimizer::Named> parameters_;
};

}  // namespace kiln::supervised
