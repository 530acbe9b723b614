#pragma once

#include "engine/cpu/kernel.h"

namespace kiln {

DeviceInfo describeCpu(int threads);
std::shared_ptr<Backend> makeCpuBackend(int threads, CpuKernels kernels);

/// The kernels of the core ops, a function for each family.
namespace cpu {
void addElementwiseKernels(CpuKernels& kernels);
void addReduceKernels(CpuKernels& kernels);
void addScanKernels(CpuKernels& kernels);
void addIndexingKernels(CpuKernels& kernels);
void addMatmulKernels(CpuKernels& kernels);
void addFftKernels(CpuKernels& kernels);
}  // namespace cpu

}  // namespace kiln
