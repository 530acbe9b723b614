#pragma once

#include "engine/data/dataset.h"
#include "engine/export/circuit.h"

/// Each format describes its own use in its first lines; docs/circuits.md has the rest.
namespace kiln {

enum class ModelFormat : uint8_t { C, Verilog, Blif, Dot, Golly, Html };

struct ModelFormatInfo {
  const char* name;
  const char* suffix;
  const char* label;
  const char* scope;  ///< Why some models lack it.
};
inline constexpr std::array<ModelFormatInfo, 6> modelFormats{
    {{"c", "c", "C source", "cannot hold this model"},
     {"verilog", "v", "Verilog with a test bench", "holds gates alone"},
     {"blif", "blif", "BLIF netlist", "holds gates alone"},
     {"dot", "dot", "Graphviz drawing", "holds gates alone"},
     {"golly", "rule", "Golly rule", "holds only an automaton of gates"},
     {"html", "html", "Web page", "runs only automata, LinOSS and gates that classify pictures"}}};
std::vector<std::string> modelFormatNames();

struct Exported {
  std::string content;
  std::string about;  ///< A line on what it holds.
};

struct ExportRequest {
  ModelFormat format;
  std::string name;  ///< Of the file, without its suffix.
  bool neededOnly = false;
  Effort effort{};
  /// If set, the page of a model of data, and the test bench of a classifier of pictures, hold a few of these cases for
  /// anyone to read. Other exports ignore it.
  std::shared_ptr<const data::Dataset> examples{};
};

/// Throws InputError, with the reason, if the format cannot hold the circuit.
std::string formatCircuit(const Circuit& circuit, Device& device, ModelFormat format, const std::string& name);

std::string toC(const Circuit& circuit);
/// The same without its first line, to be part of a larger file.
std::string gatesInC(const Circuit& circuit);
std::string toVerilog(const Circuit& circuit);
std::string toBlif(const Circuit& circuit);
std::string toDot(const Circuit& circuit);
/// Golly finds a rule by its file's name.
std::string toGolly(const Circuit& circuit, const std::string& name);
std::string toHtml(const Circuit& circuit, Device& device, const std::string& title);

}  // namespace kiln
