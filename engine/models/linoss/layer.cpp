#include "engine/models/linoss/layer.h"

#include <cmath>
#include <numbers>

#include "engine/models/linoss/oscillator.h"

namespace kiln::linoss {
namespace {

float normal(Random& random) {
  const float radius = std::sqrt(-2 * std::log(1 - random.uniform()));
  return radius * std::cos(2 * std::numbers::pi_v<float> * random.uniform());
}

template <class Draw>
Variable drawn(const Shape& shape, const Draw& draw) {
  Array values({DType::F32, shape});
  for (float& value : values.floats()) value = draw();
  return Variable(std::move(values));
}

Variable uniformFor(int64_t inputs, const Shape& shape, Random& random) {
  return drawn(shape, [&] { return random.uniform(-1, 1) / std::sqrt(static_cast<float>(inputs)); });
}

}  // namespace

/// The first values of the parameters A, dt and G.
struct Layer::Initial {
  Initial(Method method, int count, Random& random) : a({DType::F32, {count}}), dt(a), g(a) {
    for (int i = 0; i < count; ++i) {
      a.floats()[i] = random.uniform();
      dt.floats()[i] = method == Method::Damped ? normal(random) / 2 : random.uniform();
      if (method != Method::Damped) continue;
      // An eigenvalue is drawn from a ring, and the parameters follow from it.
      const float step = 1 / (1 + std::exp(-dt.floats()[i]));
      const float square = random.uniform(0.81F, 1);
      const float angle = random.uniform(0, std::numbers::pi_v<float>);
      g.floats()[i] = (1 - square) / (step * square);
      a.floats()[i] = (1 + square - 2 * std::sqrt(square) * std::cos(angle)) / (step * step * square);
    }
  }
  Array a, dt, g;
};

Layer::Layer(Method method, int hidden, int oscillators, Random& random)
    : Layer(method, hidden, Initial(method, oscillators, random), random) {}

Layer::Layer(Method method, int hidden, const Initial& initial, Random& random)
    : method_(method),
      a_(initial.a),
      dt_(initial.dt),
      b_(uniformFor(hidden, {a_.size(), hidden, 2}, random)),
      c_(uniformFor(a_.size(), {hidden, a_.size(), 2}, random)),
      d_(drawn({hidden}, [&] { return normal(random); })) {
  if (method == Method::Damped) g_.emplace(initial.g);
}

// With the paper's step Δ, stiffness A and damping G, an oscillator's velocity z and position y follow
//   zₙ = (zₙ₋₁ + Δ·(B·uₙ − A·yₙ₋₁)) / S      yₙ = yₙ₋₁ + Δ·zₙ
// where S is 1 + Δ²A for the implicit method, 1 for IMEX, and 1 + ΔG for the damped one.
Layer::Discrete Layer::discretise() const {
  const Tensor delta = sigmoid(dt_);
  Tensor deltaSquaredA = square(delta) * relu(a_);
  Tensor s = 1 + deltaSquaredA;
  if (g_) {
    s = 1 + delta * relu(*g_);
    // Within these bounds the eigenvalues stay a conjugate pair inside the unit circle.
    deltaSquaredA = clip(square(delta) * a_, square(sqrt(s) - 1), square(sqrt(s) + 1));
  } else if (method_ == Method::Imex) {
    s = ones(a_.shape());
    deltaSquaredA = minimum(deltaSquaredA, 3.99);  // It diverges from 4 on.
  }
  // The real and the imaginary parts are two real recurrences with the same coefficients.
  const auto twice = [](const Tensor& x) { return reshape(broadcastTo(x, {2, x.size()}), {-1}); };
  const int64_t hidden = d_.size();
  return {twice(1 / s), twice(deltaSquaredA / s), reshape(transpose(b_, {1, 2, 0}) * (square(delta) / s), {hidden, -1}),
          reshape(transpose(c_ * constant(Array({2}, {1, -1})), {2, 1, 0}), {-1, hidden})};
}

Tensor Layer::operator()(const Tensor& u, Pass& /*pass*/) const {
  const Discrete system = discretise();
  return matmul(oscillate(system.retention, system.stiffness, matmul(u, system.in)), system.out) + d_ * u;
}

void Layer::visit(const Visitor& visitor) const {
  for (const auto& [name, variable] : {std::pair{"A", a_}, {"dt", dt_}, {"B", b_}, {"C", c_}, {"D", d_}})
    visitor(name, variable, Role::Parameter);
  if (g_) visitor("G", *g_, Role::Parameter);
}

}  // namespace kiln::linoss
