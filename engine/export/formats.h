#pragma once

#include "engine/export/circuit.h"
#include "engine/models/supervised/model.h"

/// Each format describes its own use in its first lines; docs/circuits.md has the rest.
namespace kiln {

enum class ModelFormat : uint8_t { C, Verilog, Blif, Dot, Golly, Html };

struct ModelFormatInfo {
  const char* name;
  const char* suffix;
  const char* label;
};
inline constexpr std::array<ModelFormatInfo, 6> modelFormats{{{"c", "c", "C source"},
                                                              {"verilog", "v", "Verilog with a test bench"},
                                                              {"blif", "blif", "BLIF netlist"},
                                                              {"dot", "dot", "Graphviz drawing"},
                                                              {"golly", "rule", "Golly rule"},
                                                              {"html", "html", "Web page"}}};

struct Exported {
  std::string content;
  std::string about;  ///< A line on what it holds.
};

/// A model in a format, for a file of this name. Throws InputError, with the reason, if the format cannot hold it.
Exported exportModel(const TensorFile& model, Device& device, ModelFormat format, bool neededOnly, const Path& file,
                     const Effort& effort = {});

std::string toC(const Circuit& circuit);
std::string toVerilog(const Circuit& circuit);
std::string toBlif(const Circuit& circuit);
std::string toDot(const Circuit& circuit);
/// Golly finds a rule by its file's name.
std::string toGolly(const Circuit& circuit, const std::string& name);
std::string toHtml(const Circuit& circuit, const std::string& title);
std::string toHtml(const supervised::Model& model, Device& device, const std::string& title);

}  // namespace kiln
