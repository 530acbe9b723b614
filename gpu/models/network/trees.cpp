#include "engine/models/network/gates/trees.h"

#include <bit>

#include "engine/models/supervised/tiles.h"
#include "gpu/kernel.h"
#include "gpu/models/network/tree_backward.glsl.h"
#include "gpu/models/network/tree_forward.glsl.h"
#include "gpu/models/network/tree_gather.glsl.h"
#include "gpu/models/network/tree_nodes.glsl.h"
#include "gpu/models/network/tree_slabs.glsl.h"
#include "gpu/models/network/wire_blend.glsl.h"
#include "gpu/vulkan_backend.h"

namespace kiln::gpu {
namespace {

using network::TreeShape;
using enum network::TreeOperand;

constexpr int64_t teamThreads = supervised::tileCases / 4;
constexpr int64_t vectorBytes = 16;

class TreeLowering {
 public:
  TreeLowering(const TreeShape& shape, VulkanContext& context)
      : context_(context),
        shape_(shape),
        tiles_(context.inputType(TreeInputs).shape[0]),
        teams_(context.limits().workgroupSize / teamThreads),
        sizes_(defines({{"TEAM", teamThreads},
                        {"TILES", tiles_},
                        {"TREES", shape.trees},
                        {"LEAVES", shape.leaves()},
                        {"CANDIDATES", shape.candidates},
                        {"INPUTS", shape.inputs()},
                        {"CHANNELS", shape.channels},
                        {"SLIDES", shape.slides},
                        {"HEIGHT", shape.height},
                        {"WIDTH", shape.width},
                        {"FIELD", shape.field},
                        {"PADDING", shape.padding},
                        {"COLUMNS", shape.outputWidth()},
                        {"PLACES", shape.places()},
                        {"GROUPS", shape.groups}}) +
               "#define FIRST_TILE arguments.x\n#define END_TILE arguments.y\n#define FIRST_SLAB arguments.z\n") {}

  void forward() {
    constexpr int64_t treesOfATeam = 4;
    const bool sums = shape_.groups > 0;
    const int64_t shares = sums ? ceilDiv(shape_.trees / shape_.groups, treesOfATeam * teams_) : 1;
    const int64_t vectors = context_.outputType().size() / 4;
    const Buffer& slabs = slabsFor(context_.output(), vectors, shares);
    context_.dispatch({.source = sizes_ + defines({{"SHARES", shares}}) + treeNodesGlsl + treeForwardGlsl,
                       .bindings = withTrees({writes("outputs", "vec4", slabs)}),
                       .groups = sums ? tiles_ * shape_.groups * shares : ceilDiv(tiles_ * shape_.outputs(), teams_),
                       .workPerThread = workOfATree() * (sums ? treesOfATeam : 1)});
    addSlabs(slabs, context_.output(), vectors, shares);
  }

  /// The gradients at the leaves are many, so the tiles take turns with a buffer for those.
  void backward(bool passes) {
    constexpr int64_t mostDeltaBytes = 192 << 20;
    constexpr int64_t wantedTeams = 8000;
    const int64_t tileDeltaBytes = vectorBytes * teamThreads * shape_.places() * shape_.leaves() * shape_.trees;
    const int64_t room = std::min(mostDeltaBytes, context_.limits().bufferBytes);
    const bool isPlain = shape_.depth == 1 && !mixes();
    const bool keepsDeltas = passes && !isPlain;
    const int64_t turns = keepsDeltas ? ceilDiv(tiles_, std::max<int64_t>(1, room / tileDeltaBytes)) : 1;
    const int64_t turnTiles = ceilDiv(tiles_, turns);
    const int64_t unitsOfATeam = ceilDiv(turnTiles * shape_.places(), ceilDiv(wantedTeams, shape_.trees));
    const int64_t shares = ceilDiv(turnTiles * shape_.places(), unitsOfATeam);
    const int64_t weightVectors = context_.outputType(1).size() / 4;
    const Buffer& coefficientSlabs = slabsFor(context_.output(0), shape_.gates(), turns * shares);
    const Buffer* weightSlabs = mixes() ? &slabsFor(context_.output(1), weightVectors, turns * shares) : nullptr;

    std::vector<Dispatch::Binding> handed;
    if (keepsDeltas) handed.push_back(writes("deltas", "vec4", context_.scratch(turnTiles * tileDeltaBytes)));
    if (passes && shape_.slides)
      handed.push_back(writes("winners", "uint", context_.scratch(turnTiles * tileDeltaBytes / 4 / shape_.leaves())));
    std::vector<Dispatch::Binding> bindings = withTrees(handed);
    bindings.push_back(cotangent());
    bindings.push_back(writes("coefficientSlabs", "vec4", coefficientSlabs));
    if (weightSlabs) bindings.push_back(writes("weightSlabs", "vec4", *weightSlabs));

    for (int64_t turn = 0; turn < turns; ++turn) {
      const std::array arguments{static_cast<int32_t>(turn * turnTiles),
                                 static_cast<int32_t>(std::min(tiles_, (turn + 1) * turnTiles)),
                                 static_cast<int32_t>(turn * shares), 0};
      context_.dispatch(
          {.source = sizes_ + defines({{"SHARES", shares}, {"KEEPS", keepsDeltas}}) + treeNodesGlsl + treeBackwardGlsl,
           .bindings = bindings,
           .groups = ceilDiv(shape_.trees * shares, teams_),
           .arguments = arguments,
           .workPerThread = 2 * workOfATree() * static_cast<double>(unitsOfATeam)});
      if (passes) gatherGradients(isPlain ? withTrees({cotangent()}) : handed, arguments);
    }
    addSlabs(coefficientSlabs, context_.output(0), shape_.gates(), turns * shares);
    if (weightSlabs) addSlabs(*weightSlabs, context_.output(1), weightVectors, turns * shares);
  }

 private:
  [[nodiscard]] bool mixes() const { return shape_.candidates > 1; }
  [[nodiscard]] double workOfATree() const {
    return 4.0 * shape_.leaves() * (3 + shape_.candidates) * (shape_.slides ? 4 : 1);
  }

  [[nodiscard]] Dispatch::Binding cotangent() const {
    return reads("cotangent", "vec4", context_.input(TreeCotangent));
  }

  [[nodiscard]] std::vector<Dispatch::Binding> withTrees(std::vector<Dispatch::Binding> bindings) const {
    bindings.push_back(reads("inputs", "vec4", context_.input(TreeInputs)));
    bindings.push_back(reads("allCoefficients", "vec4", context_.input(TreeCoefficients)));
    bindings.push_back(reads("wires", mixes() ? "ivec4" : "int", context_.input(TreeWires)));
    if (mixes()) bindings.push_back(reads("weights", "vec4", context_.input(TreeWeights)));
    return bindings;
  }

  void gatherGradients(std::vector<Dispatch::Binding> bindings, const std::array<int32_t, 4>& arguments) {
    for (Dispatch::Binding& binding : bindings) binding.use = Dispatch::Use::Read;
    bindings.push_back(reads("readers", "int", context_.input(TreeReaders)));
    bindings.push_back(writes("gradients", "vec4", context_.output(2)));
    if (shape_.slides) bindings.push_back(reads("wires", "int", context_.input(TreeWires)));
    if (mixes()) bindings.push_back(reads("weights", "float", context_.input(TreeWeights)));
    context_.dispatch({.source = sizes_ + treeGatherGlsl,
                       .bindings = std::move(bindings),
                       .groups = ceilDiv((arguments[1] - arguments[0]) * shape_.inputs(), teams_),
                       .arguments = arguments,
                       .workPerThread = 8.0 * static_cast<double>(shape_.wires()) / shape_.channels});
  }

  /// Room for partial sums. A single slab is the result itself.
  const Buffer& slabsFor(const Buffer& result, int64_t vectors, int64_t slabs) {
    return slabs == 1 ? result : context_.scratch(vectorBytes * vectors * slabs);
  }

  void addSlabs(const Buffer& slabs, const Buffer& result, int64_t vectors, int64_t count) {
    if (count == 1) return;
    const auto ways = static_cast<int64_t>(std::bit_floor<uint64_t>(std::clamp<int64_t>(count / 4, 1, teams_)));
    context_.dispatch({.source = defines({{"SLABS", count}, {"COUNT", vectors}, {"WAYS", ways}}) + treeSlabsGlsl,
                       .bindings = {reads("slabs", "vec4", slabs), writes("sums", "vec4", result)},
                       .groups = ceilDiv(vectors * ways, context_.limits().workgroupSize)});
  }

  VulkanContext& context_;
  TreeShape shape_;
  int64_t tiles_;
  int64_t teams_;  // In a workgroup.
  std::string sizes_;
};

void lowerWireBlend(VulkanContext& context, bool backward) {
  const int64_t candidates = context.outputType().shape.back();
  const int64_t leaves = context.outputType().size() / candidates;
  context.dispatch(
      {.source = defines({{"LEAVES", leaves}, {"QUADS", candidates / 4}, {"BACKWARD", backward}}) + wireBlendGlsl,
       .bindings = {reads("logits", "vec4", context.input(0)),
                    reads("given", backward ? "vec4" : "float", context.input(1)),
                    writes("result", "vec4", context.output())},
       .groups = ceilDiv(leaves, context.limits().workgroupSize),
       .workPerThread = 16.0 * static_cast<double>(candidates)});
}

}  // namespace

void addGateTreeKernels(VulkanKernels& kernels) {
  using namespace network;
  kernels.add<GateTrees>(
      [](const GateTrees& op, VulkanContext& context) { TreeLowering(op.shape(), context).forward(); });
  kernels.add<GateTreesGradient>([](const GateTreesGradient& op, VulkanContext& context) {
    TreeLowering(op.shape(), context).backward(op.passesGradient());
  });
  kernels.add<BlendWires>([](const BlendWires& /*op*/, VulkanContext& context) { lowerWireBlend(context, false); });
  kernels.add<BlendWiresGradient>(
      [](const BlendWiresGradient& /*op*/, VulkanContext& context) { lowerWireBlend(context, true); });
}

}  // namespace kiln::gpu
