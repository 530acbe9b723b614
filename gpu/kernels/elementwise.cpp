#include "engine/tensor/elementwise.h"

#include <fmt/format.h>

#include "engine/base/numbers.h"
#include "gpu/kernels/elementwise.glsl.h"
#include "gpu/kernels/expression_glsl.h"
#include "gpu/vulkan_backend.h"

namespace kiln::gpu {

void addElementwiseKernels(VulkanKernels& kernels) {
  kernels.add<Elementwise>([](const Elementwise& op, VulkanContext& context) {
    const int64_t size = context.outputType().size();
    const int64_t items = size >= 1 << 20 ? 4 : 1;  // Small kernels need threads more than bandwidth.
    std::vector<Dispatch::Binding> bindings = operandBindings(context);
    std::string aliases;
    std::string store = "void store(uint index, Results results) {\n";
    for (int i = 0; i < context.outputCount(); ++i) {
      bindings.push_back(writes(fmt::format("result{}", i), glslType(context.outputType(i).dtype), context.output(i)));
      store += fmt::format("  result{0}[index] = results.r{0};\n", i);
      // A driver may assume that two declarations never share memory, so an update in place reads through its result.
      std::erase_if(bindings, [&](const Dispatch::Binding& operand) {
        if (operand.use == Dispatch::Use::Write || operand.buffer != &context.output(i)) return false;
        aliases += fmt::format("#define {} result{}\n", operand.name, i);
        return true;
      });
    }
    context.dispatch({.source = defines({{"SIZE", size}, {"ITEMS", items}}) + aliases +
                                expressionGlsl(op.expression()) + store + "}\n" + elementwiseGlsl,
                      .bindings = std::move(bindings),
                      .groups = ceilDiv(size, items * context.limits().workgroupSize),
                      .workPerThread = static_cast<double>(8 * items * countOf(op.expression().code))});
  });
}

}  // namespace kiln::gpu
