#include "engine/tensor/scan.h"

#include "engine/base/numbers.h"
#include "engine/tensor/graph.h"
#include "gpu/kernels/scan.glsl.h"
#include "gpu/vulkan_backend.h"

namespace kiln::gpu {
namespace {

/// Totals each span, scans the totals in the same way, then scans the spans. No workgroup waits for another, which
/// Vulkan does not promise would ever end, and the tree keeps long sums accurate.
void scanLevel(const Scan& op, VulkanContext& context, const AxisSplit& split, const Buffer& source,
               const Buffer& result, bool top) {
  const bool affine = op.kind() == Scan::Kind::Affine;
  const std::string element = glslType(context.outputType().dtype);
  const std::string state = affine ? "vec2" : element;
  const int64_t stateBytes = affine ? 8 : 4;
  const int64_t threads = context.limits().workgroupSize;

  const bool wholeGroup = split.inner == 1 && split.length > 64;
  const int64_t fitting = (context.limits().sharedBytes / stateBytes / threads - 3) | 1;
  const int64_t items =
      wholeGroup ? std::min({int64_t{top ? 15 : 23}, fitting, ceilDiv(split.length, threads) | 1}) : 64;
  const int64_t spans = ceilDiv(split.length, wholeGroup ? threads * items : items);

  const auto pass = [&](bool totalsOnly, std::vector<Dispatch::Binding> bindings) {
    bindings.push_back(reads("source", top ? element : state, source));
    if (affine && top) bindings.push_back(reads("terms", element, context.input(1)));
    context.dispatch({.source = "#define STATE " + state + "\n" +
                                defines({{"AFFINE", affine},
                                         {"PRODUCT", op.kind() == Scan::Kind::Product},
                                         {"TOP_LEVEL", top},
                                         {"TOTALS_ONLY", totalsOnly},
                                         {"WHOLE_GROUP", wholeGroup},
                                         {"LENGTH", split.length},
                                         {"INNER", split.inner},
                                         {"LINES", split.lines()},
                                         {"ITEMS", items},
                                         {"SPANS", spans}}) +
                                scanGlsl,
                      .bindings = std::move(bindings),
                      .groups = wholeGroup ? split.lines() * spans : ceilDiv(split.lines() * spans, threads),
                      .workPerThread = static_cast<double>(16 * items)});
  };

  std::vector<Dispatch::Binding> bindings{writes("result", top ? element : state, result)};
  if (spans > 1) {
    const Buffer& totals = context.scratch(stateBytes * spans * split.lines());
    const Buffer& carries = context.scratch(stateBytes * spans * split.lines());
    pass(true, {writes("result", state, totals)});
    scanLevel(op, context, AxisSplit({split.outer, spans, split.inner}, 1), totals, carries, false);
    bindings.push_back(reads("carries", state, carries));
  }
  pass(false, std::move(bindings));
}

}  // namespace

void addScanKernels(VulkanKernels& kernels) {
  kernels.add<Scan>([](const Scan& op, VulkanContext& context) {
    scanLevel(op, context, AxisSplit(context.outputType().shape, op.axis()), context.input(0), context.output(), true);
  });
}

}  // namespace kiln::gpu
