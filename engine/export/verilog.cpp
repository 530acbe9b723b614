#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "engine/base/numbers.h"
#include "engine/circuit/simulator.h"
#include "engine/export/formats.h"
#include "engine/export/source_text.h"

namespace kiln {
namespace {

constexpr const char* gridModule = R"(
// Bit (c * HEIGHT + y) * WIDTH + x of a state is channel c of a cell. On a rising edge the grid takes `start` if `load`
// is high, and otherwise the cells whose `fire` bit is high take a step.
module kiln_grid #(parameter WIDTH = 16, HEIGHT = 16, PERIODIC = {1:d}) (
  input clk,
  input load,
  input [{0} * WIDTH * HEIGHT - 1:0] start,
  input [WIDTH * HEIGHT - 1:0] fire,
  output reg [{0} * WIDTH * HEIGHT - 1:0] state
);
  localparam CELLS = WIDTH * HEIGHT;
  wire [{0} * CELLS - 1:0] next;
  genvar at, i;
  generate
    for (at = 0; at < CELLS; at = at + 1) begin : cells
      wire [{0} * 9 - 1:0] in;
      wire [{0} - 1:0] out;
      for (i = 0; i < {0} * 9; i = i + 1) begin : inputs
        localparam X = at % WIDTH + i % 3 - 1, Y = at / WIDTH + i % 9 / 3 - 1;
        if (PERIODIC || (X >= 0 && X < WIDTH && Y >= 0 && Y < HEIGHT))
          assign in[i] = state[i / 9 * CELLS + (Y + HEIGHT) % HEIGHT * WIDTH + (X + WIDTH) % WIDTH];
        else
          assign in[i] = 1'b0;
      end
      kiln_cell rule (.in(in), .out(out));
      for (i = 0; i < {0}; i = i + 1) begin : outputs
        assign next[i * CELLS + at] = fire[at] ? out[i] : state[i * CELLS + at];
      end
    end
  endgenerate
  always @(posedge clk) state <= load ? start : next;
endmodule
)";

constexpr const char* networkModule = R"(
// `sums` holds the count of true outputs of each group, group 0 lowest, and `best` the first group with most.
module kiln_network (input [{0} - 1:0] in, output reg [{1} * {3} - 1:0] sums, output reg [15:0] best);
  wire [{1} * {2} - 1:0] out;
  kiln_gates gates (.in(in), .out(out));
  reg [{3} - 1:0] sum, most;
  integer group, i;
  always @* begin
    most = 0;
    best = 0;
    for (group = 0; group < {1}; group = group + 1) begin
      sum = 0;
      for (i = 0; i < {2}; i = i + 1) sum = sum + out[group * {2} + i];
      sums[group * {3} +: {3}] = sum;
      if (sum > most) begin
        most = sum;
        best = group;
      end
    end
  end
endmodule
)";

std::string bench(const std::string& declarations, const std::string& statements) {
  return "\n`ifndef SYNTHESIS\n// Compares with what Kiln computed.\nmodule kiln_bench;\n  integer errors = 0;\n" +
         declarations + "  initial begin\n" + statements +
         "    if (errors == 0) $display(\"PASS\");\n    else $display(\"FAIL: %0d differences\", errors);\n    "
         "$finish(0);\n  end\nendmodule\n`endif\n";
}

/// The expected states come from the rule as it was trained, not from the shrunk circuit.
std::string gridBench(const Circuit& circuit, const GateAutomaton& rule) {
  const Grid grid{1, 5, 7, rule.boundary};
  const int channels = circuit.netlist.channels;
  Random random(1);
  BitPlanes state = BitPlanes::random(channels, grid.cells(), 0.5, random);
  std::string statements;
  for (int channel = 0; channel < channels; ++channel)
    statements += fmt::format("    start[{} +: 35] = 35'h{:x};\n", 35 * channel, state.plane(channel)[0]);
  statements += "    tick;\n    load = 0;\n";
  Simulator simulator(grid);
  simulator.load(rule.netlist(channels));
  for (int step = 0; step < 6; ++step) {
    const BitPlanes fire = BitPlanes::random(1, grid.cells(), step < 4 ? 1 : 0.6, random);
    simulator.step(state, fire.plane(0));
    statements += fmt::format("    fire = 35'h{:x};\n    tick;\n", fire.plane(0)[0]);
    for (const int channel : circuit.liveOutputs)
      statements +=
          fmt::format("    errors = errors + (state[{} +: 35] !== 35'h{:x});\n", 35 * channel, state.plane(channel)[0]);
  }
  return bench(fmt::format("  reg clk = 0, load = 1;\n  reg [34:0] fire;\n  reg [{0}:0] start;\n  wire [{0}:0] state;\n"
                           "  kiln_grid #(.WIDTH(7), .HEIGHT(5)) grid (.clk(clk), .load(load), .start(start), "
                           ".fire(fire), .state(state));\n"
                           "  task tick;\n    begin\n      #1 clk = 1;\n      #1 clk = 0;\n    end\n  endtask\n",
                           35 * channels - 1),
               statements);
}

std::string networkBench(const Circuit& circuit, int each, int bits) {
  Random random(1);
  std::vector<uint64_t> values(circuit.netlist.firstGate());
  std::generate(values.begin() + 1, values.end(), [&] { return random.word(); });
  values = circuit.netlist.evaluate(std::move(values));
  std::string statements;
  for (int sample = 0; sample < 8; ++sample) {
    for (int first = 0; first < circuit.inputCount(); first += 64) {
      const int count = std::min(64, circuit.inputCount() - first);
      uint64_t word = 0;
      for (int i = 0; i < count; ++i) word |= (values[1 + first + i] >> sample & 1U) << i;
      statements += fmt::format("    in[{0} +: {1}] = {1}'h{2:x};\n", first, count, word);
    }
    std::vector<uint64_t> sums(circuit.groups.size());
    for (int output = 0; output < countOf(circuit.netlist.outputs); ++output)
      sums[output / each] += wordOf(values, circuit.netlist.outputs[output]) >> sample & 1U;
    statements +=
        fmt::format("    #1 errors = errors + (best !== {});\n", std::ranges::max_element(sums) - sums.begin());
    for (int group = 0; group < countOf(sums); ++group)
      statements += fmt::format("    errors = errors + (sums[{} +: {}] !== {});\n", group * bits, bits, sums[group]);
  }
  return bench(fmt::format("  reg [{}:0] in;\n  wire [{}:0] sums;\n  wire [15:0] best;\n  kiln_network network "
                           "(.in(in), .sums(sums), .best(best));\n",
                           circuit.inputCount() - 1, countOf(circuit.groups) * bits - 1),
               statements);
}

}  // namespace

std::string toVerilog(const Circuit& circuit) {
  std::string text =
      fmt::format("// Made by Kiln: {}.\n// Test it with: iverilog -o bench FILE && vvp bench\n\n", circuit.counts());
  text += circuit.rule ? "// Input 9 c + j is channel c of neighbour j, counted row by row.\n" : networkLegend(circuit);
  text += fmt::format("module kiln_{} (input [{}:0] in, output [{}:0] out);\n{}endmodule\n",
                      circuit.rule ? "cell" : "gates", circuit.inputCount() - 1, circuit.netlist.outputs.size() - 1,
                      gateStatements(circuit, {"wire", "assign ", "1'b0"}));
  if (circuit.rule)
    return text + fmt::format(gridModule, circuit.netlist.channels, circuit.rule->boundary == Boundary::Periodic) +
           gridBench(circuit, *circuit.rule);
  const int each = countOf(circuit.netlist.outputs) / countOf(circuit.groups);
  const int bits = 32 - std::countl_zero(static_cast<uint32_t>(each));
  return text + fmt::format(networkModule, circuit.inputCount(), circuit.groups.size(), each, bits) +
         networkBench(circuit, each, bits);
}

}  // namespace kiln
