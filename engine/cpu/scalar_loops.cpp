#include "engine/cpu/scalar_loops.h"

#include "engine/cpu/vectorise.h"
#include "engine/tensor/scalar_table.h"

namespace kiln::cpu {
namespace {

using Row = Interpreter::Row;

template <class Body>
void applyToEach(Row* __restrict result, const Row* a, [[maybe_unused]] const Row* b, [[maybe_unused]] const Row* c,
                 int count) {
  using Signature = scalar_table::Signature<Body>;
  const auto read = []<size_t Position>(std::in_place_index_t<Position>, Row bits) {
    return std::bit_cast<std::tuple_element_t<Position, typename Signature::Parameters>>(bits);
  };
  for (int i = 0; i < count; ++i) {
    const auto first = read(std::in_place_index<0>, a[i]);
    if constexpr (Signature::arity == 1) {
      result[i] = std::bit_cast<Row>(Body{}(first));
    } else if constexpr (Signature::arity == 2) {
      result[i] = std::bit_cast<Row>(Body{}(first, read(std::in_place_index<1>, b[i])));
    } else {
      result[i] =
          std::bit_cast<Row>(Body{}(first, read(std::in_place_index<1>, b[i]), read(std::in_place_index<2>, c[i])));
    }
  }
}

template <class Body>
void loop(Row* result, const Row* a, const Row* b, const Row* c, Interpreter::Strides strides, int count) {
  constexpr int stretch = Interpreter::stretch;
  for (; count >= stretch; count -= stretch, result += stretch, a += strides[0], b += strides[1], c += strides[2])
    applyToEach<Body>(result, a, b, c, stretch);
  applyToEach<Body>(result, a, b, c, count);
}

}  // namespace

Interpreter::Loop scalarLoop(int function) {
  static constexpr auto choosers = std::apply(
      []<class... Body>(const scalar_table::Row<Body>&...) {
        return std::array<Interpreter::Loop (*)(), sizeof...(Body)>{&vectorised<loop<Body>>...};
      },
      scalar_table::rows);
  return choosers.at(function)();
}

}  // namespace kiln::cpu
