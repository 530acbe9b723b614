#include "engine/models/network/export/c_source.h"

#include <algorithm>

#include "engine/base/numbers.h"
#include "engine/models/network/export/circuit.h"
#include "engine/models/network/net.h"
#include "engine/models/supervised/c_file.h"
#include "resources/c/files.h"

namespace kiln::network {
namespace {

/// Bounds on compiled code, measured with arm-none-eabi-gcc 12 and given room to spare.
constexpr int64_t layerCodeBytes = 700;
constexpr int64_t bytesOfACall = 32;

constexpr const char* circuitRemarks =
    "// Those sizes are with -DKILN_PREDICT_ONLY. It leaves out kiln_classify, at the end, which takes 64 cases of "
    "bits.\n";

/// Writes a statement for each layer. Values pass back and forth between two buffers.
class LayerWriter {
 public:
  LayerWriter(const supervised::Model& model, Device& device)
      : device_(device),
        net_(dynamic_cast<const Net&>(model.net())),
        variables_(model.variables()),
        groups_(model.schema().outputs()) {
    widen(int64_t{model.schema().length} * model.schema().features());
    call(fmt::format("kiln_flatten(values, steps, {})", buffer()));
  }

  CText write() && {
    for (const Net::Stage& stage : net_.stages()) {
      add(stage);
      ++index_;
    }
    source_.text += '\n';
    for (size_t side = 0; side < names.size(); ++side) {
      if (widest_.at(side) > 0) source_.addBuffer("float", names.at(side), widest_.at(side), sizeof(float));
    }
    source_.addCode(c::layersC, layerCodeBytes);
    if (net_.stages()[0].plan.input.isPicture) source_.addCode(c::convolutionC, layerCodeBytes);
    source_.text += fmt::format("\nstatic void kiln_run(const kiln_value *values, int steps) {{\n{}}}\n", calls_);
    return std::move(source_);
  }

 private:
  static constexpr std::array names{"kiln_a", "kiln_b"};

  [[nodiscard]] const char* buffer() const { return names.at(side_); }
  [[nodiscard]] std::string table() const { return fmt::format("kiln_layer_{}", index_); }
  [[nodiscard]] Tensor variable(const char* name) const {
    return variables_.at(fmt::format("layers.{}.{}", index_, name));
  }

  /// Goes on in the other buffer.
  void widen(int64_t width) {
    side_ = 1 - side_;
    width_ = width;
    widest_.at(side_) = std::max(widest_.at(side_), width);
  }

  void call(const std::string& statement) {
    calls_ += "  " + statement + ";\n";
    source_.flashBytes += bytesOfACall;
  }

  void addWeights(const Tensor& first, const Tensor& second) {
    source_.addFloats(table(), device_.eval(concatenate({reshape(first, {-1}), second}, 0)).floats());
  }

  void addLinear(int64_t outputs) {
    addWeights(variable("weight"), variable("bias"));
    const std::string from = fmt::format("{}, {}", buffer(), width_);
    const bool isLast = index_ + 1 == net_.stages().size();
    if (!isLast) widen(outputs);
    call(fmt::format("kiln_linear({}, {}, {}, {}, 1)", table(), from, isLast ? "kiln_outputs" : buffer(), outputs));
  }

  void addRescaling(const Tensor& scale, const Tensor& shift) {
    addWeights(scale, shift);
    call(fmt::format("kiln_rescale({}, {}, {}, {})", table(), buffer(), width_, scale.size()));
  }

  void addGates(const GateLayer& gates) {
    int level = 0;
    for (const HardLayer& layer : gates.unrolled(device_)) {
      std::vector<std::string> numbers;
      for (const auto& [wire, operation] : layer) {
        for (const int number : {wire.a, wire.b, int{operation}}) numbers.push_back(std::to_string(number));
      }
      const std::string name = level == 0 ? table() : fmt::format("{}_{}", table(), level);
      source_.addTable("static const int32_t " + name, numbers, sizeof(int32_t));
      const char* from = buffer();
      widen(std::ssize(layer));
      call(fmt::format("kiln_logic({}, {}, {}, {})", name, from, buffer(), width_));
      ++level;
    }
  }

  /// Goes on in the other buffer, and returns the arguments that a layer on pictures starts with.
  std::string passPicture(const PlannedLayer& plan) {
    const char* from = buffer();
    widen(plan.output.values());
    return fmt::format("{}, {}, {}, {}, {}", from, plan.input.height, plan.input.width, plan.input.channels, buffer());
  }

  void add(const Net::Stage& stage) {
    using enum Layer::Kind;
    const Layer& layer = stage.plan.layer;
    switch (layer.kind) {
      case Linear: addLinear(std::lround(layer.number)); break;
      case Relu:
      case Gelu:
      case Tanh:
      case Sigmoid: call(fmt::format("kiln_apply(kiln_{}, {}, {})", layer.form().word, buffer(), width_)); break;
      case LayerNorm:
        call(fmt::format("kiln_standardise({}, {}, {}f)", buffer(), width_, cNumber(normEpsilon)));
        addRescaling(variable("scale"), variable("shift"));
        break;
      case BatchNorm: {
        const Tensor scale = rsqrt(variable("running_variance") + normEpsilon) * variable("scale");
        addRescaling(scale, variable("shift") - variable("running_mean") * scale);
        break;
      }
      case Dropout: break;
      case Logic:
      case Wired:
      case Forest:
      case Trees: addGates(stage.gates.value()); break;
      case Conv:
        addWeights(variable("weight"), variable("bias"));
        call(fmt::format("kiln_convolve({}, {}, {}, {}, {})", passPicture(stage.plan), table(), layer.count(),
                         layer.field, layer.padding()));
        break;
      case MaxPool:
      case MeanPool:
        call(fmt::format("kiln_pool({}, {}, {:d})", passPicture(stage.plan), layer.count(), layer.kind == MaxPool));
        break;
      case GroupSum:
        call(fmt::format("kiln_group_sum({}, {}, {}f)", buffer(), width_ / groups_, cNumber(layer.number)));
        break;
    }
  }

  Device& device_;
  const Net& net_;
  std::map<std::string, Variable> variables_;
  int groups_;
  CText source_;
  std::string calls_;
  size_t index_ = 0;
  size_t side_ = 1;
  int64_t width_ = 0;
  std::array<int64_t, 2> widest_{};
};

/// The shrunk netlist as a table, which is far smaller on a microcontroller than statements on 64 cases are.
CText circuitCode(const Circuit& circuit, double temperature) {
  const Netlist& netlist = circuit.netlist;
  std::vector<std::string> numbers;
  for (const Netlist::Gate& gate : netlist.gates) {
    for (const Signal number : {gate.isXor ? 1U : 0U, gate.a, gate.b}) numbers.push_back(std::to_string(number));
  }
  for (const Signal output : netlist.outputs) numbers.push_back(std::to_string(output));
  const int bits = 2 * netlist.nodeCount() <= UINT16_MAX ? 16 : 32;

  CText source;
  source.define("TEMPERATURE", cNumber(temperature));
  source.define("FIRST_GATE", netlist.firstGate());
  source.define("GROUP_SIZE", netlist.outputs.size() / circuit.groups.size());
  source.addBuffer("float", "kiln_features", circuit.inputCount(), sizeof(float));
  source.addBuffer("uint8_t", "kiln_nodes", netlist.nodeCount(), 1);
  source.addTable(fmt::format("static const uint{}_t kiln_netlist", bits), numbers, bits / 8);
  source.addCode(fmt::format("{}\n{}", c::layersC, c::circuitC), layerCodeBytes);
  source.text +=
      fmt::format("\n#ifndef KILN_PREDICT_ONLY\n// The same circuit, for speed on a 64-bit machine.\n{}#endif\n",
                  gatesInC(circuit));
  return source;
}

}  // namespace

Exported toC(const supervised::Model& model, Device& device, const Effort& effort) {
  const auto& settings = model.architecture().settings.as<Settings>();
  if (!isCircuit(settings)) {
    return supervised::cFile(model, {.about = fmt::format("a network of {} parameters", model.parameterCount()),
                                     .code = LayerWriter(model, device).write()});
  }
  const Circuit circuit = circuitOf(model, device, effort);
  return supervised::cFile(model, {.about = circuit.counts(),
                                   .remarks = circuitRemarks,
                                   .code = circuitCode(circuit, parseLayers(settings.layers).back().number)});
}

}  // namespace kiln::network
