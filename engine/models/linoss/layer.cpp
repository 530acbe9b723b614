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

struct Layer::Springs {
  Springs(Method method, int count, Random& random) : a({DType::F32, {count}}), dt(a), g(a) {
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
    : Layer(method, hidden, Springs(method, oscillators, random), random) {}

Layer::Layer(Method method, int hidden, const Springs& springs, Random& random)
    : method_(method),
      a_(springs.a),
      dt_(springs.dt),
      b_(uniformFor(hidden, {a_.size(), hidden, 2}, random)),
      c_(uniformFor(a_.size(), {hidden, a_.size(), 2}, random)),
      d_(drawn({hidden}, [&] { return normal(random); })) {
  if (method == Method::Damped) g_.emplace(springs.g);
}

Layer::Discrete Layer::discretise() const {
  const Tensor step = sigmoid(dt_);
  Tensor pull = square(step) * relu(a_);  // Δ²a
  Tensor slowing = 1 + pull;
  if (g_) {
    slowing = 1 + step * relu(*g_);
    pull = clip(square(step) * a_, square(sqrt(slowing) - 1), square(sqrt(slowing) + 1));
  } else if (method_ == Method::Imex) {
    slowing = ones(a_.shape());
    pull = minimum(pull, 3.99);  // It diverges from 4 on.
  }
  const auto twice = [](const Tensor& x) { return reshape(broadcastTo(x, {2, x.size()}), {-1}); };
  const int64_t hidden = d_.size();
  return {twice(1 / slowing), twice(pull / slowing),
          reshape(transpose(b_, {1, 2, 0}) * (square(step) / slowing), {hidden, -1}),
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
