#include "engine/tensor/scalar_function.h"

#include <algorithm>

#include "engine/base/numbers.h"
#include "engine/tensor/elementwise.h"
#include "engine/tensor/graph.h"
#include "engine/tensor/layout.h"
#include "engine/tensor/scalar_table.h"

namespace kiln {
namespace {

template <class T>
constexpr DType dtypeOf = std::is_same_v<T, float> ? DType::F32 : DType::I32;

template <class Body, size_t... Position>
ScalarFunction erase(const scalar_table::Row<Body>& row, std::index_sequence<Position...> /*positions*/) {
  using Signature = scalar_table::Signature<Body>;
  using Parameters = typename Signature::Parameters;
  return {row.name,
          {dtypeOf<std::tuple_element_t<Position, Parameters>>...},
          dtypeOf<typename Signature::Result>,
          row.glsl,
          row.derivative,
          [](const std::array<uint32_t, maxArity>& bits) {
            return std::bit_cast<uint32_t>(
                Body{}(std::bit_cast<std::tuple_element_t<Position, Parameters>>(bits[Position])...));
          }};
}

template <class Body>
ScalarFunction erase(const scalar_table::Row<Body>& row) {
  return erase(row, std::make_index_sequence<scalar_table::Signature<Body>::arity>());
}

bool accepts(const ScalarFunction& function, const std::vector<Tensor>& arguments) {
  return std::ranges::equal(function.parameters, arguments, [](DType parameter, const Tensor& argument) {
    return parameter == DType::F32 || argument.dtype() == DType::I32;
  });
}

}  // namespace

std::span<const ScalarFunction> scalarFunctions() {
  static const auto functions =
      std::apply([](const auto&... row) { return std::array{erase(row)...}; }, scalar_table::rows);
  return functions;
}

Tensor callScalar(std::string_view name, std::vector<Tensor> arguments) {
  const auto functions = scalarFunctions();
  const auto function = std::ranges::find_if(functions, [&](const ScalarFunction& candidate) {
    return candidate.name == name && accepts(candidate, arguments);
  });
  if (function == functions.end()) failOp(name, arguments, "is not defined for these types");

  Expression expression(broadcastShape(name, arguments));
  std::vector<int> loads;
  for (int i = 0; i < countOf(arguments); ++i) {
    arguments[i] = broadcastTo(cast(arguments[i], function->parameters[i]), expression.shape);
    loads.push_back(expression.add(Instruction::load(i, arguments[i].dtype(), Access::dense(expression.shape))));
  }
  expression.results = {expression.add(Instruction::call(static_cast<int>(function - functions.begin()), loads))};
  return makeOp<Elementwise>(std::move(arguments), std::move(expression));
}

}  // namespace kiln
