#pragma once

#include <optional>

#include "engine/models/linoss/settings.h"
#include "engine/nn/modules.h"

namespace kiln::linoss {

/// Forced oscillators between two linear maps, from and to [steps, ..., hidden] (Rusch and Rus, arXiv:2410.03943;
/// damped: arXiv:2505.12171). Its variables have the names and shapes of the authors' code.
class Layer final : public Module {
 public:
  /// The layer as 2P real oscillators, the real parts before the imaginary ones.
  struct Discrete {
    Tensor retention;  ///< [2P], as `oscillate` takes it.
    Tensor stiffness;
    Tensor in;   ///< [hidden, 2P]
    Tensor out;  ///< [2P, hidden]
  };

  Layer(Method method, int hidden, int oscillators, Random& random);
  [[nodiscard]] Discrete discretise() const;
  Tensor operator()(const Tensor& u, Pass& pass) const override;
  void visit(const Visitor& visitor) const override;

 private:
  struct Initial;
  Layer(Method method, int hidden, const Initial& initial, Random& random);

  Method method_;
  Variable a_, dt_, b_, c_, d_;
  std::optional<Variable> g_;
};

}  // namespace kiln::linoss
