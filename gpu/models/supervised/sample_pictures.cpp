#include "engine/models/supervised/pictures/sample.h"
#include "engine/models/supervised/tiles.h"
#include "gpu/kernel.h"
#include "gpu/models/supervised/sample_pictures.glsl.h"
#include "gpu/vulkan_backend.h"

namespace kiln::gpu {

void addPictureKernels(VulkanKernels& kernels) {
  kernels.add<supervised::SamplePictures>([](const supervised::SamplePictures& op, VulkanContext& context) {
    const bool warps = context.inputCount() > 2;
    std::vector bindings{reads("table", "uint", context.input(0)), reads("numbers", "int", context.input(1)),
                         writes("values", "float", context.output())};
    if (warps) bindings.push_back(reads("mesh", "float", context.input(2)));
    const std::string sizes = defines({{"TILES", context.outputType().shape[0]},
                                       {"TILE", supervised::tileCases},
                                       {"HEIGHT", op.size().height},
                                       {"WIDTH", op.size().width},
                                       {"CHANNELS", op.channels()},
                                       {"MESH", supervised::meshSide},
                                       {"WARPS", warps}});
    context.dispatch({.source = sizes + samplePicturesGlsl,
                      .bindings = bindings,
                      .groups = ceilDiv(context.outputType().size() / op.channels(), context.limits().workgroupSize)});
  });
}

}  // namespace kiln::gpu
