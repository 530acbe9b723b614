#pragma once

#include "engine/models/family.h"
#include "engine/models/supervised/net.h"

namespace kiln::supervised {

/// A family that learns from data. It has only to make its net and say how large that is.
class Family : public ModelFamily {
 public:
  [[nodiscard]] virtual data::Form formOf(const OwnSettings& model) const = 0;
  /// Roughly, and without making the net.
  [[nodiscard]] virtual double parametersFor(const OwnSettings& model, const data::Schema& schema) const = 0;
  /// Roughly the floats that the layers make of one case.
  [[nodiscard]] virtual int64_t activationsFor(const OwnSettings& model, const data::Schema& schema,
                                               int length) const = 0;
  /// Roughly the multiplications of one case.
  [[nodiscard]] virtual double multiplicationsFor(const OwnSettings& model, const data::Schema& schema) const {
    return parametersFor(model, schema) * schema.length;
  }
  /// Throws InputError if the settings do not suit the data.
  [[nodiscard]] virtual std::shared_ptr<const Net> makeNet(const OwnSettings& model, const data::Schema& schema,
                                                           Random& random) const = 0;

  [[nodiscard]] Material read(const Setup& setup) const final;
  [[nodiscard]] Workload stepCost(const Setup& setup, const Material& material) const final;
  [[nodiscard]] Assessment assess(const Setup& setup, const Material& material) const override;
  [[nodiscard]] std::unique_ptr<Task> makeTask(const Setup& setup, const Material& material, Device device,
                                               const TensorFile* stored) const final;
  [[nodiscard]] Verdict diagnose(const Evidence& evidence) const final;

 protected:
  /// With the training settings that suit data.
  [[nodiscard]] Setup setupOf(OwnSettings model, data::Example example, int batch, double rate) const;
  /// The last block of a stack.
  static Stack::Block outputBlock(std::string name, const data::Schema* schema);
};

/// A family and its settings.
struct Architecture {
  /// The setup must learn from data.
  explicit Architecture(const Setup& setup)
      : family(&dynamic_cast<const Family&>(*setup.family)), settings(setup.model) {}

  [[nodiscard]] data::Form form() const { return family->formOf(settings); }
  /// Roughly the floats that one case takes on its way through.
  [[nodiscard]] int64_t activations(const data::Schema& schema, int length) const {
    return int64_t{length} * schema.features() * 2 + family->activationsFor(settings, schema, length);
  }

  const Family* family;
  OwnSettings settings;
};

}  // namespace kiln::supervised
