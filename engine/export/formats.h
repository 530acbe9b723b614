#pragma once

#include "engine/export/circuit.h"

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

struct ExportRequest {
  ModelFormat format;
  std::string name;  ///< Of the file, without its suffix.
  bool neededOnly;
  Effort effort;
};

/// Throws InputError, with the reason, if the format cannot hold the circuit.
std::string formatCircuit(const Circuit& circuit, ModelFormat format, const std::string& name);

std::string toC(const Circuit& circuit);
std::string toVerilog(const Circuit& circuit);
std::string toBlif(const Circuit& circuit);
std::string toDot(const Circuit& circuit);
/// Golly finds a rule by its file's name.
std::string toGolly(const Circuit& circuit, const std::string& name);
std::string toHtml(const Circuit& circuit, const std::string& title);

}  // namespace kiln
