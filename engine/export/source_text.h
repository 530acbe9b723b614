#pragma once

#include "engine/export/circuit.h"

namespace kiln {

/// The gates as statements, which C and Verilog write alike. They read in[i] and set out[i].
struct Dialect {
  const char* declare;
  const char* assign;
  const char* zero;
};
std::string gateStatements(const Circuit& circuit, const Dialect& dialect);
/// Line comments on what each input bit and each group of a network stands for.
std::string networkLegend(const Circuit& circuit);

}  // namespace kiln
