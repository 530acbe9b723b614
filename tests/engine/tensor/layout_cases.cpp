#include "tests/engine/tensor/op_cases.h"

namespace kiln::test {
namespace {

int64_t wrapped(double index, int64_t length) { return static_cast<int64_t>(index) + (index < 0 ? length : 0); }

void addScatterCase(std::vector<OpCase>& cases, int64_t length, int64_t count) {
  const auto bound = static_cast<float>(length);
  cases.push_back(
      {"scatterAdd of " + std::to_string(count),
       {{{2, length, 3}}, integers({count}, -bound, bound), {{2, count, 3}}},
       [](Tensors x) { return scatterAdd(x[0], x[1], x[2], 1); },
       [=](Plains x) {
         Plain result = x[0];
         for (int64_t at = 0; at < 2 * count * 3; ++at)
           result.values[(at / 3 / count * length + wrapped(x[1].values[at / 3 % count], length)) * 3 + at % 3] +=
               x[2].values[at];
         return result;
       }});
}

}  // namespace

void addLayoutCases(std::vector<OpCase>& cases) {
  const auto layout = [&](const std::string& name, std::vector<Operand> operands, const Shape& result,
                          std::function<Tensor(Tensors)> build,
                          const std::function<double(Plains, const Index&)>& plain) {
    cases.push_back({name, std::move(operands), std::move(build),
                     [=](Plains x) { return Plain(result, [&](const Index& i) { return plain(x, i); }); }});
  };
  const Operand cube{{3, 5, 7}};
  layout(
      "reshape", {cube}, {21, 5}, [](Tensors x) { return reshape(x[0], {-1, 5}); },
      [](Plains x, const Index& i) { return x[0].values[i[0] * 5 + i[1]]; });
  layout(
      "transpose", {cube}, {7, 3, 5}, [](Tensors x) { return transpose(x[0], {-1, 0, 1}); },
      [](Plains x, const Index& i) { return x[0][{i[1], i[2], i[0]}]; });
  layout(
      "reshaped transpose", {{{37, 41}}}, {37 * 41}, [](Tensors x) { return reshape(transpose(x[0]), {-1}); },
      [](Plains x, const Index& i) { return x[0][{i[0] % 37, i[0] / 37}]; });
  layout(
      "broadcastTo", {{{3, 1}}}, {2, 3, 5}, [](Tensors x) { return broadcastTo(x[0], {2, 3, 5}); },
      [](Plains x, const Index& i) { return x[0][i]; });
  layout(
      "slice", {cube}, {3, 5, 3}, [](Tensors x) { return slice(x[0], -1, 1, 99, 2); },
      [](Plains x, const Index& i) { return x[0][with(i, 2, 1 + 2 * i[2])]; });
  layout(
      "slice backward", {cube}, {3, 2, 7}, [](Tensors x) { return slice(x[0], 1, -2, std::nullopt, -3); },
      [](Plains x, const Index& i) { return x[0][with(i, 1, 3 - 3 * i[1])]; });
  layout(
      "slice to nothing", {cube}, {3, 0, 7}, [](Tensors x) { return slice(x[0], 1, 4, 2); },
      [](Plains, const Index&) { return 0.0; });
  layout(
      "select", {cube}, {3, 7}, [](Tensors x) { return select(x[0], 1, -1); },
      [](Plains x, const Index& i) { return x[0][{i[0], 4, i[1]}]; });
  layout(
      "flip", {cube}, {3, 5, 7}, [](Tensors x) { return flip(x[0], 0); },
      [](Plains x, const Index& i) { return x[0][with(i, 0, 2 - i[0])]; });
  layout(
      "pad", {cube}, {3, 8, 7}, [](Tensors x) { return pad(x[0], 1, 2, 1, 9); },
      [](Plains x, const Index& i) { return i[1] < 2 || i[1] == 7 ? 9 : x[0][with(i, 1, i[1] - 2)]; });
  layout(
      "roll", {cube}, {3, 5, 7}, [](Tensors x) { return roll(roll(x[0], 9, 2), -1, 1); },
      [](Plains x, const Index& i) { return x[0][{i[0], (i[1] + 1) % 5, (i[2] + 5) % 7}]; });
  layout(
      "concatenate", {cube, {{3, 0, 7}}, integers({3, 2, 7}, 0, 9)}, {3, 7, 7},
      [](Tensors x) { return concatenate(x, 1); },
      [](Plains x, const Index& i) { return i[1] < 5 ? x[0][i] : x[2][with(i, 1, i[1] - 5)]; });
  layout(
      "stack of many", std::vector<Operand>(19, {{3}}), {3, 19}, [](Tensors x) { return stack(x, -1); },
      [](Plains x, const Index& i) { return x[i[1]][{i[0]}]; });
  layout(
      "gather", {cube, integers({2, 4}, -5, 5)}, {3, 2, 4, 7}, [](Tensors x) { return gather(x[0], x[1], 1); },
      [](Plains x, const Index& i) { return x[0][{i[0], wrapped(x[1][{i[1], i[2]}], 5), i[3]}]; });
  layout(
      "gatherAlongAxis", {cube, integers({3, 2, 7}, -5, 5)}, {3, 2, 7},
      [](Tensors x) { return gatherAlongAxis(x[0], x[1], 1); },
      [](Plains x, const Index& i) { return x[0][with(i, 1, wrapped(x[1][i], 5))]; });
  addScatterCase(cases, 5, 1);
  addScatterCase(cases, 11, 17);
  addScatterCase(cases, 3, 1001);
}

}  // namespace kiln::test
