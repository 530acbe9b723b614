#include "engine/compile/memory_plan.h"

#include <algorithm>
#include <limits>
#include <map>

#include "engine/base/numbers.h"
#include "engine/tensor/elementwise.h"

namespace kiln {
namespace {

constexpr int none = -1;

/// Whether `writer` may overwrite the value `old`: all other readers are done, and its own reads of each element
/// come just before it writes that element.
bool mayOverwrite(const Schedule& schedule, const Schedule::Step& writer, int old) {
  for (const Schedule::Step& step : schedule.steps) {
    for (int operand = 0; operand < countOf(step.inputs); ++operand) {
      if (step.inputs[operand].value != old || step.stage < writer.stage) continue;
      const auto* op = dynamic_cast<const Elementwise*>(step.op.get());
      if (&step != &writer || !op) return false;
      const Access dense = Access::dense(op->expression().shape);
      for (const Instruction& load : op->expression().code) {
        if (load.kind == Instruction::Kind::Load && load.operand == operand && load.access != dense) return false;
      }
    }
  }
  return true;
}

void placeUpdates(Schedule& schedule, const std::vector<std::shared_ptr<Node>>& updated, MemoryPlan& plan) {
  const int lastStage = schedule.steps.empty() ? 0 : schedule.steps.back().stage;
  std::vector<Schedule::Step> copies;
  for (size_t i = 0; i < updated.size(); ++i) {
    const int fresh = schedule.roots[schedule.roots.size() - updated.size() + i];
    const TensorType& type = updated[i]->types[0];
    if (type.size() == 0) continue;
    const auto old = static_cast<int>(std::ranges::find(schedule.values, updated[i], &Schedule::Value::leaf) -
                                      schedule.values.begin());
    if (old == countOf(schedule.values)) {
      schedule.values.push_back({type, updated[i]});
      plan.slotOf.push_back(countOf(plan.slots));
      plan.slots.push_back({type.bytes(), updated[i]});
    }
    const auto writer = std::ranges::find_if(
        schedule.steps, [&](const Schedule::Step& step) { return std::ranges::count(step.outputs, fresh) > 0; });
    if (mayOverwrite(schedule, *writer, old)) {
      plan.slotOf[fresh] = plan.slotOf[old];
    } else {
      copies.push_back(
          {std::make_shared<Elementwise>(Expression::copyOf(0, type)), {{fresh, type}}, {old}, lastStage + 1});
    }
  }
  schedule.steps.insert(schedule.steps.end(), copies.begin(), copies.end());
}

/// Slots come free only between stages, so that the steps of one stage never have to wait for each other.
void placeTemporaries(const Schedule& schedule, MemoryPlan& plan) {
  std::vector<int> lastStage(schedule.values.size(), 0);
  for (const Schedule::Step& step : schedule.steps) {
    for (const int output : step.outputs) lastStage[output] = step.stage;
    for (const Schedule::Operand& input : step.inputs) lastStage[input.value] = step.stage;
  }
  for (const int root : schedule.roots) lastStage[root] = std::numeric_limits<int>::max();

  std::multimap<int, int> busyUntil;  // Stage to slot.
  std::multimap<int64_t, int> idle;   // Bytes to slot.
  for (const Schedule::Step& step : schedule.steps) {
    for (auto done = busyUntil.begin(); done != busyUntil.end() && done->first < step.stage;
         done = busyUntil.erase(done)) {
      idle.emplace(plan.slots[done->second].bytes, done->second);
    }
    for (const int output : step.outputs) {
      if (plan.slotOf[output] != none) continue;
      const int64_t bytes = schedule.values[output].type.bytes();
      // A much larger slot is left for a value that needs it.
      if (const auto fit = idle.lower_bound(bytes); fit != idle.end() && fit->first <= 4 * bytes) {
        plan.slotOf[output] = fit->second;
        idle.erase(fit);
      } else {
        plan.slotOf[output] = countOf(plan.slots);
        plan.slots.push_back({bytes, nullptr});
      }
      busyUntil.emplace(lastStage[output], plan.slotOf[output]);
    }
  }
}

}  // namespace

int64_t MemoryPlan::totalBytes() const {
  int64_t total = 0;
  for (const Slot& slot : slots) total += slot.bytes;
  return total;
}

MemoryPlan planMemory(Schedule& schedule, const std::vector<std::shared_ptr<Node>>& updated) {
  MemoryPlan plan;
  for (const Schedule::Value& value : schedule.values) {
    const bool ownSlot = value.leaf || value.type.size() == 0;
    plan.slotOf.push_back(ownSlot ? countOf(plan.slots) : none);
    const bool kept = value.leaf && value.leaf->kind != Node::Kind::Input;
    if (ownSlot) plan.slots.push_back({value.type.bytes(), kept ? value.leaf : nullptr});
  }
  placeUpdates(schedule, updated, plan);
  placeTemporaries(schedule, plan);
  return plan;
}

}  // namespace kiln
