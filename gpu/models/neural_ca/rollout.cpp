#include "engine/models/neural_ca/rollout/rollout.h"

#include "engine/base/numbers.h"
#include "gpu/kernel.h"
#include "gpu/models/neural_ca/neural_cells.glsl.h"
#include "gpu/models/neural_ca/neural_clear.glsl.h"
#include "gpu/models/neural_ca/neural_gather.glsl.h"
#include "gpu/models/neural_ca/neural_list.glsl.h"
#include "gpu/models/neural_ca/neural_network.glsl.h"
#include "gpu/models/neural_ca/neural_reverse.glsl.h"
#include "gpu/models/neural_ca/neural_sum.glsl.h"
#include "gpu/models/neural_ca/neural_survey.glsl.h"
#include "gpu/models/neural_ca/neural_update.glsl.h"
#include "gpu/vulkan_backend.h"

namespace kiln::gpu {
namespace {

using neural_ca::RolloutShape;

/// A step forward is two dispatches: one over all cells, and one over a list of those that compute. A step back is one.
class NeuralRollout {
 public:
  NeuralRollout(const RolloutShape& shape, VulkanContext& context)
      : context_(context), shape_(shape), cells_(shape.grid.cells()), threads_(context.limits().workgroupSize) {
    const int bytesOfACell = 4 * (shape.inputs() + shape.hidden + shape.channels + 13);
    while (block_ > 4 && block_ * bytesOfACell > context.limits().sharedBytes) block_ /= 2;
    if (block_ * bytesOfACell > context.limits().sharedBytes)
      throw Error("this GPU has no room for so many hidden units; use fewer, or the CPU");
    shares_ = std::min<int64_t>(ceilDiv(cells_, block_), 256);
    updaters_ = std::clamp(ceilDiv(cells_, 4 * block_), shares_, ceilDiv(cells_, block_));
    common_ = defines({{"BATCH", shape.grid.batch},
                       {"HEIGHT", shape.grid.height},
                       {"WIDTH", shape.grid.width},
                       {"WRAPS", shape.grid.boundary == Boundary::Periodic},
                       {"CHANNELS", shape.channels},
                       {"FILTERS", shape.dynamics.filters()},
                       {"HIDDEN", shape.hidden},
                       {"CELLS_DIE", shape.dynamics.cellsDie},
                       {"KEEPS_TAPE", shape.keepsTape},
                       {"BLOCK", block_},
                       {"UPDATERS", updaters_},
                       {"SHARES", shares_}}) +
              neuralCellsGlsl;
  }

  void forward() {
    const Buffer& tape = context_.output(1);
    const Buffer& counts = cleared(shape_.mostSteps + 1);
    const Buffer& list = context_.scratch(4 * cells_);
    const Buffer& updates = context_.scratch(4 * cells_ * shape_.channels);
    Dispatch survey{
        .source = common_ + neuralSurveyGlsl,
        .bindings = {reads("start", "vec4", context_.input(2)), reads("fire", "float", context_.input(3)),
                     reads("steps", "int", context_.input(4)), reads("updates", "vec4", updates),
                     writes("end", "vec4", context_.output(0)), writes("tape", "vec4", tape),
                     writes("marks", "int", context_.output(2)), writes("counts", "int", counts),
                     writes("list", "int", list)},
        .groups = shape_.grid.batch * ceilDiv(shape_.grid.width, 16) * ceilDiv(shape_.grid.height, threads_ / 16),
        .workPerThread = 200};
    Dispatch update{
        .source = common_ + neuralNetworkGlsl + neuralUpdateGlsl,
        .bindings = {reads("hiddenLayer", "vec4", context_.input(0)), reads("outputLayer", "vec4", context_.input(1)),
                     reads("tape", "vec4", tape), reads("counts", "int", counts), reads("list", "int", list),
                     writes("updates", "vec4", updates)},
        .groups = updaters_,
        .workPerThread = 4 * workOfABlock()};
    for (int step = 0; step <= shape_.mostSteps; ++step) {
      dispatchAt(step, survey);
      if (step < shape_.mostSteps) dispatchAt(step, update);
    }
  }

  void backward() {
    using In = neural_ca::RolloutGradient::In;
    const Dispatch::Binding steps = reads("steps", "int", context_.input(In::steps));
    const Dispatch::Binding marks = reads("marks", "int", context_.input(In::marks));
    const Buffer& gradients = context_.scratch(2 * cells_ * 4 * shape_.channels);
    const Buffer& shares = cleared(shares_ * weights());
    const Buffer& counts = context_.scratch(int64_t{4} * shape_.mostSteps);
    const Buffer& lists = context_.scratch(4 * cells_ * shape_.mostSteps);
    const Buffer& ofSeen = context_.scratch(2 * cells_ * 4 * shape_.inputs());
    context_.dispatch({.source = common_ + neuralListGlsl,
                       .bindings = {steps, marks, writes("counts", "int", counts), writes("lists", "int", lists)},
                       .groups = shape_.mostSteps,
                       .workPerThread = 8.0 * static_cast<double>(cells_) / threads_});
    const int64_t gatherers = ceilDiv(cells_ * shape_.channels / 4, threads_);
    Dispatch reverse{
        .source = common_ + neuralNetworkGlsl + neuralGatherGlsl + neuralReverseGlsl,
        .bindings = {steps, marks, reads("ofEnd", "vec4", context_.input(In::cotangent)),
                     reads("hiddenLayer", "vec4", context_.input(In::hiddenLayer)),
                     reads("hiddenTransposed", "vec4", context_.input(In::hiddenTransposed)),
                     reads("outputTransposed", "vec4", context_.input(In::outputTransposed)),
                     reads("tape", "vec4", context_.input(In::tape)), reads("counts", "int", counts),
                     reads("lists", "int", lists), writes("gradients", "vec4", gradients),
                     writes("ofStart", "vec4", context_.output(2)), writes("ofSeen", "vec4", ofSeen),
                     writes("shares", "vec4", shares)},
        .groups = shares_ + gatherers,
        .workPerThread = 3 * workOfABlock() * static_cast<double>(ceilDiv(cells_, block_ * (shares_ + gatherers)))};
    for (int step = shape_.mostSteps; step >= 0; --step) dispatchAt(step, reverse);
    context_.dispatch(
        {.source = common_ + neuralSumGlsl,
         .bindings = {reads("shares", "float", shares), writes("ofHiddenLayer", "float", context_.output(0)),
                      writes("ofOutputLayer", "float", context_.output(1))},
         .groups = ceilDiv(weights(), threads_),
         .workPerThread = static_cast<double>(shares_)});
  }

 private:
  [[nodiscard]] int64_t weights() const {
    return (shape_.inputs() + 1) * shape_.hidden + (shape_.hidden + 1) * shape_.channels;
  }

  [[nodiscard]] double workOfABlock() const { return static_cast<double>(weights()) * block_ / threads_; }

  const Buffer& cleared(int64_t words) {
    const Buffer& buffer = context_.scratch(4 * words);
    context_.dispatch({.source = neuralClearGlsl,
                       .bindings = {writes("words", "int", buffer)},
                       .groups = ceilDiv(words, threads_),
                       .arguments = {static_cast<int32_t>(words)}});
    return buffer;
  }

  void dispatchAt(int step, Dispatch& dispatch) {
    dispatch.arguments = {step};
    context_.dispatch(dispatch);
  }

  VulkanContext& context_;
  RolloutShape shape_;
  int64_t cells_;
  int threads_;
  int block_ = 32;  // The cells that a workgroup takes through the layers at once.
  int64_t shares_ = 1;
  int64_t updaters_ = 1;  // Fewer than the blocks of a full grid, since most cells are dead.
  std::string common_;
};

}  // namespace

void addNeuralKernels(VulkanKernels& kernels) {
  kernels.add<neural_ca::Rollout>(
      [](const neural_ca::Rollout& op, VulkanContext& context) { NeuralRollout(op.shape(), context).forward(); });
  kernels.add<neural_ca::RolloutGradient>([](const neural_ca::RolloutGradient& op, VulkanContext& context) {
    NeuralRollout(op.shape(), context).backward();
  });
}

}  // namespace kiln::gpu
