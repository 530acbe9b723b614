#include "engine/cpu/chain.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "engine/base/numbers.h"
#include "engine/tensor/scalar_function.h"

// The running value is an array of vectors, which targets without a fixed vector size cannot declare.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/cpu/chain.cpp"
#include <hwy/foreach_target.h>  // Includes this file again for each target.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace kiln::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Tag>;
using Kind = Chain::Link::Kind;
constexpr ptrdiff_t lanes = hn::MaxLanes(Tag());
constexpr int vectors = lanes == 16 ? 16 : 8;  // Half of the registers.
using Running = std::array<Vector, vectors>;

template <Kind Operation>
HWY_INLINE Vector combined(Vector a, Vector b) {
  if constexpr (Operation == Kind::Add) return hn::Add(a, b);
  if constexpr (Operation == Kind::Subtract) return hn::Sub(a, b);
  if constexpr (Operation == Kind::Multiply) return hn::Mul(a, b);
  if constexpr (Operation == Kind::Divide) return hn::Div(a, b);
  if constexpr (Operation == Kind::Maximum) return hn::IfThenElse(hn::Or(hn::Gt(a, b), hn::IsNaN(a)), a, b);
  if constexpr (Operation == Kind::Minimum) return hn::IfThenElse(hn::Or(hn::Lt(a, b), hn::IsNaN(a)), a, b);
  if constexpr (Operation == Kind::Negate) return hn::Neg(a);
  if constexpr (Operation == Kind::Sqrt) return hn::Sqrt(a);
  return b;
}

template <Kind Operation>
HWY_INLINE void combine(Running& running, const float* operand, bool uniform, ptrdiff_t first) {
  if (uniform) {
    const Vector shared = hn::LoadU(Tag(), operand);
#pragma GCC unroll 16
    for (int i = 0; i < vectors; ++i) running[i] = combined<Operation>(running[i], shared);
  } else {
#pragma GCC unroll 16
    for (int i = 0; i < vectors; ++i)
      running[i] = combined<Operation>(running[i], hn::LoadU(Tag(), operand + first + i * lanes));
  }
}

void runChain(std::span<const Chain::Link> links, const uint32_t* const* values, int count) {
  Running running;
#pragma GCC unroll 16
  for (int i = 0; i < vectors; ++i) running[i] = hn::Zero(Tag());
  for (ptrdiff_t first = 0; first < count; first += vectors * lanes) {
    for (const Chain::Link& link : links) {
      const auto* operand = reinterpret_cast<const float*>(values[link.operand]);
      switch (link.kind) {
        case Kind::Load: combine<Kind::Load>(running, operand, link.uniform, first); break;
        case Kind::Add: combine<Kind::Add>(running, operand, link.uniform, first); break;
        case Kind::Subtract: combine<Kind::Subtract>(running, operand, link.uniform, first); break;
        case Kind::Multiply: combine<Kind::Multiply>(running, operand, link.uniform, first); break;
        case Kind::Divide: combine<Kind::Divide>(running, operand, link.uniform, first); break;
        case Kind::Maximum: combine<Kind::Maximum>(running, operand, link.uniform, first); break;
        case Kind::Minimum: combine<Kind::Minimum>(running, operand, link.uniform, first); break;
        case Kind::Negate: combine<Kind::Negate>(running, operand, true, first); break;
        case Kind::Sqrt: combine<Kind::Sqrt>(running, operand, true, first); break;
        case Kind::Store:
#pragma GCC unroll 16
          for (int i = 0; i < vectors; ++i)
            hn::StoreU(running[i], Tag(), const_cast<float*>(operand) + first + i * lanes);
      }
    }
  }
}

Chain::Run chainRunOfTarget() { return runChain; }

}  // namespace kiln::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kiln::cpu {
namespace {

using Kind = Chain::Link::Kind;

std::optional<Kind> linkKindOf(const Instruction& instruction) {
  static const std::map<std::string_view, Kind> kinds{
      {"add", Kind::Add},         {"subtract", Kind::Subtract}, {"multiply", Kind::Multiply}, {"divide", Kind::Divide},
      {"maximum", Kind::Maximum}, {"minimum", Kind::Minimum},   {"negate", Kind::Negate},     {"sqrt", Kind::Sqrt}};
  if (instruction.kind != Instruction::Kind::Call || instruction.dtype != DType::F32) return std::nullopt;
  const auto found = kinds.find(scalarFunctions()[instruction.function].name);
  return found == kinds.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

HWY_EXPORT(chainRunOfTarget);

bool Chain::takes(const Instruction& instruction) { return linkKindOf(instruction).has_value(); }

Chain::Chain(const Expression& expression, std::span<const int> members)
    : run_(HWY_DYNAMIC_DISPATCH(chainRunOfTarget)()) {
  const std::vector<bool> uniform = expression.uniformInstructions();
  std::vector<int> readsFromMemory(expression.code.size());
  for (const int result : expression.results) ++readsFromMemory[result];
  for (const Instruction& instruction : expression.code) {
    for (const int argument : instruction.arguments) ++readsFromMemory[argument];
  }
  int held = -1;
  for (const int member : members) {
    const Instruction& instruction = expression.code[member];
    const Kind kind = linkKindOf(instruction).value();
    int first = instruction.arguments.front();
    int second = instruction.arguments.back();
    if ((kind == Kind::Add || kind == Kind::Multiply) && second == held) std::swap(first, second);
    if (first != held)
      links_.push_back({Kind::Load, uniform[first], first});
    else if (--readsFromMemory[held] == 0)
      links_.pop_back();
    links_.push_back({kind, uniform[second], second});
    links_.push_back({Kind::Store, false, member});
    held = member;
  }
}

}  // namespace kiln::cpu
#endif
