#include "engine/base/system.h"
#include "engine/models/logic_ca/model/settings.h"
#include "engine/tensor/ops.h"
#include "gpu/models/logic_ca/rollout_shader.h"
#include "tests/support/devices.h"
#include "tests/support/plain.h"
#include "tests/support/suite.h"

namespace kiln::test {

class VulkanTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void init() {
    if (!KILN_WITH_VULKAN) QSKIP("built without Vulkan");
  }

  void theSampleOfTheRolloutShaderIsCurrent() {
#if KILN_WITH_VULKAN
    using Pass = gpu::RolloutLayout::Pass;
    const logic_ca::ModelSettings tiny{.channels = 1, .kernels = 2, .perceive = {8, 4}, .update = {8, 4, 2, 1}};
    const logic_ca::RolloutShape shape{std::make_shared<logic_ca::Wiring>(makeWiring(tiny, 1)), {1, 4, 4}, 1, false};
    std::string source;
    for (const Pass pass : {Pass::Forward, Pass::Backward})
      source += rolloutShader(gpu::RolloutLayout(shape, {49152, 256, 1 << 30}, pass)).source;
    QVERIFY2(source == readFile(KILN_SOURCE_DIR "/tests/gpu/rollout_sample.glsl"), source.c_str());
#endif
  }

  void autoNeverTakesASoftwareDriver() {
    const DeviceSurvey survey = surveyDevices();
    qInfo("Vulkan runs on %s", survey.devices.at(1).name.c_str());
    const bool realGpu = survey.devices.at(1).kind == DeviceInfo::Kind::Gpu;
    QCOMPARE(openDevice("auto").info().id, realGpu ? "vulkan:0" : "cpu");
    QCOMPARE(newDevice("VULKAN").info().id, "vulkan:0");
    VERIFY_CONTAINS(messageOf<InputError>([] { openDevice("vulkan:99"); }), "there is no device vulkan:99");
    VERIFY_CONTAINS(messageOf<InputError>([] { openDevice("cuda"); }), "unknown device 'cuda'");
  }

  void compiledShadersAreCachedOnDisk() {
    const auto compilations = [] {
      Device device = newDevice("vulkan");
      const Array result = device.eval(sum(realPart(fft(toComplex(ones({17}) * arange(17) + 1)))));
      return std::abs(result.item() - 17) < 1e-3 ? device.counters().compilations : -1;
    };
    const int64_t cold = compilations();
    QVERIFY(cold >= 3);
    QCOMPARE(compilations(), 0);
    for (const auto& entry : std::filesystem::directory_iterator(cacheFolder() / "shaders"))
      std::filesystem::resize_file(entry, entry.file_size() - 1);
    QCOMPARE(compilations(), cold);
  }

  void theSmallestGpuAgrees() {
    Random random(1);
    const Tensor x = constant(randomArray({1500, 70}, random));
    const Tensor wide = constant(randomArray({70, 1500}, random));
    for (const Tensor& y : {matmul(x, wide), matmul(wide, x), cumsum(reshape(x, {-1}), 0), cumsum(x, 0), softmax(x),
                            sum(x, 0), grad(sum(square(gather(x, remainder(arange(900), 7)))), x)})
      VERIFY_CLOSE(sharedDevice("least vulkan").eval(y), Plain(sharedDevice("cpu").eval(y)), 1e-4);
  }

  void aDeviceAndAProgramCanBeReplaced() {
    const Tensor x = constant(Array({2}, {1, 2}));
    Device device = newDevice("vulkan");
    QCOMPARE(device.eval(sum(x)).item(), 3);
    device = newDevice("vulkan");
    Program program = device.compile({sum(x)});
    device = newDevice("cpu");
    program = device.compile({max(x)});
    program.run();
    QCOMPARE(program.output().item(), 2);
  }

  void dispatchesRespectTheGroupLimit() {
    // A thread for each element makes more than the 65,535 workgroups that the standard guarantees.
    const Tensor picked = gather(arange(3), remainder(arange(17'000'000), 3));
    QCOMPARE(sharedDevice("vulkan").eval(sum(picked)).item(), 16'999'999);
  }
};

KILN_SUITE(VulkanTest);

}  // namespace kiln::test

#include "vulkan_test.moc"
